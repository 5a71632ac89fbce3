export function dot(a: Float32Array, b: Float32Array): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  // Four sums, so that one addition need not wait for the last. Lengths are multiples of four.
  for (let at = 0; at < a.length; at += 4) {
    first += (a[at] ?? 0) * (b[at] ?? 0);
    second += (a[at + 1] ?? 0) * (b[at + 1] ?? 0);
    third += (a[at + 2] ?? 0) * (b[at + 2] ?? 0);
    fourth += (a[at + 3] ?? 0) * (b[at + 3] ?? 0);
  }
  return first + second + third + fourth;
}

export function addScaled(sum: Float32Array, vector: Float32Array, factor: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + factor * (vector[at] ?? 0);
}

/** Scales a vector to length 1, in place, and gives the length that it had. A zero vector stays. */
export function normalize(vector: Float32Array): number {
  const length = Math.sqrt(dot(vector, vector));
  if (length > 0) for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] ?? 0) / length;
  return length;
}

/** A bit for each coordinate: whether it is positive. Lengths are multiples of 32. */
export function signsOf(vector: Float32Array): Int32Array {
  const signs = new Int32Array(vector.length / 32);
  for (let at = 0; at < vector.length; at++) {
    if ((vector[at] ?? 0) > 0) signs[at >> 5] = (signs[at >> 5] ?? 0) | (1 << (at & 31));
  }
  return signs;
}

/** In how many signs a vector differs from row `row` of `all`. That estimates their angle, at a tenth of a dot's cost. */
export function differingSigns(signs: Int32Array, all: Int32Array, row: number): number {
  let count = 0;
  for (let at = 0; at < signs.length; at++) {
    let bits = (signs[at] ?? 0) ^ (all[row * signs.length + at] ?? 0);
    bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}
