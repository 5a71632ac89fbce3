/** The expected values were seen in runs of Claude Code 2.1.358. */
import { expect, test } from "bun:test";
import { claudeCodeRules as rules } from "../../../src/clients/rules/claude-code/rules.ts";
import { NUMBER, object, outcomes, paged, STRING, serverOf, shownBy, TASK, tool } from "./listed.ts";

const A = { properties: { a: STRING }, required: ["a"] };
const B = { properties: { b: STRING, a: NUMBER }, required: ["b"] };
const DRAFT_7 = { $schema: "http://json-schema.org/draft-07/schema#" };
const open = (properties: Record<string, unknown>, required: string[], rest = {}) =>
  object(properties, { required, additionalProperties: true, ...rest });

test("nulls are forgiven, and another flaw loses only its own tool", () => {
  const nulls = { title: null, annotations: { readOnlyHint: null }, inputSchema: { type: "object", required: null } };
  const tools = [tool("a", nulls), tool("b", { inputSchema: {} }), tool("c", { inputSchema: object({ n: true }) })];
  expect(outcomes(rules, serverOf(tools))).toEqual(["mcp__s__a", "root-type /inputSchema/type", "mcp__s__c"]);
  expect(shownBy(rules, nulls)).toEqual({
    name: "mcp__s__t",
    description: "d",
    schema: { type: "object" },
    via: "search",
  });
});

test("a page with no valid tool loses the server", () => {
  const server = paged([{ tools: [tool("a")] }, { tools: [tool("b", { inputSchema: {} })] }]);
  expect(outcomes(rules, server)).toEqual(["listing-refused", "root-type /inputSchema/type"]);
});

test.each([
  ["handshake", 64, 20],
  ["modern", 64, 64],
  ["modern", 65, 0],
] as const)("in the %s era, of %d pages it keeps %d", (era, length, kept) => {
  const pages = Array.from({ length }, (_, at) => ({ tools: [tool(`t${at}`)] }));
  expect(rules.treat([paged(pages, { era })]).filter(({ shown }) => shown)).toHaveLength(kept);
});

test("a negative ttlMs loses a 2026-07-28 listing", () => {
  expect(outcomes(rules, paged([{ tools: [tool("a")], ttlMs: -1 }], { era: "modern" }))).toEqual(["wrong-type"]);
});

test.each([
  [object({ "a b": STRING }, DRAFT_7), "parameter-name /inputSchema/properties/a b"],
  [object({ o: object({ "a b": STRING }) }), "mcp__s__t"],
  [object({ a: { items: [STRING] } }), "invalid-schema /inputSchema/properties/a/items"],
  [object({ a: { items: [STRING] } }, DRAFT_7), "mcp__s__t"],
  [object({ a: { $ref: "#/nope", pattern: "(?P<x>" } }), "mcp__s__t"],
  [object({}, { anyOf: {} }), "wrong-type /inputSchema/anyOf"],
  [object({}, { anyOf: [object({ a: { type: "str" } })] }), "invalid-schema /inputSchema/anyOf/0/properties/a/type"],
  [object({}, { anyOf: [{ ...A, minProperties: "x" }] }), "mcp__s__t"],
])("the schema %j gives %p", (inputSchema, outcome) => {
  expect(outcomes(rules, serverOf([tool("t", { inputSchema })]))).toEqual([outcome]);
});

test.each([
  [
    { anyOf: [B, A] },
    "Provide parameters for at least one of: (b) or (a)",
    open({ b: STRING, a: { anyOf: [STRING, NUMBER] } }, []),
  ],
  [
    { allOf: [A, B] },
    "all listed parameters apply together (flattened from a JSON Schema allOf)",
    open({ a: STRING, b: STRING }, ["a", "b"]),
  ],
  [
    { oneOf: [{ $ref: "#/$defs/A" }], $defs: { A }, minProperties: 1, properties: { "a b": STRING, q: false } },
    "Provide parameters for exactly one of: (a)",
    open({ a: STRING }, ["a"], { $defs: { A } }),
  ],
  [
    { anyOf: [{ anyOf: [A, B] }] },
    "Provide parameters for at least one of the documented parameter groups (flattened from a JSON Schema anyOf)",
    open({}, []),
  ],
])("the root %j is flattened", (root, constraint, schema) => {
  const shown = shownBy(rules, { inputSchema: { type: "object", ...root } });
  expect([shown?.description, shown?.schema]).toEqual([`Input constraint: ${constraint}.\n\nd`, schema]);
});

test("text and keys are normalised, so that a call can miss its tool", () => {
  const shown = shownBy(rules, {
    description: "a…™，\u200be\u200b\u0301",
    inputSchema: object({ ａ: { enum: ["，"] } }),
  });
  expect([shown?.description, shown?.schema]).toEqual(["a...TM,é", object({ a: { enum: [","] } })]);
  expect(outcomes(rules, serverOf([tool("cｗ")]))).toEqual(["mcp__s__cw name-normalised /name"]);
});

test("a description is cut between characters, and sooner for a tool that is always loaded", () => {
  const description = `${"x".repeat(16_383)}😀y`;
  expect(shownBy(rules, { description })?.description).toBe(`${"x".repeat(16_383)}… [truncated]`);
  expect(shownBy(rules, { description, _meta: { "anthropic/alwaysLoad": true } })).toMatchObject({
    description: `${"x".repeat(4096)}… [truncated]`,
    via: "prompt",
  });
});

test("a name may have 128 characters, and the earlier of two alike is kept", () => {
  const tools = [tool("n".repeat(120)), tool("m".repeat(121)), tool("c.x"), tool("c_x")];
  expect(outcomes(rules, serverOf(tools))).toEqual([
    `mcp__s__${"n".repeat(120)}`,
    "name-too-long /name",
    "mcp__s__c_x",
    "name-collision /name",
  ]);
});

test("a tool for apps is hidden but holds its name, and an unreadable visibility hides too", () => {
  const seenBy = (name: string, visibility: unknown) => tool(name, { _meta: { ui: { visibility } } });
  const tools = [seenBy("a", ["app"]), tool("a"), seenBy("b", "model"), seenBy("c", null)];
  expect(outcomes(rules, serverOf(tools))).toEqual([
    "",
    "name-collision /name",
    "wrong-type /_meta/ui/visibility",
    "mcp__s__c",
  ]);
});

test("an output schema that does not compile stops calls in 2026-07-28 only, and a task stops none", () => {
  const tools = [
    tool("a", { outputSchema: object({ a: { items: [STRING] } }, DRAFT_7) }),
    tool("b", { outputSchema: { $schema: "foo" } }),
    tool("c", TASK),
  ];
  expect(outcomes(rules, serverOf(tools))).toEqual(["mcp__s__a", "mcp__s__b", "mcp__s__c"]);
  expect(outcomes(rules, serverOf(tools, { era: "modern" }))).toEqual([
    "mcp__s__a output-schema /outputSchema/properties/a/items",
    "mcp__s__b output-schema /outputSchema/$schema",
    "mcp__s__c",
  ]);
});
