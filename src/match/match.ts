import { Budget, limited } from "../system/budget.ts";
import { compareNumbers, ExactNumber, isNumber, isWholeNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject, own } from "../system/json.ts";
import { jsonType } from "../system/json-type.ts";
import { BoundedRegex } from "../system/regex/bounded-regex.ts";
import { clip } from "../system/words.ts";

/**
 * What arguments should look like. An object matches a subset of keys, at any depth; a list matches item by item;
 * anything else must be equal. Keys that start with `$` are operators, and `$$name` is the argument `$name`.
 *
 * @example
 * { city: { $regex: "^San " }, options: { days: { $gte: 1, $lte: 7 } } }
 */
export type Matcher = JsonObject;

/** One place where a value departs from a matcher. */
export interface Mismatch {
  path: readonly (string | number)[];
  /** The operator that failed, and its operand. Plain values fail as `$eq`; a wrong kind of value as `$type`. */
  operator: string;
  operand: unknown;
  /** `undefined` when the key is absent. */
  actual: unknown;
}

type Test = (value: unknown, operand: unknown, budget: Budget, matcher: JsonObject) => boolean;

const STEPS_PER_VALUE = 4;
/** Those past this many are not looked for. */
export const MOST_MISMATCHES = 100;

const compares =
  (holds: (order: number) => boolean): Test =>
  (value, bound) =>
    isNumber(value) && isNumber(bound) && holds(compareNumbers(value, bound));

const TESTS: Record<string, Test> = {
  $eq: (value, operand, budget) => isEqual(operand, value, budget),
  $ne: (value, operand, budget) => !isEqual(operand, value, budget),
  $in: (value, choices, budget) => Array.isArray(choices) && choices.some((choice) => matches(choice, value, budget)),
  $not: (value, operand, budget) => !matches(operand, value, budget),
  $exists: (value, wanted) => (value !== undefined) === wanted,
  $type: (value, type) => jsonType(value) === type || (type === "integer" && isWholeNumber(value)),
  $regex(value, source, budget, matcher) {
    if (typeof value !== "string") return false;
    return limited(
      () => `Matching the $regex ${JSON.stringify(clip(String(source), 200))}`,
      () => compileRegex(matcher).test(value, budget),
    );
  },
  $contains(value, part, budget) {
    if (Array.isArray(value)) return value.some((item) => matches(part, item, budget));
    if (typeof value !== "string" || typeof part !== "string") return false;
    budget.spend(value.length >> 4);
    return value.includes(part);
  },
  $gt: compares((order) => order > 0),
  $gte: compares((order) => order >= 0),
  $lt: compares((order) => order < 0),
  $lte: compares((order) => order <= 0),
};

/** Throws `LimitError` if it cannot tell. The matchers that are tried on one value should share a budget. */
export function matches(matcher: unknown, value: unknown, budget = new Budget([matcher, value])): boolean {
  return compare(matcher, value, [], { budget, goOn: () => false });
}

/** The places where the value departs from the matcher. None when it matches. */
export function mismatches(matcher: unknown, value: unknown, budget: Budget): Mismatch[] {
  const found: Mismatch[] = [];
  compare(matcher, value, [], { budget, goOn: (mismatch) => found.push(mismatch) < MOST_MISMATCHES });
  return found;
}

interface Comparison {
  budget: Budget;
  /** Gets each mismatch. If it returns false, the comparison stops and returns false. */
  goOn(at: Mismatch): boolean;
}

function compare(matcher: unknown, actual: unknown, path: Mismatch["path"], comparison: Comparison): boolean {
  const { budget, goOn } = comparison;
  budget.spend(STEPS_PER_VALUE + (path.length >> 2) + digitsIn(actual));
  const miss = (operator: string, operand: unknown): boolean => goOn({ path, operator, operand, actual });
  if (Array.isArray(matcher)) {
    if (!Array.isArray(actual)) return miss("$type", "array");
    if (actual.length !== matcher.length) return miss("length", matcher.length);
    return matcher.every((item, at) => compare(item, actual[at], [...path, at], comparison));
  }
  if (!isObject(matcher)) return isEqual(matcher, actual, budget) || miss("$eq", matcher);

  const keys = Object.keys(matcher);
  budget.spend(STEPS_PER_VALUE * keys.length);
  const fields = keys.filter((key) => !isOperator(key));
  const only = matcher.$only === true;
  if (fields.length > 0 || keys.length === 0 || only) {
    if (!isObject(actual)) return miss("$type", "object");
    for (const key of fields) {
      const name = key.startsWith("$") ? key.slice(1) : key;
      if (!compare(matcher[key], own(actual, name), [...path, name], comparison)) return false;
    }
    for (const name of only ? keysOf(actual, budget) : []) {
      if (Object.hasOwn(matcher, keyFor(name))) continue;
      if (!goOn({ path: [...path, name], operator: "$exists", operand: false, actual: actual[name] })) return false;
    }
  }
  return keys.every((key) => {
    const test = isOperator(key) ? TESTS[key] : undefined;
    return (
      !test ||
      test(actual, matcher[key], budget, matcher) ||
      miss(key, key === "$regex" ? compileRegex(matcher).written : matcher[key])
    );
  });
}

export function isOperator(key: string): boolean {
  return key.startsWith("$") && !key.startsWith("$$");
}

/** The key that stands for an argument in a matcher. */
export function keyFor(name: string): string {
  return name.startsWith("$") ? `$${name}` : name;
}

/**
 * A matcher for these arguments and no others. A value that passes `isWild` matches anything.
 *
 * @example
 * exactly({ q: "x", token: "[redacted]" }, (value) => value === "[redacted]");
 * // { q: "x", token: { $exists: true }, $only: true }
 */
export function exactly(args: JsonObject, isWild: (value: unknown) => boolean = () => false): Matcher {
  const hasWild = (value: unknown): boolean =>
    isWild(value) || (typeof value === "object" && value !== null && Object.values(value).some(hasWild));
  const forObject = (object: JsonObject): Matcher => {
    if (!hasWild(object)) return { $eq: object };
    const fields = Object.entries(object).map(([name, value]) => [keyFor(name), forValue(value)]);
    return { ...Object.fromEntries(fields), $only: true };
  };
  const forValue = (value: unknown): unknown => {
    if (isWild(value)) return { $exists: true };
    if (Array.isArray(value)) return value.map(forValue);
    return isObject(value) ? forObject(value) : value;
  };
  return forObject(args);
}

/** Whether two JSON values are the same, in any order of keys. */
export function isEqual(a: unknown, b: unknown, budget?: Budget): boolean {
  budget?.spend(1 + digitsIn(a) + digitsIn(b));
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => isEqual(item, b[at], budget));
  if (!isObject(a) || !isObject(b)) return a === b || (isNumber(a) && isNumber(b) && compareNumbers(a, b) === 0);
  const keys = keysOf(a, budget);
  // The keys of `b` are counted last, as it may have very many and be compared with very many.
  const isWithin = keys.every((key) => Object.hasOwn(b, key) && isEqual(a[key], b[key], budget));
  return isWithin && keys.length === keysOf(b, budget).length;
}

export function keysOf(object: JsonObject, budget?: Budget): string[] {
  const keys = Object.keys(object);
  // An object with very many keys is far slower to list, key for key.
  budget?.spend((keys.length > 1000 ? 24 : STEPS_PER_VALUE) * keys.length);
  return keys;
}

/** A long number is read anew for each comparison. */
function digitsIn(value: unknown): number {
  return value instanceof ExactNumber ? String(value).length : 0;
}

const regexes = new WeakMap<JsonObject, BoundedRegex>();

/** The expression of a matcher with `$regex`. Throws if it is not one. */
export function compileRegex(matcher: JsonObject): BoundedRegex {
  let regex = regexes.get(matcher);
  if (!regex) {
    const source = String(matcher.$regex);
    const flags = typeof matcher.$options === "string" ? matcher.$options : "";
    // Without `u`, JavaScript reads \p{L} as plain letters.
    regex = new BoundedRegex(source, /\\[pP]\{/.test(source) && !flags.includes("u") ? `${flags}u` : flags);
    regexes.set(matcher, regex);
  }
  return regex;
}
