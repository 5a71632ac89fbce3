import { dereference, type Schema, type SchemaDraft } from "@cfworker/json-schema";
import { isObject, type JsonObject } from "../system/json.ts";

export interface Enforceable {
  schema: Schema;
  draft: SchemaDraft;
  lookup: Record<string, Schema | boolean>;
}

const TYPES = new Set(["array", "boolean", "integer", "null", "number", "object", "string"]);
const LISTS = ["allOf", "anyOf", "enum", "oneOf", "prefixItems", "required"];

/**
 * A private copy of a schema, less what the validator would throw on or misread. Real servers publish dangling
 * references, nulls and foreign patterns; each such keyword is let go, and the rest of the schema still holds.
 */
export function enforceable(original: JsonObject, forRounded = false): Enforceable {
  const schema: Schema = JSON.parse(JSON.stringify(original));
  const lookup = dereference(schema);
  for (const node of Object.values(lookup)) {
    if (typeof node === "object") mend(node, lookup);
    if (typeof node === "object" && forRounded) loosen(node);
  }
  // Before 2019-09 the siblings of a $ref do not count.
  return { schema, lookup, draft: /draft-0[467]/.test(String(schema.$schema)) ? "7" : "2020-12" };
}

function mend(node: Schema, lookup: Enforceable["lookup"]): void {
  for (const [key, value] of Object.entries(node)) {
    if ((value === null && key !== "const") || (LISTS.includes(key) && !Array.isArray(value))) delete node[key];
  }
  delete node.format; // An annotation, not a rule, in JSON Schema 2020-12.
  if (node.$ref !== undefined && lookup[node.__absolute_ref__ ?? node.$ref] === undefined) delete node.$ref;
  if (![node.type].flat().every((type) => TYPES.has(type ?? ""))) delete node.type;
  if (node.nullable === true && node.type) node.type = [...[node.type].flat(), "null"];
  if (node.pattern !== undefined) node.pattern = unicodePattern(String(node.pattern));
  if (isObject(node.properties)) {
    for (const [key, value] of Object.entries(node.properties)) if (value === null) node.properties[key] = true;
  }
  moveDraft4Bound(node, "minimum", "exclusiveMinimum");
  moveDraft4Bound(node, "maximum", "exclusiveMaximum");
}

/** The validator knows only doubles. These keywords could refuse a long number for what it is once rounded. */
function loosen(node: Schema): void {
  node.minimum ??= node.exclusiveMinimum as number | undefined;
  node.maximum ??= node.exclusiveMaximum as number | undefined;
  for (const keyword of ["exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems"]) delete node[keyword];
}

function moveDraft4Bound(node: Schema, bound: string, exclusive: string): void {
  if (typeof node[exclusive] !== "boolean") return;
  node[exclusive] = node[exclusive] ? node[bound] : undefined;
}

/** The validator compiles patterns in Unicode mode, which forbids needless escapes such as `\_`. */
function unicodePattern(pattern: string): string | undefined {
  const respelt = pattern.replace(
    /\\([^A-Za-z0-9])/gu,
    (_, char: string) => `\\u{${char.codePointAt(0)?.toString(16)}}`,
  );
  return [pattern, respelt].find((candidate) => {
    try {
      return new RegExp(candidate, "u");
    } catch {
      return false;
    }
  });
}
