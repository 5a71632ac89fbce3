/** Anthropic's API refuses `anyOf`, `oneOf` and `allOf` at the root of a schema, so Claude Code merges their branches. */
import { isObject, type JsonObject, own } from "../../../system/json.ts";

export const COMBINATORS = ["anyOf", "oneOf", "allOf"] as const;

/** The parameter names that Anthropic's API takes. */
export const PARAMETER_NAME = /^[\w.-]{1,64}$/;

/** All that is left of the root's other keywords. */
const KEPT = ["$defs", "definitions", "$schema", "additionalProperties", "description", "title"];

export interface Flattened {
  schema: JsonObject;
  /** The sentence that it puts before the description. */
  note: string;
}

/** One object in place of a root with combinators, each of which must be a list. Nothing if it has none. */
export function flatten(root: JsonObject): Flattened | undefined {
  if (COMBINATORS.every((keyword) => root[keyword] === undefined)) return undefined;
  const [anyOf, oneOf, allOf] = [branchesOf(root, "anyOf"), branchesOf(root, "oneOf"), branchesOf(root, "allOf")];
  const properties = new Map(parametersOf(root));
  for (const [name, schema] of [...alternatives([...anyOf, ...oneOf]), ...allOf.flatMap(parametersOf)]) {
    if (!properties.has(name)) properties.set(name, schema);
  }
  const required = [...[root, ...allOf].flatMap(requiredBy), ...requiredByAll(anyOf), ...requiredByAll(oneOf)];
  const schema = {
    type: "object",
    properties: Object.fromEntries(properties),
    required: [...new Set(required)].filter((name) => properties.has(name)),
    ...Object.fromEntries(KEPT.filter((key) => key in root).map((key) => [key, root[key]])),
    additionalProperties: root.additionalProperties ?? true,
  };
  const constraint = root.oneOf
    ? choice("exactly one", "oneOf", oneOf)
    : root.anyOf
      ? choice("at least one", "anyOf", anyOf)
      : "all listed parameters apply together (flattened from a JSON Schema allOf)";
  return { schema, note: `Input constraint: ${constraint}.` };
}

/** It follows one `$ref`, straight into the root's definitions, and does not unescape the name. */
function branchesOf(root: JsonObject, keyword: string): JsonObject[] {
  const branches = root[keyword];
  return (Array.isArray(branches) ? branches : []).map((branch: unknown) => {
    if (!isObject(branch)) return {};
    const ref = typeof branch.$ref === "string" ? branch.$ref : "";
    const [, holder = "", name = ""] = /^#\/(\$defs|definitions)\/([^/]+)$/.exec(ref) ?? [];
    const definitions = root[holder];
    const target = holder && isObject(definitions) && own(definitions, name);
    return isObject(target) ? target : branch;
  });
}

/** A parameter with a boolean schema, or with a name that the API would refuse, is left out. */
function parametersOf({ properties }: JsonObject): [string, JsonObject][] {
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([name, schema]): [string, JsonObject][] =>
    PARAMETER_NAME.test(name) && isObject(schema) ? [[name, schema]] : [],
  );
}

/** A parameter that the branches spell in several ways becomes an `anyOf` of them, with the strings first. */
function alternatives(branches: JsonObject[]): [string, JsonObject][] {
  const spellings = new Map<string, Map<string, JsonObject>>();
  for (const [name, schema] of [...new Set(branches)].flatMap(parametersOf)) {
    spellings.set(name, (spellings.get(name) ?? new Map()).set(fingerprint(schema), schema));
  }
  const rank = ({ type }: JsonObject): number => (type === "string" ? 0 : 1);
  return [...spellings].map(([name, distinct]) => {
    const anyOf = [...distinct.values()].sort((a, b) => rank(a) - rank(b));
    return [name, anyOf.length === 1 && anyOf[0] ? anyOf[0] : { anyOf }];
  });
}

/** The same for two values only if they are written alike. `JSON.stringify` would overflow the stack on a deep one. */
function fingerprint(root: unknown): string {
  const values = [root];
  const parts: unknown[] = [];
  for (const value of values) {
    const isNested = typeof value === "object" && value !== null;
    parts.push(isNested ? [Array.isArray(value), Object.keys(value)] : value);
    if (isNested) for (const inner of Object.values(value)) values.push(inner);
  }
  return JSON.stringify(parts);
}

function requiredBy({ required }: JsonObject): string[] {
  return Array.isArray(required) ? required.filter((name) => typeof name === "string") : [];
}

function requiredByAll(branches: JsonObject[]): string[] {
  const [first = [], ...others] = [...new Set(branches)].map((branch) => new Set(requiredBy(branch)));
  return [...first].filter((name) => others.every((names) => names.has(name)));
}

function choice(howMany: string, keyword: string, branches: JsonObject[]): string {
  const named = [...new Set(branches)].map(({ required, properties }) =>
    Array.isArray(required) && required.length > 0 && required.every((name) => typeof name === "string")
      ? required
      : Object.keys(isObject(properties) ? properties : {}),
  );
  const groups = new Set(named.filter((names) => names.length > 0).map((names) => `(${names.join(", ")})`));
  return groups.size > 0
    ? `Provide parameters for ${howMany} of: ${[...groups].join(" or ")}`
    : `Provide parameters for ${howMany} of the documented parameter groups (flattened from a JSON Schema ${keyword})`;
}
