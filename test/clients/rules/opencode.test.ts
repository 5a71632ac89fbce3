/** The expected values were seen in runs of opencode 1.19.5. */
import { expect, test } from "bun:test";
import { opencodeRules as rules } from "../../../src/clients/rules/opencode.ts";
import { object, outcomes, paged, STRING, serverOf, shownBy, TASK, tool } from "./listed.ts";

const dangling = tool("dangling", { outputSchema: object({ a: { $ref: "#/$defs/no" } }) });
const mistyped = tool("mistyped", { outputSchema: object({ a: { type: "x" } }) });

test("every schema gets properties and is closed", () => {
  const inputSchema = { type: "object", additionalProperties: STRING };
  expect(shownBy(rules, { inputSchema })?.schema).toEqual(object({}, { additionalProperties: false }));
});

test("a flaw on a later page loses the earlier ones too", () => {
  const server = paged([{ tools: [tool("a")], nextCursor: "1" }, { tools: [tool("b", { title: null })] }]);
  expect(outcomes(rules, server)).toEqual(["listing-refused", "null-field /title"]);
});

test("an output schema that does not compile loses the server", () => {
  expect(outcomes(rules, serverOf([mistyped, dangling]))).toEqual([
    "output-schema /outputSchema/properties/a/type",
    "listing-refused",
  ]);
});

test("after a dangling reference it ignores output schemas, and forgets which tools are tasks", () => {
  expect(outcomes(rules, serverOf([tool("a", TASK), dangling, tool("c", TASK), mistyped]))).toEqual([
    "s_a task-required /execution/taskSupport",
    "s_dangling",
    "s_c",
    "s_mistyped",
  ]);
});

test("a null output schema makes it ignore them all", () => {
  expect(outcomes(rules, serverOf([mistyped, tool("b", { outputSchema: null })]))).toEqual(["s_mistyped", "s_b"]);
});

test("an empty cursor, or more than 1,000 pages, loses the server", () => {
  const pages = (length: number) => paged(Array.from({ length }, (_, at) => ({ tools: at ? [] : [tool("a")] })));
  expect(outcomes(rules, paged([{ tools: [tool("a")], nextCursor: "" }]))).toEqual(["empty-cursor"]);
  expect(outcomes(rules, pages(1000), pages(1001))).toEqual(["s_a", "page-cap"]);
});

test("names collide across servers, and the later tool is kept", () => {
  const servers = [serverOf([tool("y_z")], { key: "x" }), serverOf([tool("z")], { key: "x_y" })];
  expect(outcomes(rules, ...servers)).toEqual(["name-collision /name", "x_y_z"]);
});
