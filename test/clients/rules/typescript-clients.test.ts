import { describe, expect, test } from "bun:test";
import { claudeCodeRules } from "../../../src/clients/rules/claude-code/rules.ts";
import { geminiRules } from "../../../src/clients/rules/gemini.ts";
import { opencodeRules } from "../../../src/clients/rules/opencode.ts";
import { type JsonObject, parseJson } from "../../../src/system/json.ts";
import { object, outcomes, STRING, serverOf, shownBy, tool } from "./listed.ts";

describe.each([
  ["Claude Code", claudeCodeRules],
  ["Gemini CLI", geminiRules],
  ["opencode", opencodeRules],
])("%s", (_, rules) => {
  test("never lists a server with no tools capability", () => {
    expect(outcomes(rules, serverOf([tool("a")], { capabilities: {} }))).toEqual(["no-tools-capability"]);
  });

  test("does not connect to a server with a null capability", () => {
    const [treatment] = rules.treat([serverOf([tool("a")], { capabilities: { tools: {}, logging: null } })]);
    expect(treatment?.shown).toBeUndefined();
    expect(treatment?.differences[0]?.message).toBe("in the server's first answer, capabilities.logging is null");
  });

  test("gets the tools of a 2026-07-28 server only if it speaks that", () => {
    const [treatment] = rules.treat([serverOf([tool("a")], { era: "modern" })]);
    expect(treatment?.differences.map(({ rule }) => rule)).toEqual(rules.speaksModern ? [] : ["no-common-protocol"]);
  });

  test("loses a server's tools without harm to the next server", () => {
    const servers = [{ key: "down", failure: "It exited." }, serverOf([null]), serverOf([tool("a")], { key: "good" })];
    expect(rules.treat(servers).map(({ shown }) => Boolean(shown))).toEqual([false, true]);
  });

  test("rounds a long number, and leaves out a parameter named __proto__", () => {
    const text = '{"type": "object", "properties": {"__proto__": {}, "a": {"maximum": 9223372036854775807}}}';
    const properties = shownBy(rules, { inputSchema: parseJson(text) })?.schema?.properties as JsonObject;
    expect(properties.a).toEqual({ maximum: 2 ** 63 });
    expect(Object.keys(properties)).not.toContain("__proto__");
  });

  test("has its rules applied to 10,000 levels of schema", () => {
    let deep: JsonObject = STRING;
    for (let level = 0; level < 10_000; level++) deep = object({ a: deep });
    const tools = [tool("a", { inputSchema: { ...deep, anyOf: [deep], allOf: [deep] }, outputSchema: deep })];
    const server = { ...serverOf(tools), ...serverOf(tools, { era: "modern" }) };
    expect(outcomes(rules, server)).toEqual([expect.stringMatching(/s_+a$/)]);
  });
});
