import { isNumber } from "../../system/exact-number.ts";
import type { JsonObject } from "../../system/json.ts";
import { BoundedRegex } from "../../system/regex/bounded-regex.ts";

const TYPES = new Set<unknown>(["array", "boolean", "integer", "null", "number", "object", "string"]);
const LISTS = new Set(["allOf", "anyOf", "enum", "oneOf", "prefixItems", "required"]);
const NUMBERS = /^(multipleOf|(min|max)(imum|Length|Items|Contains|Properties))$/;

/**
 * A shallow copy of a schema, less what cannot be enforced. Real servers publish nulls, foreign types and foreign
 * patterns; each such keyword is let go, and the rest of the schema still holds.
 */
export function enforceable(schema: JsonObject): JsonObject {
  const node = Object.fromEntries(Object.entries(schema).filter(([keyword, value]) => isUsable(keyword, value)));
  if (node.nullable === true && node.type) node.type = [...[node.type].flat(), "null"];
  if (node.pattern !== undefined) node.pattern = schemaRegex(String(node.pattern))?.source;
  moveDraft4Bound(node, "minimum", "exclusiveMinimum");
  moveDraft4Bound(node, "maximum", "exclusiveMaximum");
  return node;
}

function isUsable(keyword: string, value: unknown): boolean {
  if (value === null) return keyword === "const";
  if (keyword === "format") return false; // An annotation, not a rule, in JSON Schema 2020-12.
  if (keyword === "pattern") return typeof value !== "object";
  if (keyword === "type") return [value].flat().length > 0 && [value].flat().every((type) => TYPES.has(type));
  if (NUMBERS.test(keyword)) return isNumber(value);
  return !LISTS.has(keyword) || Array.isArray(value);
}

function moveDraft4Bound(node: JsonObject, bound: string, exclusive: string): void {
  if (typeof node[exclusive] === "boolean") node[exclusive] = node[exclusive] ? node[bound] : undefined;
}

/** Patterns are read in Unicode mode, but with the needless escapes that it forbids, such as `\_`, let through. */
export function schemaRegex(pattern: string): BoundedRegex | undefined {
  const respelt = pattern.replace(
    /\\([^A-Za-z0-9])/gu,
    (_, char: string) => `\\u{${char.codePointAt(0)?.toString(16)}}`,
  );
  for (const source of [pattern, respelt]) {
    try {
      return new BoundedRegex(source, "u");
    } catch {
      // It is of another dialect, unless the next spelling does.
    }
  }
  return undefined;
}
