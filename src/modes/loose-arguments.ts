import { isNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject, parseJson } from "../system/json.ts";
import { InvalidArgumentsError } from "../toolset/errors.ts";
import type { Tool } from "../toolset/types.ts";
import { schemaIssues } from "../toolset/validate.ts";

/**
 * Throws `InvalidArgumentsError` unless the arguments fit the tool's schema. Many real servers take `"1"` for 1, a list
 * spelt as JSON, or `null` for an argument left out; so where nothing else is wrong, a real server is left to judge.
 */
export function checkForwarded({ definition: { name, inputSchema }, origin }: Tool, args: JsonObject): void {
  const issues = schemaIssues(inputSchema, args);
  if (issues.length === 0) return;
  const paths = new Map(issues.map(({ path }) => [JSON.stringify(path), path]));
  const loose = origin && [...paths.values()].reduce<unknown>(respelt, args);
  if (!loose || schemaIssues(inputSchema, loose).length > 0) throw new InvalidArgumentsError(name, issues);
}

/** A copy in which the value at `path` has its other spelling. */
function respelt(value: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return otherSpelling(value);
  if (Array.isArray(value)) return value.map((item, at) => (String(at) === key ? respelt(item, rest) : item));
  if (!isObject(value) || !Object.hasOwn(value, key)) return value;
  const { [key]: member, ...others } = value;
  return member === null ? others : { ...others, [key]: respelt(member, rest) };
}

function otherSpelling(value: unknown): unknown {
  if (isNumber(value)) return String(value);
  try {
    return typeof value === "string" ? parseJson(value) : value;
  } catch {
    return value;
  }
}
