import { distance } from "fastest-levenshtein";
import { pathText } from "../data/issues.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { isObject } from "../system/json.ts";
import { clip, plural } from "../system/words.ts";
import { isEqual, type Mismatch, mismatches } from "./match.ts";

const shown = (value: unknown): string => clip(stringifyJson(value) ?? "absent", 200);

const WANTS: Record<string, (operand: unknown) => string> = {
  $eq: shown,
  $ne: (operand) => `anything but ${shown(operand)}`,
  $in: (choices) => `one of ${shown(choices)}`,
  $not: (matcher) => `no match for ${shown(matcher)}`,
  $exists: (wanted) => (wanted ? "any value" : "no such key"),
  $type: (type) => (type === "null" ? "null" : `${/^[aeiou]/.test(String(type)) ? "an" : "a"} ${type}`),
  $regex: (regex) => `text that matches ${clip(String(regex), 200)}`,
  $contains: (part) => `something that contains ${shown(part)}`,
  $gt: (bound) => `a number over ${bound}`,
  $gte: (bound) => `a number of at least ${bound}`,
  $lt: (bound) => `a number under ${bound}`,
  $lte: (bound) => `a number of at most ${bound}`,
  length: (length) => `a list of ${plural(Number(length), "item")}`,
};

/**
 * A line for each place where a value departs from a matcher. None when it matches.
 *
 * @example
 * explain({ city: "Oslo" }, { city: "Olso" }); // ['city: expected "Oslo", got "Olso"']
 */
export function explain(matcher: unknown, value: unknown): string[] {
  return differences(matcher, value).map(({ path, operator, operand, actual }) => {
    const got = actual === undefined ? "but it is absent" : `got ${shown(actual)}`;
    return `${pathText(path) || "arguments"}: expected ${WANTS[operator]?.(operand)}, ${got}`;
  });
}

/** How far a value is from matching: 0 for a match, and from 1 to 1.5 for each difference, more for less similar text. */
export function distanceFrom(matcher: unknown, value: unknown): number {
  return differences(matcher, value).reduce((sum, { operand, actual }) => {
    const [wanted, got] = [shown(operand instanceof RegExp ? operand.source : operand), shown(actual)];
    return sum + 1 + (actual === undefined ? 1 : distance(wanted, got) / Math.max(wanted.length, got.length)) / 2;
  }, 0);
}

/** The item with the smallest distance. In a tie, the first wins. */
export function nearest<T>(items: readonly T[], measure: (item: T) => number): T | undefined {
  let best: { item: T; far: number } | undefined;
  for (const item of items) {
    const far = measure(item);
    if (!best || far < best.far) best = { item, far };
  }
  return best?.item;
}

/** The mismatches, with each failed `$eq` of two objects or lists narrowed to the parts that differ. */
function differences(matcher: unknown, value: unknown): Mismatch[] {
  return mismatches(matcher, value).flatMap(narrowed);
}

function narrowed(mismatch: Mismatch): Mismatch[] {
  const { path, operator, operand, actual } = mismatch;
  if (operator !== "$eq") return [mismatch];
  const below = (step: string | number, wanted: unknown, got: unknown): Mismatch[] => {
    if (isEqual(wanted, got)) return [];
    const test = wanted === undefined ? { operator: "$exists", operand: false } : { operator, operand: wanted };
    return narrowed({ path: [...path, step], ...test, actual: got });
  };
  if (Array.isArray(operand) && Array.isArray(actual) && operand.length === actual.length) {
    return operand.flatMap((item, at) => below(at, item, actual[at]));
  }
  if (!isObject(operand) || !isObject(actual)) return [mismatch];
  const [wanted, got] = [new Map(Object.entries(operand)), new Map(Object.entries(actual))];
  return [...new Set([...wanted.keys(), ...got.keys()])].flatMap((key) => below(key, wanted.get(key), got.get(key)));
}
