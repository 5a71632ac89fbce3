import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { repairTool, SCHEMA_REPAIRS } from "../../../src/toolset/repair/repair.ts";
import { DRAFT_4, DRAFT_7, EXAMPLES, object, text } from "./examples.ts";

const repaired = (inputSchema) => repairTool({ name: "t", inputSchema });

test.each(EXAMPLES)("%s repairs %j", (name, sent, wanted) => {
  const { definition, repairs } = repaired(sent);
  expect(definition.inputSchema).toEqual(wanted);
  expect(repairs).toContain(name);
});

test("every repair has an example and a place in the docs", () => {
  const docs = readFileSync(`${import.meta.dir}/../../../docs/lint.md`, "utf8");
  const names = Object.keys(SCHEMA_REPAIRS).sort();
  expect([...new Set(EXAMPLES.map(([name]) => name))].sort()).toEqual(names);
  expect(names.filter((name) => !docs.includes(`\`${name}\``))).toEqual([]);
});

const closed = { additionalProperties: false };
const shared = { $ref: "#/$defs/A" };

test.each([
  ["a root union", object({}, { oneOf: [{ required: ["a"] }, { required: ["b"] }] })],
  ["a root $ref to a union", { type: "object", ...shared, $defs: { A: { anyOf: [object({}), object({ a: text })] } } }],
  ["a root that is no object", { type: "string" }],
  ["a closed part of an allOf", { type: "object", allOf: [object({ a: text }, closed), object({ b: text })] }],
  ["a part with unevaluatedProperties", object({ a: text }, { allOf: [{ unevaluatedProperties: false }] })],
  ["an allOf that a $ref points into", object({ a: { $ref: "#/allOf/0" } }, { allOf: [{ required: ["b"] }] })],
  ["a root $ref that loops", { type: "object", ...shared, $defs: { A: shared } }],
  ["an array under unevaluatedItems", object({ n: { allOf: [{ type: "array" }], unevaluatedItems: false } })],
  ["definitions found by anchor", object({ n: { $ref: "#a" } }, { $defs: { A: { $anchor: "a" } } })],
  ["definitions found by id", object({ n: { $ref: "urn:a" } }, { $defs: { A: { $id: "urn:a" } } })],
  ["definitions found dynamically", object({ n: { $dynamicRef: "#a" } }, { $defs: { A: { $dynamicAnchor: "a" } } })],
  [
    "definitions under a nested $id",
    object({ n: { $id: "urn:n", ...shared, $defs: { A: text } } }, { $defs: { A: {} } }),
  ],
  ["definitions that a broken $ref may mean", object({ n: { $ref: "#/definitions/A" } }, { $defs: { A: text } })],
  ["a keyword that its draft ignores", object({ n: { items: [text], unevaluatedItems: false } }, { $schema: DRAFT_7 })],
  ["a const in draft-04", object({ n: { const: 1, minimum: 1, exclusiveMinimum: true } }, { $schema: DRAFT_4 })],
  [
    "a constraint beside a draft-07 $ref",
    object({ n: { ...shared, maxLength: 1 } }, { $schema: DRAFT_7, $defs: { A: text } }),
  ],
  ["data that looks like a schema", object({ n: { default: { type: "array" }, enum: [object({ a: true })] } })],
  ["data that a $ref points at", object({ n: { const: { type: "array" } }, m: { $ref: "#/properties/n/const" } })],
  ["properties named like keywords", object({ $defs: text, $ref: text, required: text, type: { enum: ["array"] } })],
  [
    "a shared description that would take the schema past Codex's size",
    object({ a: shared, b: shared }, { $defs: { A: { description: "x".repeat(3000) } } }),
  ],
])("%s is left alone", (_, schema) => {
  expect(repaired(schema)).toEqual({ definition: { name: "t", inputSchema: schema }, repairs: [] });
});

test("null fields go, and unknown ones stay", () => {
  const kept = { name: "t", inputSchema: object({}), vendor: null };
  const sent = { ...kept, description: null, outputSchema: null, annotations: { readOnlyHint: null, own: null } };
  expect(repairTool(sent).definition).toEqual({ ...kept, annotations: { own: null } });
});

test("an output schema is called an object only if it allows nothing else", () => {
  const output = (outputSchema) => repairTool({ inputSchema: object({}), outputSchema }).definition.outputSchema;
  expect(output({ anyOf: [object({ n: true })] })).toEqual({ type: "object", anyOf: [object({ n: {} })] });
  expect(output({ properties: {} })).toEqual({ properties: {} });
});

test("__proto__ is a name like any other", () => {
  const sent =
    '{"allOf":[{"properties":{"__proto__":true}},{"$ref":"#/$defs/__proto__"}],"$defs":{"__proto__":{"__proto__":1}}}';
  expect(JSON.stringify(repaired(JSON.parse(sent)).definition.inputSchema)).toBe(
    '{"type":"object","properties":{"__proto__":{}},"__proto__":1}',
  );
});

test("a chain of 20,000 definitions is followed, and references that double are not written out", () => {
  const link = (at) => ({ $ref: `#/$defs/d${at}` });
  const $defs = Object.fromEntries(
    Array.from({ length: 20_000 }, (_, at) => [`d${at}`, { allOf: [link(at + 1), link(at + 1)] }]),
  );
  const { definition, repairs } = repaired({ type: "object", ...link(0), $defs: { ...$defs, d20000: {}, spare: {} } });
  expect(repairs).toEqual(["unused-defs"]);
  expect(Object.keys(definition.inputSchema.$defs)).toHaveLength(20_001);
});
