/** The keywords that Ajv 8 can fail to compile, in the order in which it compiles them. */
import { isObject, type JsonObject } from "../../system/json.ts";

export type Dialect = "draft-07" | "2020-12";
export type Kind = "string" | "number" | "boolean" | "array" | "object";

type Inner = (value: unknown, schema: JsonObject) => [keys: string[], schema: unknown][];

interface Keyword {
  /** The JSON types that its value may have. */
  kinds: readonly Kind[];
  /** The schemas in its value that get compiled. */
  inner?: Inner;
}

const one: Inner = (value) => [[[], value]];
const each: Inner = (value) => Object.entries(Object(value)).map(([key, inner]) => [[key], inner]);
const of = (...kinds: Kind[]): Keyword => ({ kinds });
const schemaIf = (isUsed: (schema: JsonObject) => boolean): Keyword => ({
  kinds: ["object", "boolean"],
  inner: (value, schema) => (isUsed(schema) ? one(value, schema) : []),
});

const SCHEMA = schemaIf(() => true);
const LIST: Keyword = { kinds: ["array"], inner: each };
const MAP: Keyword = { kinds: ["object"], inner: each };

/** Whether a schema has no keyword that validates, so that Ajv writes no code for it. */
function acceptsAll(schema: unknown): boolean {
  if (!isObject(schema)) return schema !== false && schema !== null;
  return !Object.keys(schema).some((key) => KEYWORDS["draft-07"].has(key) || key === "const" || key === "$comment");
}

const hasBranch = (schema: JsonObject): boolean => !acceptsAll(schema.then) || !acceptsAll(schema.else);

function keywordsOf(dialect: Dialect): Map<string, Keyword> {
  const isOld = dialect === "draft-07";
  const anyOf: Inner = (value, schema) => {
    const branches = each(value, schema);
    // It looks for a branch that accepts everything, and throws on a null that it meets first.
    const decisive = isOld && branches.find(([, branch]) => branch === null || acceptsAll(branch));
    return decisive ? [decisive] : branches;
  };
  const items: Inner = (value, schema) => (Array.isArray(value) ? each : one)(value, schema);
  const rows: [names: string, Keyword, only?: Dialect][] = [
    ["id", of()],
    ["$ref", of("string")],
    ["type", of("string", "array")],
    ["nullable", of("boolean")],
    ["enum", of("array")],
    ["not", SCHEMA],
    ["anyOf", { ...LIST, inner: anyOf }],
    ["oneOf allOf", LIST],
    ["if", schemaIf(hasBranch)],
    ["then else", schemaIf((schema) => schema.if !== undefined)],
    ["maximum minimum exclusiveMaximum exclusiveMinimum multipleOf maxLength minLength", of("number")],
    ["pattern format", of("string")],
    ["maxItems minItems", of("number")],
    ["additionalItems", schemaIf((schema) => Array.isArray(schema.items)), "draft-07"],
    ["items", { kinds: ["object", "array", "boolean"], inner: items }, "draft-07"],
    ["prefixItems", LIST, "2020-12"],
    ["items", SCHEMA, "2020-12"],
    ["contains", SCHEMA],
    ["uniqueItems", of("boolean")],
    ["maxContains minContains", of("number"), "2020-12"],
    ["unevaluatedItems", SCHEMA, "2020-12"],
    ["maxProperties minProperties", of("number")],
    ["required", of("array")],
    ["propertyNames additionalProperties", SCHEMA],
    ["dependencies properties patternProperties", MAP],
    ["dependentRequired", of("object"), "2020-12"],
    ["dependentSchemas", MAP, "2020-12"],
    ["unevaluatedProperties", SCHEMA, "2020-12"],
  ];
  return new Map(
    rows.flatMap(([names, keyword, only = dialect]) =>
      only === dialect ? names.split(" ").map((name): [string, Keyword] => [name, keyword]) : [],
    ),
  );
}

export const KEYWORDS: Record<Dialect, ReadonlyMap<string, Keyword>> = {
  "draft-07": keywordsOf("draft-07"),
  "2020-12": keywordsOf("2020-12"),
};
