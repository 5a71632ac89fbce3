import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFixed } from "../../../src/lint/fix/write-fixed.ts";
import { loadConfig } from "../../../src/mock/load.ts";
import { loadListedServers } from "../../../src/rig/listed-servers.ts";
import { stringifyJson } from "../../../src/system/exact-number.ts";
import { parseJson } from "../../../src/system/json.ts";
import { listedTools } from "../../../src/toolset/listed-server.ts";
import { scratch, scratchFile } from "../../support/scratch.ts";
import { object } from "../../toolset/repair/examples.ts";

const era = (...pages) => ({ protocol: "2025-11-25", opening: {}, pages: pages.map((tools) => ({ tools })) });
const server = (key, ...pages) => ({ key, handshake: era(...pages) });
const tool = (name, n = true) => ({ name, inputSchema: object({ n }) });
const fresh = (name = "out.json") => join(scratch(), name);
const readBack = async (config) =>
  listedTools((await loadListedServers({ config }))[0], true).map((one) => one.definition);

test.each(["out.json", "out.yaml"])("%s reads back with exact numbers and unknown fields, twice over", async (name) => {
  const json = (n) =>
    `{"name":"a","x-own":[1e400],"inputSchema":{"type":"object","properties":{"__proto__":${n},"id":{"maximum":9223372036854775807}}}}`;
  const out = fresh(name);
  writeFixed([server("s", [parseJson(json("true"))])], out);
  expect(stringifyJson(await readBack(out))).toBe(`[${json("{}")}]`);
  expect(readFileSync(out, "utf8")).toStartWith(name.endsWith("yaml") ? "tools:" : "{");
  expect(writeFixed(await loadListedServers({ config: out }), out).json.repaired).toEqual([]);
});

test("a flaw with no repair, or a field named like a mock's, is still served as it is", async () => {
  const tools = [
    { ...tool("a", {}), description: 5 },
    { ...tool("b", {}), response: "x" },
    { name: "c", inputSchema: { type: "array", items: {} } },
  ];
  const out = fresh();
  writeFixed([server("s", tools)], out);
  expect((await loadConfig(out)).tools.map(({ listed }) => listed.definition)).toEqual(tools);
  expect(await readBack(out)).toEqual(tools);
});

test("several servers' tools get their reported names in the file, and keep their own names and pages otherwise", async () => {
  const out = fresh();
  const servers = [
    { ...server("x y", [tool("a")], [tool("b")]), prefix: "x_y" },
    { ...server("z", [tool("a", {})]), prefix: "z" },
  ];
  const fixed = writeFixed(servers, out);
  expect((await readBack(out)).map(({ name }) => name)).toEqual(["x_y___a", "x_y___b", "z___a"]);
  expect(fixed.servers[0].handshake).toEqual(era([tool("a", {})], [tool("b", {})]));
  expect(fixed.json.repaired.map((one) => one.tool)).toEqual(["x_y___a", "x_y___b"]);
  writeFixed(servers.slice(1), out);
  expect(await readBack(out)).toEqual([tool("a", {})]);
});

test("the file has the tools of both eras", async () => {
  const out = fresh();
  const { servers } = writeFixed([{ ...server("s", [tool("a")]), modern: era([tool("a", false), tool("b")]) }], out);
  expect(await readBack(out)).toEqual([tool("a", {}), tool("b", {})]);
  expect(servers[0].modern).toEqual(era([tool("a", { not: {} }), tool("b", {})]));
});

test("the diff shows the change, and nothing that a terminal would obey", () => {
  const { text, json } = writeFixed(
    [server("s", [{ name: "a\x1b[2J", inputSchema: object({ "\u202e\x9b": true }) }])],
    fresh(),
  );
  expect(text).toContain('-      "\\u202e\\u009b": true\n+      "\\u202e\\u009b": {}');
  expect(text).toStartWith("a\\u001b[2J: boolean-schema\n@@ ");
  expect(json.repaired[0].diff).toContain('+      "\u202e\x9b": {}');
});

test("a long removal is cut short in the text, and whole in the JSON", () => {
  const $defs = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`d${at}`, {}]));
  const { text, json } = writeFixed([server("s", [{ name: "a", inputSchema: { $defs, ...object({}) } }])], fresh());
  expect(text).toContain("- … and 1,990 more lines");
  expect(json.repaired[0].diff).toContain('-      "d1999": {}');
});

test("what a config cannot hold is left out by name, and the rest is written", async () => {
  let deep = {};
  for (let level = 0; level < 10_000; level++) deep = { items: deep };
  const out = fresh();
  const { json, text } = writeFixed(
    [server("s", [tool("a"), tool("a"), 7, tool("deep", deep)]), { key: "down", failure: "It exited." }],
    out,
  );
  expect(json.left_out.map((one) => one.tool)).toEqual(["s___a", "s___(tool 3 of page 1)", "s___deep", null]);
  expect(text).toContain("Left out down: it could not be listed.");
  expect(await readBack(out)).toEqual([tool("s___a", {})]);
});

test("an earlier file stays when no server could be listed", () => {
  const out = scratchFile("out.json", { tools: [tool("a")] });
  expect(writeFixed([{ key: "down", failure: "It exited." }], out).json.out).toBeNull();
  expect(JSON.parse(readFileSync(out, "utf8")).tools).toHaveLength(1);
});

test.each([
  ["servers.json", '{"mcpServers":{}}'],
  ["mock.json", '{"tools":[{"name":"a","response":"hi"}]}'],
  ["mock.yaml", "# Ours\ntools: []\n"],
  ["server.py", "import mcp\n"],
])("%s is not overwritten", (name, content) => {
  const out = scratchFile(name, content);
  expect(() => writeFixed([server("s", [tool("a")])], out)).toThrow("holds more than tool definitions");
  expect(readFileSync(out, "utf8")).toBe(content);
});
