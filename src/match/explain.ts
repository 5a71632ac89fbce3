import { distance } from "fastest-levenshtein";
import { pathText } from "../data/issues.ts";
import { Budget, LimitError } from "../system/budget.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { isObject, own } from "../system/json.ts";
import { clip, plural } from "../system/words.ts";
import { isEqual, keysOf, type Mismatch, MOST_MISMATCHES, mismatches } from "./match.ts";

const LONGEST_SHOWN = 200;

/** The start of a value's JSON, without writing the rest. */
function shown(value: unknown, budget?: Budget): string {
  let left = LONGEST_SHOWN;
  const start = (part: unknown): unknown => {
    left--;
    if (typeof part === "string") return part.slice(0, LONGEST_SHOWN);
    if (Array.isArray(part)) return part.slice(0, LONGEST_SHOWN).flatMap((item) => (left > 0 ? [start(item)] : []));
    if (!isObject(part)) return part;
    const keys = keysOf(part, budget).slice(0, LONGEST_SHOWN);
    return Object.fromEntries(
      keys.flatMap((key) => (left > 0 ? [[key.slice(0, LONGEST_SHOWN), start(part[key])]] : [])),
    );
  };
  const text = stringifyJson(start(value)) ?? "absent";
  budget?.spend(text.length);
  return clip(text, LONGEST_SHOWN);
}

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
 * A line for each place where a value departs from a matcher, 100 at most. None when it matches.
 *
 * @example
 * explain({ city: "Oslo" }, { city: "Olso" }); // ['city: expected "Oslo", got "Olso"']
 */
export function explain(matcher: unknown, value: unknown): string[] {
  const lines = unlessLimited(() => differences(matcher, value, new Budget([matcher, value])).map(describe));
  return lines instanceof LimitError
    ? [`The search for the differences stopped at the limit of ${lines.limit}.`]
    : lines;
}

function describe({ path, operator, operand, actual }: Mismatch): string {
  const got = actual === undefined ? "but it is absent" : `got ${shown(actual)}`;
  return `${clip(pathText(path), 1000) || "arguments"}: expected ${WANTS[operator]?.(operand)}, ${got}`;
}

/**
 * How far a value is from matching: 0 for a match, and from 1 to 1.5 for each difference, more for less similar text.
 * It is endless if the budget does not allow measuring it.
 */
export function distanceFrom(matcher: unknown, value: unknown, budget = new Budget([matcher, value])): number {
  const weigh = (sum: number, { operand, actual }: Mismatch): number => {
    const [wanted, got] = [shown(operand instanceof RegExp ? operand.source : operand, budget), shown(actual, budget)];
    budget.spend((wanted.length * got.length) >> 5);
    return sum + 1 + (actual === undefined ? 1 : distance(wanted, got) / Math.max(wanted.length, got.length)) / 2;
  };
  const far = unlessLimited(() => differences(matcher, value, budget).reduce(weigh, 0));
  return far instanceof LimitError ? Infinity : far;
}

/** A miss is certain before it is explained, so a limit that is met here must not hide it. */
function unlessLimited<T>(work: () => T): T | LimitError {
  try {
    return work();
  } catch (error) {
    if (error instanceof LimitError) return error;
    throw error;
  }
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
function differences(matcher: unknown, value: unknown, budget: Budget): Mismatch[] {
  const found: Mismatch[] = [];
  function narrow(path: Mismatch["path"], wanted: unknown, actual: unknown): void {
    if (found.length >= MOST_MISMATCHES) return;
    budget.spend(4 + (path.length >> 2));
    if (Array.isArray(wanted) && Array.isArray(actual) && wanted.length === actual.length) {
      for (const [at, item] of wanted.entries()) narrow([...path, at], item, actual[at]);
    } else if (isObject(wanted) && isObject(actual)) {
      for (const key of new Set([...keysOf(wanted, budget), ...keysOf(actual, budget)])) {
        if (found.length < MOST_MISMATCHES) narrow([...path, key], own(wanted, key), own(actual, key));
      }
    } else if (wanted === undefined) found.push({ path, operator: "$exists", operand: false, actual });
    else if (!isEqual(wanted, actual, budget)) found.push({ path, operator: "$eq", operand: wanted, actual });
  }
  for (const mismatch of mismatches(matcher, value, budget)) {
    if (mismatch.operator === "$eq") narrow(mismatch.path, mismatch.operand, mismatch.actual);
    else found.push(mismatch);
  }
  return found.slice(0, MOST_MISMATCHES);
}
