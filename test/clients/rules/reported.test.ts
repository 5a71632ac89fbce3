import { describe, expect, test } from "bun:test";
import { cursorRules } from "../../../src/clients/rules/cursor.ts";
import { desktopRules } from "../../../src/clients/rules/desktop.ts";
import { vscodeRules } from "../../../src/clients/rules/vscode.ts";
import type { JsonObject } from "../../../src/system/json.ts";
import { nested, outcomes, pagedServer, plainServer, plainTool, taking } from "./plain-servers.ts";

const DRAFT_07 = { outputSchema: { $schema: "http://json-schema.org/draft-07/schema#", type: "object" } };

describe.each([
  ["Claude Desktop", desktopRules],
  ["Cursor", cursorRules],
  ["VS Code", vscodeRules],
])("%s", (_title, rules) => {
  test("gives a source for every difference", () => {
    const names = ["a.b", "a_b", "x".repeat(65)].map((name) => plainTool(name));
    const servers = [
      pagedServer("a", [{ tools: names, nextCursor: "1" }, { tools: [plainTool("late")] }]),
      plainServer("b", [{}, plainTool("old", DRAFT_07), taking({ type: "array" }), taking({ type: "text" })]),
      plainServer("c (d)", [plainTool("t")], { capabilities: {} }),
    ];
    const differences = rules.treat(servers).flatMap((treatment) => treatment.differences);
    expect(differences.length).toBeGreaterThan(1);
    expect(differences.filter(({ basis }) => !basis?.startsWith("https://"))).toEqual([]);
  });

  test("hides a tool for apps, and copes with any depth", () => {
    const tools = [plainTool("app", { _meta: { ui: { visibility: ["app"] } } }), taking(nested(10_000))];
    expect(rules.treat([plainServer("s", tools)]).map(({ shown }) => shown?.via)).toEqual([undefined, "prompt"]);
  });
});

test("Claude Desktop loses later pages, and a server to one bad name", () => {
  const paged = pagedServer("a", [{ tools: [plainTool("one")], nextCursor: "1" }, { tools: [plainTool("t.wo")] }]);
  const dotted = plainServer("b", [plainTool("ok"), plainTool("a.b"), plainTool("x".repeat(65))]);
  expect(outcomes(desktopRules, paged, dotted, plainServer("c (d)", [plainTool("t")]))).toEqual([
    "one",
    "first-page-only",
    "listing-refused by a.b",
    "name-characters at /name",
    "name-length at /name",
    "server-key",
  ]);
});

test("Claude Desktop shows a tool whose output schema is draft-07, but cannot call it", () => {
  expect(desktopRules.treat([plainServer("s", [plainTool("t", DRAFT_07)])])).toMatchObject([
    { shown: { name: "t" }, differences: [{ change: "uncallable" }] },
  ]);
});

test("Cursor drops a tool whose name and server's key come to 60 characters", () => {
  const tools = [58, 59].map((length) => plainTool("x".repeat(length)));
  expect(outcomes(cursorRules, plainServer("g", tools))).toEqual(["x".repeat(58), "name-length at /name"]);
});

describe("VS Code", () => {
  const schemaOf = (tool: JsonObject) => vscodeRules.treat([plainServer("s", [tool])])[0]?.shown?.schema;

  test("prefixes a name with the server's own, and cuts it at 64 characters", () => {
    const opening = { serverInfo: { name: "Codebase Memory.io", version: "1" } };
    const long = ["1", "2"].map((ending) => plainTool("x".repeat(46) + ending));
    const servers = [plainServer("a", [plainTool("a/b"), ...long], opening), plainServer("b", [taking({})], opening)];
    expect(outcomes(vscodeRules, ...servers)).toEqual([
      "mcp_codebase_memo_a_b",
      "name-collision at /name",
      `mcp_codebase_memo_${"x".repeat(46)}`,
      "mcp_codebase_mem2_t",
    ]);
  });

  test.each<[JsonObject, string]>([
    [{ type: "string", required: true }, "invalid-schema at /inputSchema/properties/p/required"],
    [{ type: "number", exclusiveMinimum: true }, "invalid-schema at /inputSchema/properties/p/exclusiveMinimum"],
    [{ anyOf: [{ type: "array" }] }, "array-without-items at /inputSchema/properties/p/anyOf/0"],
    [{ type: "array", items: [{ type: "string" }] }, "mcp_s_t"],
    [{ $defs: { a: { type: "array", required: true } } }, "mcp_s_t"],
  ])("a parameter of %j gives %s", (schema, outcome) => {
    expect(outcomes(vscodeRules, plainServer("s", [taking(schema)]))).toEqual([outcome]);
  });

  test("removes a union at the root, and a required name that is no property", () => {
    const tool = taking({}, { required: ["p", "q"], anyOf: [{ required: ["p"] }] });
    const before = structuredClone(tool);
    expect(schemaOf(tool)).toEqual({ type: "object", properties: { p: {} }, required: ["p"] });
    expect(tool).toEqual(before);
  });

  test("empties a schema whose root is no object", () => {
    expect(schemaOf(plainTool("t", { inputSchema: { properties: { p: {} } } }))).toEqual({
      type: "object",
      properties: {},
    });
  });
});
