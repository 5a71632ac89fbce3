import * as z from "zod";
import { type DataIssue, type DataPath, valueText } from "../data/issues.ts";
import { isNumber } from "../system/exact-number.ts";
import { isObject } from "../system/json.ts";
import { didYouMean } from "../system/suggest.ts";
import { messageOf } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import { compileRegex, isOperator, type Matcher } from "./match.ts";

const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];

type Operand = [wanted: string, fits: (operand: unknown) => boolean];
const ANYTHING: Operand = ["a value", () => true];
const FLAG: Operand = ["true or false", (operand) => typeof operand === "boolean"];
const NUMBER: Operand = ["a number", isNumber];

const OPERANDS: Record<string, Operand> = {
  $eq: ANYTHING,
  $ne: ANYTHING,
  $in: ["a list", Array.isArray],
  $not: ANYTHING,
  $exists: FLAG,
  $type: [series(TYPES.map(valueText), "or"), (operand) => TYPES.some((type) => type === operand)],
  $regex: ["a string", (operand) => typeof operand === "string"],
  $options: ["some of the letters i, m, s and u", (flags) => typeof flags === "string" && /^[imsu]*$/.test(flags)],
  $contains: ANYTHING,
  $gt: NUMBER,
  $gte: NUMBER,
  $lt: NUMBER,
  $lte: NUMBER,
  $only: FLAG,
};

export const OPERATORS = Object.keys(OPERANDS);

/** A matcher for a call's arguments. It is returned unchanged, so that a key named `__proto__` survives. */
export const matcherSchema = z
  .custom<Matcher>()
  .check(({ value, issues }) => {
    if (!isObject(value)) issues.push({ code: "invalid_type", expected: "object", input: value });
    else
      for (const { path, message } of issuesIn(value, []))
        issues.push({ code: "custom", path: [...path], message, input: value });
  })
  .meta({ type: "object", description: `Arguments to match, as a nested subset. Operators: ${OPERATORS.join(", ")}.` });

function issuesIn(matcher: unknown, above: DataPath): DataIssue[] {
  if (Array.isArray(matcher)) return matcher.flatMap((item, at) => issuesIn(item, [...above, at]));
  if (!isObject(matcher)) return [];
  return Object.entries(matcher).flatMap(([key, operand]) => {
    const path = [...above, key];
    if (!isOperator(key)) return issuesIn(operand, path);
    const [wanted, fits] = OPERANDS[key] ?? [];
    if (!fits) {
      const fix = didYouMean(key, OPERATORS) || ` Use ${series(OPERATORS, "or")}.`;
      return [
        { path, message: `is not an operator.${fix} For an argument of this name, write ${valueText(`$${key}`)}.` },
      ];
    }
    if (!fits(operand)) return [{ path, message: `must be ${wanted}, not ${valueText(operand)}.` }];
    if (key === "$options" && !("$regex" in matcher)) return [{ path, message: "needs a $regex beside it." }];
    if (key === "$regex") return regexIssues(matcher, path);
    return key === "$in" || key === "$not" || key === "$contains" ? issuesIn(operand, path) : [];
  });
}

function regexIssues(matcher: Matcher, path: DataPath): DataIssue[] {
  try {
    compileRegex(matcher);
    return [];
  } catch (error) {
    const reason = messageOf(error).replace(/^.*: /s, "");
    const fix = String(matcher.$regex).startsWith("(?i)") ? ' To ignore case, add "$options": "i".' : "";
    return [{ path, message: `is not a regular expression: ${reason}.${fix}` }];
  }
}
