/** What each keyword of JSON Schema is to a comparison. */
import { isNumber } from "../../system/exact-number.ts";

export const KINDS = ["null", "boolean", "number", "string", "array", "object"] as const;
export type Kind = (typeof KINDS)[number];

export interface Keyword {
  /**
   * A `limit` is a plain value that narrows what is valid. A `schema` holds one subschema, and `schemas` several.
   * `structure` is read by code of its own, and `silent` tells a model nothing.
   */
  role: "limit" | "schema" | "schemas" | "structure" | "silent";
  /** The one kind of value that it applies to. */
  kind?: Kind;
}

const GROUPS: [Keyword, string][] = [
  [{ role: "limit", kind: "string" }, "minLength maxLength pattern contentEncoding contentMediaType"],
  [{ role: "limit", kind: "number" }, "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"],
  [{ role: "limit", kind: "array" }, "minItems maxItems uniqueItems minContains maxContains"],
  [{ role: "limit", kind: "object" }, "minProperties maxProperties dependentRequired dependencies"],
  [{ role: "limit" }, "format $ref $dynamicRef $recursiveRef"],
  [{ role: "schema", kind: "string" }, "contentSchema"],
  [{ role: "schema", kind: "array" }, "items additionalItems contains unevaluatedItems"],
  [{ role: "schema", kind: "object" }, "additionalProperties propertyNames unevaluatedProperties"],
  [{ role: "schema" }, "not if then else"],
  [{ role: "schemas", kind: "array" }, "prefixItems"],
  [{ role: "schemas", kind: "object" }, "patternProperties dependentSchemas"],
  [{ role: "structure", kind: "object" }, "properties required"],
  [{ role: "structure" }, "type nullable enum const anyOf oneOf allOf description title"],
  [{ role: "silent" }, "definitions id discriminator propertyOrdering"],
];

export const KEYWORDS: ReadonlyMap<string, Keyword> = new Map(
  GROUPS.flatMap(([keyword, names]) => names.split(" ").map((name) => [name, keyword])),
);

/** Whether a keyword only informs, as `default` and `examples` do. Those of `$` and `x-` are meant for programs. */
export function isAnnotation(name: string): boolean {
  return !KEYWORDS.has(name) && !name.startsWith("$") && !name.startsWith("x-");
}

const OFF_BY_DEFAULT = /^(uniqueItems|deprecated|readOnly|writeOnly|exclusiveM(in|ax)imum)$/;

/** Zod, Go and Rust give every integer the bounds of its storage, which no author meant and no model needs. */
const MACHINE_LIMITS = new Set([Number.MAX_SAFE_INTEGER, 2 ** 63, 2 ** 64]);

/** Whether leaving the keyword out would say the same. `default: null` is how Pydantic marks what is optional. */
export function saysNothing(name: string, value: unknown): boolean {
  if (value === null || value === undefined) return true;
  if (
    (name === "minimum" || name === "maximum") &&
    isNumber(value) &&
    MACHINE_LIMITS.has(Number(value) * (name === "minimum" ? -1 : 1))
  )
    return true;
  if (value === 0) return name === "minLength" || name === "minItems" || name === "minProperties";
  return value === false && OFF_BY_DEFAULT.test(name);
}
