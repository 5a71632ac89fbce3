export interface IntList {
  push(value: number): void;
  size(): number;
  toArray(): Int32Array;
}

/** A growing list of 32-bit integers, at half the memory of an array and no cost to the garbage collector. */
export function intList(): IntList {
  let values = new Int32Array(1024);
  let size = 0;
  return {
    push(value) {
      if (size === values.length) {
        const larger = new Int32Array(2 * size);
        larger.set(values);
        values = larger;
      }
      values[size++] = value;
    },
    size: () => size,
    toArray: () => values.subarray(0, size),
  };
}
