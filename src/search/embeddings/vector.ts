/** A direction, in a byte for each dimension: a quarter of the memory, and a cosine that is off by about 0.001. */
export interface Vector {
  values: Int8Array;
  length: number;
}

export function toVector(numbers: ArrayLike<number>): Vector {
  const floats = Float64Array.from(numbers);
  const largest = floats.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return vectorOf(Int8Array.from(floats, (value) => Math.round((127 * value) / largest)));
}

export function vectorOf(values: Int8Array): Vector {
  return { values, length: Math.sqrt(dot(values, values)) };
}

export function cosine(a: Vector, b: Vector): number {
  return dot(a.values, b.values) / (a.length * b.length || 1);
}

/** Whether two vectors of one text came from the same model. One model's differ a little with the batch and the hardware. */
export function isSameModel(a: Vector, b: Vector): boolean {
  return a.values.length === b.values.length && cosine(a, b) > 0.98;
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}
