import { compareNumbers, ExactNumber, isNumber, type JsonNumber } from "../system/exact-number.ts";
import { mapScalars } from "../system/json.ts";

/** Doubles in place of whole numbers past 2^53, for a validator that knows no others. */
export interface StandIns {
  replace<T>(value: T): T;
  /** Puts the real digits back into a text that quotes stand-ins. */
  restore(text: string): string;
}

/** Different numbers get different doubles, in the same order. Nothing if these values hold no number that needs one. */
export function standInsFor(values: readonly unknown[]): StandIns | undefined {
  const large: JsonNumber[] = [];
  mapScalars(
    values,
    (scalar) =>
      isNumber(scalar) && Math.abs(Number(scalar)) >= 2 ** 53 && Number.isFinite(Number(scalar)) && large.push(scalar),
  );
  if (!large.some((number) => number instanceof ExactNumber)) return undefined;
  const doubles = new Map<string, number>();
  const digits = new Map<string, string>();
  let [before, last]: [JsonNumber | undefined, number] = [undefined, Number.NEGATIVE_INFINITY];
  for (const number of large.sort(compareNumbers)) {
    if (before === undefined) last = Number(number);
    else if (compareNumbers(before, number) !== 0)
      last = Math.max(Number(number), last + Math.abs(last) * Number.EPSILON);
    before = number;
    doubles.set(String(number), last);
    digits.set(String(last), String(number));
  }
  return {
    replace: <T>(value: T): T =>
      mapScalars(value, (scalar) => (isNumber(scalar) ? (doubles.get(String(scalar)) ?? scalar) : scalar)) as T,
    restore: (text) => text.replace(/-?\d[\d.]*(e\+\d+)?(?<!\.)/g, (quoted) => digits.get(quoted) ?? quoted),
  };
}
