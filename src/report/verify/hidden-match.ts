/** Matches arguments as a log has them, where `[redacted]` stands for text that is not known. */
import { compileRegex, isEqual, isOperator, keyFor, keysOf, matches } from "../../match/match.ts";
import { REDACTED } from "../../secrets/values.ts";
import { Budget, limited } from "../../system/budget.ts";
import { isNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject, own } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { regexVerdict } from "./hidden-regex.ts";

/** `undefined` when hidden text could make it either. */
export type Truth = boolean | undefined;

/** A part of the matcher that spells out the mark is about the log itself, and is compared with it as it stands. */
export function matchesLogged(matcher: unknown, value: unknown, budget = new Budget([matcher, value])): Truth {
  if (!hasMark(value, budget)) return matches(matcher, value, budget);
  if (Array.isArray(matcher)) return byItem(matcher, value, (part, item) => matchesLogged(part, item, budget));
  if (!isObject(matcher)) return equals(matcher, value, budget);
  const keys = Object.keys(matcher);
  const fields = keys.filter((key) => !isOperator(key));
  const isAboutObject = fields.length > 0 || keys.length === 0 || matcher.$only === true;
  return all([
    !isAboutObject || byField(matcher, fields, value, budget),
    ...keys.filter(isOperator).map((operator) => operate(operator, matcher, value, budget)),
  ]);
}

function operate(operator: string, matcher: JsonObject, value: unknown, budget: Budget): Truth {
  const operand = matcher[operator];
  const asLogged = (): boolean => matches({ [operator]: operand }, value, budget);
  switch (operator) {
    case "$eq":
      return equals(operand, value, budget);
    case "$ne":
      return not(equals(operand, value, budget));
    case "$not":
      return not(matchesLogged(operand, value, budget));
    case "$in":
      return Array.isArray(operand) && any(operand.map((choice) => matchesLogged(choice, value, budget)));
    case "$contains":
      if (Array.isArray(value)) return any(value.map((item) => matchesLogged(operand, item, budget)));
      if (typeof value !== "string") return false;
      if (typeof operand !== "string") return value === REDACTED ? undefined : false;
      if (operand.includes("redacted")) return asLogged();
      return value.split(REDACTED).some((part) => part.includes(operand)) || undefined;
    case "$regex": {
      if (typeof value !== "string") return false;
      const regex = compileRegex(matcher);
      return limited(
        () => `Matching the $regex ${JSON.stringify(clip(regex.source, 200))}`,
        () =>
          /redacted/i.test(regex.source)
            ? regex.test(value, budget)
            : regexVerdict(regex, value.split(REDACTED), budget),
      );
    }
    case "$type":
      return value === REDACTED && operand !== "boolean" && operand !== "null" ? undefined : asLogged();
    case "$gt":
    case "$gte":
    case "$lt":
    case "$lte":
      return value === REDACTED ? undefined : false;
    case "$only":
      return true; // Judged with the fields.
    default:
      return asLogged();
  }
}

function byField(matcher: JsonObject, fields: readonly string[], value: unknown, budget: Budget): Truth {
  if (!isObject(value)) return value === REDACTED ? undefined : false;
  const names = keysOf(value, budget);
  const hiddenNames = names.filter((name) => name.includes(REDACTED));
  const others = matcher.$only === true ? names.filter((name) => !Object.hasOwn(matcher, keyFor(name))) : [];
  return all([
    ...fields.map((key) => {
      const name = key.startsWith("$") ? key.slice(1) : key;
      const asLogged = matchesLogged(matcher[key], own(value, name), budget);
      if (Object.hasOwn(value, name) || name.includes(REDACTED)) return asLogged;
      const isSame = (hidden: string): boolean => matchesLogged(matcher[key], value[hidden], budget) === asLogged;
      return hiddenNames.filter((hidden) => couldBeKey(hidden, name)).every(isSame) ? asLogged : undefined;
    }),
    ...others.map((name) =>
      name.includes(REDACTED) && fields.some((key) => couldBeKey(name, key)) ? undefined : false,
    ),
  ]);
}

function byItem(wanted: readonly unknown[], value: unknown, test: (part: unknown, item: unknown) => Truth): Truth {
  if (!Array.isArray(value)) return value === REDACTED ? undefined : false;
  return value.length === wanted.length && all(wanted.map((part, at) => test(part, value[at])));
}

function equals(wanted: unknown, value: unknown, budget: Budget): Truth {
  if (!hasMark(value, budget)) return isEqual(wanted, value, budget);
  if (Array.isArray(wanted)) return byItem(wanted, value, (part, item) => equals(part, item, budget));
  if (isObject(wanted)) {
    const fields = Object.entries(wanted).map(([name, part]) => [keyFor(name), { $eq: part }]);
    return matchesLogged({ ...Object.fromEntries(fields), $only: true }, value, budget);
  }
  if (typeof value !== "string") return false;
  if (typeof wanted !== "string") return value === REDACTED && isNumber(wanted) ? undefined : false;
  if (wanted.includes(REDACTED)) return wanted === value;
  return couldBe(value, wanted) ? undefined : false;
}

/** Whether the mark can be filled in so as to give this text. It never stands for nothing. */
function couldBe(logged: string, text: string): boolean {
  const [first = "", ...middle] = logged.split(REDACTED);
  const last = middle.pop() ?? "";
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at + 1);
    if (found === -1) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at < text.length - last.length;
}

/** Hidden keys that would be equal are logged with a number after them. */
function couldBeKey(logged: string, name: string): boolean {
  return couldBe(logged, name) || couldBe(logged.replace(/ \d+$/, ""), name);
}

function hasMark(value: unknown, budget: Budget): boolean {
  budget.spend(typeof value === "string" ? 1 + (value.length >> 4) : 1);
  if (typeof value === "string") return value.includes(REDACTED);
  if (Array.isArray(value)) return value.some((item) => hasMark(item, budget));
  return isObject(value) && Object.keys(value).some((key) => key.includes(REDACTED) || hasMark(value[key], budget));
}

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);
const all = (truths: readonly Truth[]): Truth =>
  !truths.includes(false) && (truths.includes(undefined) ? undefined : true);
const any = (truths: readonly Truth[]): Truth => not(all(truths.map(not)));
