import { compareNumbers, isNumber, isWholeNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject, own } from "../system/json.ts";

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

type Test = (value: unknown, operand: unknown, matcher: JsonObject) => boolean;

const compares =
  (holds: (order: number) => boolean): Test =>
  (value, bound) =>
    isNumber(value) && isNumber(bound) && holds(compareNumbers(value, bound));

const TESTS: Record<string, Test> = {
  $eq: isEqual,
  $ne: (value, operand) => !isEqual(value, operand),
  $in: (value, choices) => Array.isArray(choices) && choices.some((choice) => matches(choice, value)),
  $not: (value, operand) => !matches(operand, value),
  $exists: (value, wanted) => (value !== undefined) === wanted,
  $type: (value, type) => jsonType(value) === type || (type === "integer" && isWholeNumber(value)),
  $regex: (value, _, matcher) => typeof value === "string" && compileRegex(matcher).test(value),
  $contains: (value, part) => {
    if (Array.isArray(value)) return value.some((item) => matches(part, item));
    return typeof value === "string" && typeof part === "string" && value.includes(part);
  },
  $gt: compares((order) => order > 0),
  $gte: compares((order) => order >= 0),
  $lt: compares((order) => order < 0),
  $lte: compares((order) => order <= 0),
};

export function matches(matcher: unknown, value: unknown): boolean {
  return compare(matcher, value, [], () => false);
}

/** Every place where the value departs from the matcher. None when it matches. */
export function mismatches(matcher: unknown, value: unknown): Mismatch[] {
  const found: Mismatch[] = [];
  compare(matcher, value, [], (mismatch) => found.push(mismatch) > 0);
  return found;
}

/** Calls `goOn` with each mismatch. If that returns false, the comparison stops and returns false. */
function compare(matcher: unknown, actual: unknown, path: Mismatch["path"], goOn: (at: Mismatch) => boolean): boolean {
  const miss = (operator: string, operand: unknown): boolean => goOn({ path, operator, operand, actual });
  if (Array.isArray(matcher)) {
    if (!Array.isArray(actual)) return miss("$type", "array");
    if (actual.length !== matcher.length) return miss("length", matcher.length);
    return matcher.every((item, at) => compare(item, actual[at], [...path, at], goOn));
  }
  if (!isObject(matcher)) return isEqual(matcher, actual) || miss("$eq", matcher);

  const keys = Object.keys(matcher);
  const fields = keys.filter((key) => !isOperator(key));
  const only = matcher.$only === true;
  if (fields.length > 0 || keys.length === 0 || only) {
    if (!isObject(actual)) return miss("$type", "object");
    for (const key of fields) {
      const name = key.startsWith("$") ? key.slice(1) : key;
      if (!compare(matcher[key], own(actual, name), [...path, name], goOn)) return false;
    }
    for (const name of only ? Object.keys(actual) : []) {
      if (Object.hasOwn(matcher, keyFor(name))) continue;
      if (!goOn({ path: [...path, name], operator: "$exists", operand: false, actual: actual[name] })) return false;
    }
  }
  return keys.every((key) => {
    const test = isOperator(key) ? TESTS[key] : undefined;
    return (
      !test || test(actual, matcher[key], matcher) || miss(key, key === "$regex" ? compileRegex(matcher) : matcher[key])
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
export function isEqual(a: unknown, b: unknown): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => isEqual(item, b[at]));
  if (!isObject(a) || !isObject(b)) return a === b || (isNumber(a) && isNumber(b) && compareNumbers(a, b) === 0);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isEqual(a[key], b[key]));
}

function jsonType(value: unknown): string {
  if (value === null) return "null";
  if (isNumber(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

const regexes = new WeakMap<JsonObject, RegExp>();

/** The expression of a matcher with `$regex`. Throws if it is not one. */
export function compileRegex(matcher: JsonObject): RegExp {
  let regex = regexes.get(matcher);
  if (!regex) {
    const source = String(matcher.$regex);
    const flags = typeof matcher.$options === "string" ? matcher.$options : "";
    // Without `u`, JavaScript reads \p{L} as plain letters.
    regex = new RegExp(source, /\\[pP]\{/.test(source) && !flags.includes("u") ? `${flags}u` : flags);
    regexes.set(matcher, regex);
  }
  return regex;
}
