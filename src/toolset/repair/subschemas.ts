import { setOwn } from "../../data/syntax.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { LIMITS } from "../../system/limits.ts";
import type { Subschema } from "../schema/subschemas.ts";

export const SCHEMA_FIELDS = ["inputSchema", "outputSchema"] as const;
export const DEFS: readonly string[] = ["$defs", "definitions"];

/** Keywords that hold schemas by name. */
export const MAP_KEYWORDS: ReadonlySet<string> = new Set([
  ...[...DEFS, "properties", "patternProperties", "dependentSchemas", "dependencies"],
]);

/** Keywords that hold a schema, or a list of them. */
export const SCHEMA_KEYWORDS: ReadonlySet<string> = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema"],
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
]);

/** Keywords that have a say in whether a value is valid, in some draft or in OpenAPI. */
const CONSTRAINTS: ReadonlySet<string> = new Set([
  ...SCHEMA_KEYWORDS,
  ...["properties", "patternProperties", "dependentSchemas", "dependencies", "dependentRequired", "required"],
  ...["type", "nullable", "enum", "const", "$ref", "$dynamicRef", "$recursiveRef", "format", "pattern"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"],
  ...["minItems", "maxItems", "uniqueItems", "minContains", "maxContains", "minProperties", "maxProperties"],
]);

export function isConstraint(keyword: string): boolean {
  return CONSTRAINTS.has(keyword);
}

/** The schemas directly inside one. What stands under `default`, `enum` or an unknown keyword is data. */
export function childrenOf(parent: Subschema): Subschema[] {
  const children: Subschema[] = [];
  for (const keyword of Object.keys(parent.schema)) {
    const value = parent.schema[keyword];
    if (MAP_KEYWORDS.has(keyword) ? isObject(value) : SCHEMA_KEYWORDS.has(keyword) && Array.isArray(value)) {
      for (const [key, schema] of Object.entries(value as object)) {
        if (isObject(schema)) children.push({ schema, parent, keys: [keyword, key] });
      }
    } else if (SCHEMA_KEYWORDS.has(keyword) && isObject(value)) {
      children.push({ schema: value, parent, keys: [keyword] });
    }
  }
  return children;
}

/** The types that a schema names. None means any. */
export function typesOf({ type }: JsonObject): unknown[] {
  return Array.isArray(type) ? type : type === undefined ? [] : [type];
}

/** Whether a value nests too deep for a config file, in which a definition starts `above` levels down. */
export function isTooDeep(value: unknown, above = 3): boolean {
  if (typeof value !== "object" || value === null) return false;
  return above >= LIMITS.nesting || Object.values(value).some((inner) => isTooDeep(inner, above + 1));
}

/** A deep copy. `structuredClone` would turn an `ExactNumber` into an empty object. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copyOf(inner)])) as T;
}

/** Gives a schema other keywords, and keeps its place. */
export function replace(schema: JsonObject, by: JsonObject): void {
  for (const keyword of Object.keys(schema)) delete schema[keyword];
  for (const [keyword, value] of Object.entries(by)) setOwn(schema, keyword, value);
}
