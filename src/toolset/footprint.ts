import { stringifyJson } from "../system/exact-number.ts";

/** What definitions cost as a compact JSON array. */
export interface Footprint {
  count: number;
  /** Its size in UTF-8. */
  bytes: number;
  /** Its length in UTF-16 units, which the token estimate is made from. */
  length: number;
}

export const NO_FOOTPRINT: Footprint = { count: 0, bytes: 2, length: 2 };

const BATCH = 500;

export function footprintOf(definitions: readonly unknown[]): Footprint {
  let total = NO_FOOTPRINT;
  // In batches, so that a huge listing never stands in memory as one string.
  for (let from = 0; from < definitions.length; from += BATCH) {
    const batch = definitions.slice(from, from + BATCH);
    const json = stringifyJson(batch);
    total = joinFootprints(total, { count: batch.length, bytes: Buffer.byteLength(json), length: json.length });
  }
  return total;
}

/** The footprint of two arrays joined into one. */
export function joinFootprints(a: Footprint, b: Footprint): Footprint {
  if (a.count === 0) return b;
  if (b.count === 0) return a;
  // A closing and an opening bracket give way to one comma.
  return { count: a.count + b.count, bytes: a.bytes + b.bytes - 1, length: a.length + b.length - 1 };
}

/** A rough count of tokens: the JSON's length over 4, rounded up. */
export function estimatedTokens({ length }: Pick<Footprint, "length">): number {
  return Math.ceil(length / 4);
}
