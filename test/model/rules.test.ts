import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { checkRequest, refusalFor, VENDORS } from "../../src/model/rules/check.ts";
import { parseJson } from "../../src/system/json.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

const object = (properties = {}, rest = {}) => ({ type: "object", properties, ...rest });
const closed = (properties, rest) =>
  object(properties, { required: Object.keys(properties), additionalProperties: false, ...rest });
const tool = (schema = object(), rest = {}) => ({ name: "t", schema, ...rest });
const named = (name) => tool(object(), { name });
const taking = (x, rest) => tool(object({ x }, rest));
const strict = (schema) => tool(schema, { strict: true });
const openApi = (x) => tool(undefined, { schema: undefined, parameters: object({ x }) });
const many = (length) => Array.from({ length }, (_, at) => named(`t${at}`));
const nested = (depth, wrap, leaf = {}) => Array.from({ length: depth }).reduce(wrap, leaf);

const DECLARE = {
  anthropic: (tools) => tools.map(({ schema, ...rest }) => ({ ...rest, input_schema: schema })),
  responses: (tools) => tools.map(({ schema, ...rest }) => ({ type: "function", ...rest, parameters: schema })),
  chat: (tools) =>
    tools.map(({ schema, ...rest }) => ({ type: "function", function: { ...rest, parameters: schema } })),
  gemini: (tools) => [
    { functionDeclarations: tools.map(({ schema, ...rest }) => ({ ...rest, parametersJsonSchema: schema })) },
  ],
};
const APIS = Object.keys(DECLARE);
const check = (api, ...tools) => checkRequest({ api, body: { tools: DECLARE[api](tools.flat()) } });
const LOOP = { $defs: { N: object({ next: { $ref: "#/$defs/N" } }, { required: ["next"] }) } };

/** The API, the rule, how sure it is, tools that break only that rule, and a part of the answer. */
const BROKEN = [
  ["anthropic", "name-length", "sure", named("a".repeat(129)), "tools.0.custom.name: String should have at most 128"],
  ["anthropic", "name-characters", "sure", named("a.b"), "should match pattern '^[a-zA-Z0-9_-]{1,128}$'"],
  ["anthropic", "duplicate-name", "sure", [tool(), tool()], "tools: Tool names must be unique."],
  ["anthropic", "root-type", "sure", tool({}), "input_schema.type: Field required"],
  ["anthropic", "root-keyword", "sure", tool(object({}, { allOf: [{}] })), "at the top level"],
  ["anthropic", "property-name", "sure", tool(object({ $top: {} })), "Property keys should match"],
  ["anthropic", "invalid-schema", "sure", taking({ items: [{}] }), "draft 2020-12"],
  ["anthropic", "invalid-schema", "sure", taking({ exclusiveMinimum: true }), "draft 2020-12"],
  ["anthropic", "invalid-schema", "sure", taking({ type: "int" }), "draft 2020-12"],
  ["anthropic", "strict-open-object", "sure", strict(object()), "allows other properties"],
  ["anthropic", "strict-keyword", "sure", strict(closed({ x: { minItems: 2 } })), "properties.x.minItems is over 1"],
  ["anthropic", "strict-keyword", "sure", strict(closed({ x: { $ref: "#" } })), "is recursive"],
  ["chat", "tool-count", "sure", many(129), "but got an array with length 129 instead."],
  ["chat", "name-length", "sure", named("a".repeat(65)), "Invalid 'tools[0].function.name': string too long."],
  ["responses", "name-length", "likely", named("a".repeat(129)), "Invalid 'tools[0].name': string too long."],
  ["chat", "root-keyword", "sure", tool(object({}, { anyOf: [{}] })), "at the top level."],
  ["responses", "root-keyword", "likely", tool(object({}, { not: {} })), "at the top level."],
  ...["chat", "responses"].flatMap((api) => [
    [api, "name-characters", "sure", named("a.b"), "string does not match pattern."],
    [api, "root-type", "sure", tool({ properties: {} }), "got 'type: null'."],
    [
      api,
      "array-items",
      "sure",
      taking({ type: "array" }),
      "'t': In context=('properties', 'x'), array schema missing",
    ],
    [api, "root-properties", "likely", tool({ type: "object" }), "In context=(), object schema missing properties."],
    [api, "pattern-lookaround", "likely", taking({ pattern: "^(?!\\.)" }), "lookaround is not supported"],
    [api, "invalid-schema", "likely", taking({ required: true }), "True is not of type 'array'."],
    [api, "strict-open-object", "sure", strict(object()), "is required to be supplied and to be false."],
    [api, "strict-optional", "sure", strict(closed({ x: {} }, { required: [] })), "Missing 'x'."],
    [api, "strict-format", "likely", strict(closed({ x: { format: "uri" } })), "'uri' is not a valid format."],
    [api, "strict-keyword", "sure", strict(closed({ x: { not: {} } })), "properties.x.not is not allowed"],
    [api, "strict-size", "sure", strict(nested(11, (x) => closed({ x }))), "11 levels"],
  ]),
  ["gemini", "tool-count", "sure", many(513), "At most 512 function declarations"],
  ["gemini", "name-length", "sure", named("a".repeat(129)), "Invalid function name."],
  ["gemini", "name-characters", "sure", named("1a"), "function_declarations[0].name"],
  ["gemini", "duplicate-name", "sure", [tool(), tool()], "Duplicate function declaration found: t"],
  ["gemini", "unresolved-ref", "likely", taking({ $ref: "#/$defs/No" }), "undefined schema at properties.x"],
  ["gemini", "ref-loop", "likely", taking({ $ref: "#/$defs/N" }, LOOP), "invalid argument"],
  ["gemini", "ref-siblings", "likely", taking({ $ref: "#/$defs/A", title: "" }, { $defs: { A: {} } }), "$ref 'A' was"],
  ["gemini", "openapi-keyword", "sure", openApi({ const: 1 }), 'Unknown name "const"'],
  ["gemini", "array-items", "sure", openApi({ type: "ARRAY" }), "parameters.properties[x].items: missing field."],
  ["gemini", "openapi-enum", "likely", openApi({ type: "integer", enum: [1] }), "only allowed for STRING type"],
];

test.each(BROKEN)("%s has the rule %s, which is %s (%#)", (api, id, certainty, tools, text) => {
  const breaches = check(api, tools);
  expect(breaches.map(({ rule }) => [rule.id, rule.certainty])).toEqual([[`api-${id}`, certainty]]);
  expect(refusalFor(breaches[0]).message).toContain(text);
});

test("every rule has a case above, and a source", () => {
  const tested = new Set(BROKEN.map(([api, id]) => `${api} api-${id}`));
  const rules = APIS.flatMap((api) => VENDORS[api].rules.map((rule) => ({ api, ...rule })));
  expect(rules.filter(({ api, id }) => !tested.has(`${api} ${id}`))).toEqual([]);
  expect(rules.filter(({ source }) => !URL.canParse(source))).toEqual([]);
});

test.each([
  ["anthropic", [named("a".repeat(128)), ...many(600)]],
  ["anthropic", taking(object({ "filter[id]": true }, { oneOf: [{ $ref: "#/nowhere" }] }))],
  ["anthropic", taking(parseJson('{"maximum": 18446744073709551615, "maxLength": 18446744073709551615}'))],
  ["anthropic", tool(object({ type: {}, required: {}, items: { default: { type: 1 } } }))],
  ["chat", [named("a".repeat(64)), ...many(127)]],
  ["chat", taking({ type: "array", items: {}, pattern: "\\(?=[(?!](?<year>a)", format: "uri" })],
  ["chat", [tool({}), { name: "bare" }, tool(object({ x: {} }), { strict: false })]],
  ["responses", [named("a".repeat(128)), ...many(600)]],
  ["responses", strict(nested(10, (x) => closed({ x })))],
  ["gemini", [named("_a.b:c-d"), ...many(511)]],
  ["gemini", taking({ type: "array", const: [] }, { anyOf: [{}] })],
  ["gemini", taking({ $ref: "#", description: "An optional loop." })],
  ["gemini", taking({ type: "array", items: { $ref: "#" } }, { required: ["x"] })],
  ["gemini", taking({ $ref: "#/$defs/a~1b%20c" }, { $defs: { "a/b c": {} } })],
])("%s takes what is within its rules (%#)", (api, tools) => {
  expect(check(api, tools)).toEqual([]);
});

test("deferred and searched tools are checked where they lie, and the vendor's own tools are not", () => {
  const bad = { type: "function", name: "a.b" };
  const responses = {
    tools: [{ type: "web_search" }, { type: "custom", name: "a.b" }, { type: "namespace", name: "n", tools: [bad] }],
    input: [{ role: "user" }, { type: "tool_search_output", tools: [bad] }],
  };
  const anthropic = {
    tools: [
      { type: "bash_20250124", name: "a.b" },
      { name: "a.b", defer_loading: true },
    ],
  };
  const places = (api, body) => checkRequest({ api, body }).map(({ tool }) => `${tool.place} ${tool.via}`);
  expect(places("responses", responses)).toEqual(["tools[2].tools[0] prompt", "input[1].tools[0] search"]);
  expect(places("anthropic", anthropic)).toEqual(["tools.1.custom search"]);
});

test.each(APIS)("%s judges a schema 10,000 levels deep, and one that shares its parts 2^60 ways", (api) => {
  const faulty = (x) => object({ x }, { required: 1, $ref: "#/no" });
  const shared = (x) => object({ x, y: x });
  const breaches = check(api, strict(nested(10_000, faulty)), { ...tool(nested(60, shared)), name: "shared" });
  expect(breaches.length).toBeWithin(50, 300);
  expect(breaches.filter(({ tool }) => tool.name === "shared")).toEqual([]);
});

test(
  "no value of any keyword makes a rule throw",
  () => {
    const keyword = fc.constantFrom(
      ...["type", "properties", "items", "required", "$ref", "$defs", "anyOf", "enum", "pattern", "minItems"],
      ...["$id", "$anchor", "dependencies", "toString", "valueOf", "__proto__"],
    );
    const { schema } = fc.letrec((tie) => ({
      schema: fc.dictionary(keyword, tie("value"), { maxKeys: 5 }),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, true, 2, "#", "#/%", "#/properties", "array", "object"),
        tie("schema"),
        fc.array(tie("value"), { maxLength: 3 }),
      ),
    }));
    return fuzz(
      fc.property(fc.constantFrom(...APIS), schema, (api, given) => {
        const breaches = check(api, strict(given), { name: "old", parameters: given });
        expect(breaches.filter(({ problem }) => !problem)).toEqual([]);
      }),
      1000,
    );
  },
  FUZZ_TIMEOUT,
);
