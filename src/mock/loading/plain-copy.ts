import { issuesError } from "../../data/issues.ts";
import { TOO_DEEP } from "../../data/syntax.ts";
import { ExactNumber, readNumber } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";
import { LIMITS } from "../../system/limits.ts";
import { UserError } from "../../system/user-error.ts";

/**
 * Copies a config built in code into JSON values, so that later changes to the original do not affect it.
 * A `RegExp` becomes a `$regex` matcher, and a `bigint` keeps its digits. What JSON would silently lose is refused.
 */
export function plainCopy(original: unknown, what: string): unknown {
  const path: PropertyKey[] = [];
  const below = (step: PropertyKey, value: unknown): unknown => {
    path.push(step);
    const copied = copy(value);
    path.pop();
    return copied;
  };
  const copy = (value: unknown): unknown => {
    if (typeof value === "string" || typeof value === "boolean" || value === null || value === undefined) return value;
    if (typeof value === "number" && Number.isFinite(value)) return value;
    if (typeof value === "bigint" || value instanceof ExactNumber) return readNumber(String(value));
    if (typeof value !== "object" || value instanceof Map || value instanceof Set) {
      const kind =
        typeof value === "number" ? value : `a ${typeof value === "object" ? value.constructor.name : typeof value}`;
      throw issuesError([{ path, message: `is ${kind}, which JSON cannot hold.` }], what);
    }
    if (path.length >= LIMITS.nesting) throw new UserError(`Cannot use ${what}. ${TOO_DEEP} Does it hold itself?`);
    if (value instanceof RegExp) return { $regex: value.source, $options: value.flags.replace(/[dgy]/g, "") };
    if (value instanceof Date || value instanceof URL) return value.toJSON();
    if (Array.isArray(value)) return Array.from(value, (item, at) => below(at, item) ?? null);
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    const object = Object.fromEntries(fields.map(([key, field]) => [key, below(key, field)]));
    return "$regex" in value && value.$regex instanceof RegExp && isObject(object.$regex)
      ? { ...object, ...object.$regex }
      : object;
  };
  return copy(original);
}
