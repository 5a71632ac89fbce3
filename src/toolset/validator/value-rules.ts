/** Keywords that look at a value without applying another schema. */
import {
  compareNumbers,
  ExactNumber,
  isNumber,
  isWholeNumber,
  type JsonNumber,
  stringifyJson,
} from "../../system/exact-number.ts";
import type { JsonObject } from "../../system/json.ts";
import { jsonType } from "../../system/json-type.ts";
import { clip } from "../../system/words.ts";
import { schemaRegex } from "./enforceable.ts";
import { identityOf } from "./identity.ts";
import { compareDigits, isMultiple } from "./numbers.ts";
import type { Rule, Visit } from "./visit.ts";

const LONGEST_CHOICES = 10_000;

/** A long number is read anew for each comparison. */
function spendOnDigits(value: unknown, visit: Visit): void {
  if (value instanceof ExactNumber) visit.spend(20 + String(value).length);
}

export function* identityRules(schema: JsonObject): Iterable<Rule> {
  if (schema.type !== undefined) {
    const types = new Set([schema.type].flat());
    const expected = [...types].join(" or ");
    yield (value, visit) => {
      const actual = jsonType(value);
      if (types.has(actual)) return;
      spendOnDigits(value, visit);
      if (types.has("integer") && isWholeNumber(value)) return;
      visit.fail(() => ({ kind: "type", path: [], message: `must be ${expected}, not ${actual}`, expected, actual }));
    };
  }
  if (schema.const !== undefined) yield choiceRule([schema.const], "does not match", schema.const);
  if (Array.isArray(schema.enum)) yield choiceRule(schema.enum, "must be one of", schema.enum);
}

function choiceRule(choices: readonly unknown[], words: string, shown: unknown): Rule {
  const isPlain = (value: unknown): boolean => value === null || !(typeof value === "object" || isNumber(value));
  const plain = new Set(choices.filter(isPlain));
  const types = new Set(choices.map(jsonType));
  const others = new Set(choices.filter((choice) => !isPlain(choice)).map((choice) => identityOf(choice, "doubles")));
  let message: string | undefined;
  return (value, visit) => {
    const fits = isPlain(value)
      ? plain.has(value)
      : types.has(jsonType(value)) && others.has(identityOf(value, "doubles", visit.run.budget));
    if (!fits) visit.fail(() => (message ??= `${words} ${clip(stringifyJson(shown), LONGEST_CHOICES)}`));
  };
}

/** What is wrong with a number, given a keyword's own. Where a long fraction leaves doubt, it passes. */
const NUMBER_FAULTS: Record<string, (number: JsonNumber, bound: JsonNumber, visit: Visit) => string | false> = {
  minimum: (number, bound) => compareNumbers(number, bound) < 0 && "is less than",
  maximum: (number, bound) => compareNumbers(number, bound) > 0 && "is greater than",
  exclusiveMinimum(number, bound) {
    const order = compareDigits(number, bound);
    return order <= 0 && (order < 0 ? "is less than" : "is less than or equal to");
  },
  exclusiveMaximum: (number, bound) => compareDigits(number, bound) >= 0 && "is greater than or equal to",
  multipleOf(number, divisor, { run: { budget } }) {
    if (compareDigits(divisor, 0) <= 0 || isMultiple(number, divisor, budget)) return false;
    const [near, nearDivisor] = [asDouble(number), asDouble(divisor)];
    return (
      !((near !== number || nearDivisor !== divisor) && isMultiple(near, nearDivisor, budget)) && "is not a multiple of"
    );
  },
};

/** A fraction that is some double, printed with the 17 digits that C gives it, as that double. */
function asDouble(number: JsonNumber): JsonNumber {
  if (typeof number === "number" || isWholeNumber(number) || !Number.isFinite(Number(number))) return number;
  return compareDigits(number, new ExactNumber(Number(number).toPrecision(17))) === 0 ? Number(number) : number;
}

export function* numberRules(schema: JsonObject): Iterable<Rule> {
  for (const [keyword, faultOf] of Object.entries(NUMBER_FAULTS)) {
    const bound = schema[keyword];
    if (!isNumber(bound)) continue;
    yield (value, visit) => {
      if (!isNumber(value)) return;
      spendOnDigits(value, visit);
      spendOnDigits(bound, visit);
      const fault = faultOf(value, bound, visit);
      if (fault) visit.fail(() => `${clip(String(value), 200)} ${fault} ${clip(String(bound), 200)}`);
    };
  }
}

export function* stringRules({ minLength, maxLength, pattern }: JsonObject): Iterable<Rule> {
  if ((minLength ?? maxLength) !== undefined) {
    const [least, most] = [Number(minLength ?? 0), Number(maxLength ?? Infinity)];
    yield (value, visit) => {
      // A character is one or two units long.
      if (typeof value !== "string" || (value.length >= 2 * least && value.length <= most)) return;
      visit.spend(value.length >> 2);
      const length = characterCount(value);
      if (length < least) visit.fail(() => `String is too short (${length} < ${least})`);
      if (length > most) visit.fail(() => `String is too long (${length} > ${most})`);
    };
  }
  const regex = typeof pattern === "string" && schemaRegex(pattern);
  if (regex) {
    yield (value, visit) => {
      if (typeof value === "string" && !regex.test(value, visit.run.budget))
        visit.fail(() => "String does not match pattern");
    };
  }
}

function characterCount(text: string): number {
  let length = 0;
  for (let at = 0; at < text.length; at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1) length++;
  return length;
}
