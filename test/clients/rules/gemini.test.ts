/** The expected values were seen in runs of Gemini CLI 0.72.0. */
import { expect, test } from "bun:test";
import { geminiRules as rules } from "../../../src/clients/rules/gemini.ts";
import { object, outcomes, paged, STRING, serverOf, shownBy, TASK, tool } from "./listed.ts";

test("one boolean schema loses the server, and the other tools name the culprit", () => {
  const [innocent, culprit] = rules.treat([serverOf([tool("a"), tool("b", { inputSchema: object({ n: true }) })])]);
  expect(innocent?.shown).toBeUndefined();
  expect(innocent?.differences).toMatchObject([
    { culprit: "b", message: "lost with the whole listing, because in b, properties.n is the boolean schema true" },
  ]);
  expect(culprit?.differences).toMatchObject([{ rule: "boolean-schema", path: "/inputSchema/properties/n" }]);
});

test("the second page is never fetched, so its flaws do no harm", () => {
  const server = paged([{ tools: [tool("a")], nextCursor: "1" }, { tools: [tool("b", { title: null })] }]);
  expect(outcomes(rules, server)).toEqual(["mcp_s_a", "first-page-only"]);
});

test("a null cursor loses the page", () => {
  expect(outcomes(rules, paged([{ tools: [tool("a")], nextCursor: null }]))).toEqual(["null-field"]);
});

test("a type of two with null becomes nullable, and wait_for_previous replaces the tool's own", () => {
  const inputSchema = object({ a: { type: ["null", "string"] }, c: { type: ["null"] }, wait_for_previous: STRING });
  expect(shownBy(rules, { inputSchema })?.schema).toEqual(
    object({
      a: { type: "string", nullable: true },
      c: { type: ["null"] },
      wait_for_previous: { type: "boolean", description: expect.stringContaining("Set to true to wait") },
    }),
  );
});

test("long names lose their middle, and the later of two alike is kept", () => {
  const tools = ["a", "b"].map((middle) => tool(`${"l".repeat(70)}${middle}${"l".repeat(40)}`));
  expect(outcomes(rules, serverOf(tools))).toEqual([
    "name-collision /name",
    `mcp_s_${"l".repeat(24)}...${"l".repeat(30)}`,
  ]);
});

test("a tool with no name, or that of a built-in tool that is turned off, is hidden", () => {
  expect(outcomes(rules, serverOf([tool(""), tool("write_file"), tool("read_file")]))).toEqual([
    "empty-name /name",
    "built-in-name /name",
    "mcp_s_read_file",
  ]);
});

test.each([
  ["mcp", false],
  ["mcp_q", false],
  ["mcp-x", true],
  ["a b", false],
  ["k".repeat(25), true],
  ["k".repeat(26), false],
])("under the key %p, a tool with a long name is shown: %p", (key, isShown) => {
  expect(Boolean(rules.treat([serverOf([tool("y".repeat(50))], { key })])[0]?.shown)).toBe(isShown);
});

test("a task, or a root that refers to itself, cannot be called", () => {
  const tools = [
    tool("a", TASK),
    tool("b", { inputSchema: { type: "object", allOf: [{ $ref: "#" }] } }),
    tool("c", { inputSchema: { type: "object", $ref: "#/$defs/a", $defs: { a: { $ref: "#/$defs/a" } } } }),
  ];
  expect(outcomes(rules, serverOf(tools))).toEqual([
    "mcp_s_a task-required /execution/taskSupport",
    "mcp_s_b endless-ref /inputSchema/allOf/0/$ref",
    "mcp_s_c",
  ]);
});
