/** The small part of JSON Schema that Codex reads an input schema into. */

import { isObject, type JsonObject, own } from "../../../system/json.ts";
import { keysOfPointer } from "../../../system/pointer.ts";

export const COMPOSITIONS = ["anyOf", "oneOf", "allOf"];
export const TABLES = ["$defs", "definitions"];
const TYPES = new Set<unknown>(["string", "number", "integer", "boolean", "null", "object", "array"]);

/** The type that a schema with none is given, by the first of these rows that it has a keyword of. */
const GUESSES = Object.entries({
  object: ["properties", "required", "additionalProperties"],
  array: ["items", "prefixItems"],
  string: ["enum", "format"],
  number: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
});

/** A copy with a type for every part, and without the definitions that nothing refers to. */
export function normalised(inputSchema: JsonObject): JsonObject {
  const root = typed({ ...inputSchema, properties: inputSchema.properties ?? {} });
  const used = usedDefinitions(root);
  for (const table of TABLES) {
    const definitions = root[table];
    if (!isObject(definitions)) continue;
    const kept = Object.entries(definitions).filter(([name]) => used.has(`${table}/${name}`));
    if (kept.length > 0) root[table] = Object.fromEntries(kept);
    else delete root[table];
  }
  return root;
}

export function hasAny(schema: JsonObject, keywords: readonly string[]): boolean {
  return keywords.some((keyword) => schema[keyword] !== undefined);
}

export function mapValues(object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** The schemas directly inside one, apart from its definitions. */
export function partsOf(schema: JsonObject): JsonObject[] {
  const { properties, items, additionalProperties, anyOf, oneOf, allOf } = schema;
  const named = isObject(properties) ? Object.values(properties) : [];
  return [named, items, additionalProperties, anyOf, oneOf, allOf].flat().filter(isObject);
}

/** The decoded JSON Pointer of a `$ref` into the same schema. */
export function localPointer(ref: unknown): string | undefined {
  if (typeof ref !== "string" || !/^#($|\/|%2f)/i.test(ref)) return undefined;
  try {
    return decodeURIComponent(ref.slice(1));
  } catch {
    return undefined;
  }
}

/** The table and the name of the definition that a `$ref` leads to, or into. */
export function definitionAt(ref: unknown): [string, string] | undefined {
  // Here, unlike when the type is written, a `%` that starts no escape stands for itself.
  const pointer = typeof ref === "string" ? localPointer(ref.replace(/%(?![\da-f]{2})/gi, "%25")) : undefined;
  if (pointer === undefined || /~(?![01])/.test(pointer)) return undefined;
  const [table = "", name] = keysOfPointer(pointer);
  return TABLES.includes(table) && name !== undefined ? [table, name] : undefined;
}

function typedValue(value: unknown): unknown {
  if (typeof value === "boolean") return { type: "string" };
  if (Array.isArray(value)) return value.map(typedValue);
  return isObject(value) ? typed(value) : value;
}

function typed(sent: JsonObject): JsonObject {
  const { const: only, ...schema } = sent;
  if (only !== undefined) schema.enum = [only];
  if (isObject(schema.properties)) schema.properties = mapValues(schema.properties, typedValue);
  if (isObject(schema.additionalProperties)) schema.additionalProperties = typed(schema.additionalProperties);
  for (const keyword of ["items", "prefixItems", ...COMPOSITIONS]) {
    if (schema[keyword] !== undefined) schema[keyword] = typedValue(schema[keyword]);
  }
  for (const table of TABLES) {
    if (isObject(schema[table])) schema[table] = mapValues(schema[table], typedValue);
    else if (schema[table] !== undefined) delete schema[table];
  }

  const types = [schema.type].flat().filter((type) => TYPES.has(type));
  if (types.length === 0) {
    if (hasAny(schema, ["$ref", ...COMPOSITIONS])) return schema;
    const guess = GUESSES.find(([, keywords]) => hasAny(schema, keywords));
    if (!guess) return {};
    types.push(guess[0]);
  }
  schema.type = types.length === 1 ? types[0] : types;
  if (types.includes("object") && schema.properties === undefined) schema.properties = {};
  if (types.includes("array") && schema.items === undefined) schema.items = { type: "string" };
  return schema;
}

/** Whether Codex knows every type that a `type` names. */
export function isKnownType(type: unknown): boolean {
  return [type].flat().every((name) => TYPES.has(name));
}

/** Each as `table/name`. Inside a definition a `$ref` counts wherever it stands, even in a default. */
function usedDefinitions(root: JsonObject): Set<string> {
  const used = new Set<string>();
  if (!hasAny(root, TABLES)) return used;
  const pending: unknown[] = [];
  const follow = ({ $ref }: JsonObject): void => {
    const found = definitionAt($ref);
    if (!found || used.has(found.join("/"))) return;
    used.add(found.join("/"));
    const definitions = root[found[0]];
    if (isObject(definitions)) pending.push(own(definitions, found[1]));
  };
  const visit = (schema: JsonObject): void => {
    follow(schema);
    partsOf(schema).forEach(visit);
  };
  visit(root);
  while (pending.length > 0) {
    const value = pending.pop();
    if (isObject(value)) follow(value);
    if (isObject(value) || Array.isArray(value)) for (const inner of Object.values(value)) pending.push(inner);
  }
  return used;
}
