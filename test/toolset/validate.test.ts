import { expect, test } from "bun:test";
import { parseJson } from "../../src/system/json.ts";
import { schemaIssues } from "../../src/toolset/validate.ts";

const faults = (schema, value) =>
  schemaIssues(schema, value).map(({ path, message }) => `${path.join(".")}: ${message}`);
const field = (schema, value, rest = {}) =>
  faults({ type: "object", properties: { a: schema }, ...rest }, { a: value });

test("every faulty field is named once, however deep", () => {
  const item = {
    type: "object",
    properties: { "a/b é": { enum: ["x"] } },
    required: ["sku"],
    additionalProperties: false,
  };
  const schema = {
    type: "object",
    properties: { n: { type: "integer" }, items: { type: "array", items: item } },
    required: ["id", "constructor"],
  };
  expect(faults(schema, { n: "1", items: [{ "a/b é": "y", more: 1 }] })).toEqual([
    "id: is required but missing",
    "constructor: is required but missing",
    "n: must be integer, not string",
    "items.0.sku: is required but missing",
    'items.0.a/b é: must be one of ["x"]',
    "items.0.more: is not allowed",
  ]);
});

test("alternatives make one fault", () => {
  expect(field({ anyOf: [{ type: "string" }, { type: "null" }] }, 1)).toEqual([
    "a: fits none of its alternatives (must be string, not number; must be null, not number)",
  ]);
});

test.each([
  ["a remote $ref", { $ref: "http://127.0.0.1:1/schema.json" }, 1],
  ["a dangling $ref", { $ref: "#/$defs/none" }, 1],
  ["a $ref to itself", { $ref: "#/properties/a" }, 1],
  ["a pattern of another dialect", { pattern: "(?P<x>a)" }, "b"],
  ["a format", { type: "string", format: "date" }, "tomorrow"],
  ["nulls for keywords", { type: null, enum: null, required: null, properties: { b: null } }, { b: 1 }],
  ["a draft 3 required", { required: true }, {}],
  ["OpenAPI's nullable", { type: "string", nullable: true }, null],
  ["a Python type name", { type: "dict" }, {}],
])("%s passes, and the rest of the schema still holds", (_, schema, value) => {
  expect(field(schema, value, { required: ["other"] })).toEqual(["other: is required but missing"]);
});

test.each([
  ["a draft 4 bound", { minimum: 5, exclusiveMinimum: true }, 6, 5],
  ["a pattern with needless escapes", { pattern: "^a\\_b\\-c$" }, "a_b-c", "ab"],
  ["a very long array", { items: { type: "string" } }, ["a"], Array(300_000).fill(1)],
])("%s is enforced", (_, schema, good, bad) => {
  expect([field(schema, good).length, field(schema, bad).length > 0]).toEqual([0, true]);
});

test("a frozen schema is used as it is", () => {
  expect(faults(Object.freeze({ type: "object", maxProperties: 0 }), { a: 1 })).toHaveLength(1);
});

test.each([
  ['{"enum":[9007199254740993]}', "9007199254740993", []],
  ['{"enum":[9007199254740993]}', "9007199254740992", ["must be one of [9007199254740993]"]],
  ['{"maximum":9223372036854775807}', "9223372036854775807", []],
  [
    '{"maximum":9223372036854775807}',
    "9223372036854775808",
    ["9223372036854775808 is greater than 9223372036854775807"],
  ],
  [
    '{"minimum":-9223372036854775808}',
    "-9223372036854775809",
    ["-9223372036854775809 is less than -9223372036854775808"],
  ],
  ['{"exclusiveMinimum":9007199254740992}', "9007199254740993", []],
  [
    '{"exclusiveMaximum":9007199254740993}',
    "9007199254740993",
    ["9007199254740993 is greater than or equal to 9007199254740993"],
  ],
  ['{"exclusiveMinimum":0}', "1e-400", []],
  ['{"multipleOf":3}', "9007199254740993", []],
  ['{"multipleOf":2}', "9007199254740993", ["9007199254740993 is not a multiple of 2"]],
  ['{"multipleOf":0.1}', "0.10000000000000001", []],
  ['{"multipleOf":7}', "1e999999999", ["1e999999999 is not a multiple of 7"]],
  ['{"uniqueItems":true}', "[9007199254740992,9007199254740993]", []],
  ['{"uniqueItems":true}', "[9007199254740993,9.007199254740993e15]", ["Duplicate items at indexes 0 and 1"]],
  ['{"items":{"multipleOf":2}}', "[9007199254740994000,3]", ["3 is not a multiple of 2"]],
])("a long number is checked and quoted by its digits: %s with %s", (schema, value, messages) => {
  expect(schemaIssues(parseJson(schema), parseJson(value)).map(({ message }) => message)).toEqual(messages);
});

const A = { a: { type: "string" } };

test.each([
  ["unevaluatedProperties", { anyOf: [{ properties: A }, {}], unevaluatedProperties: false }, { a: "x" }, { a: 1 }],
  ["unevaluatedItems", { allOf: [{ prefixItems: [{}] }], unevaluatedItems: false }, [1], [1, 2]],
  ["a draft 7 tuple", { items: [{ type: "string" }], additionalItems: false }, ["a"], ["a", "b"]],
  ["dependencies", { dependencies: { a: ["b"], b: { required: ["c"] } } }, { a: 1, b: 1, c: 1 }, { a: 1, b: 1 }],
  ["an $anchor", { $ref: "#x", $defs: { x: { $anchor: "x", type: "null" } } }, null, 1],
  ["an $id", { $id: "http://a.test/b/c", $ref: "d", $defs: { x: { $id: "/b/d", type: "null" } } }, null, 1],
  ["a pointer into OpenAPI components", { $ref: "#/components/a%20b", components: { "a b": { const: 1 } } }, 1, 2],
  ["a $dynamicRef", { $dynamicAnchor: "n", type: "array", items: { $dynamicRef: "#n" } }, [[]], [[1]]],
  ["a $recursiveRef", { $recursiveAnchor: true, type: "array", items: { $recursiveRef: "#" } }, [[]], [[1]]],
  ["a decimal multiple", { multipleOf: 0.01 }, 19.99, 19.991],
  [
    "a draft 7 $ref, without its siblings,",
    { $schema: "http://json-schema.org/draft-07/schema#", $ref: "#/definitions/a", const: "y", definitions: A },
    "x",
    1,
  ],
])("%s holds", (_, schema, good, bad) => {
  expect([faults(schema, good).length, faults(schema, bad).length > 0]).toEqual([0, true]);
});
