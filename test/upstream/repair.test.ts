import { expect, test } from "bun:test";
import { repairTool } from "../../src/toolset/repair/repair.ts";
import { rig } from "../support/binary.ts";
import { dataOf, front, namesOf, serversFile, textOf, toolsOf } from "../support/front.ts";
import { rawServer as realServer } from "../support/real-servers.ts";
import { sdkServer } from "../support/server.ts";
import { EXAMPLES, object, text } from "../toolset/repair/examples.ts";

const serverOf = (...tools) => ({ s: realServer("", { TOOLS: JSON.stringify(tools) }) });
const flawed = EXAMPLES.map(([, inputSchema], at) => ({ name: `t${at}`, inputSchema }));

test("--repair lists each definition as lint --fix writes it, and logs each repair", async () => {
  const sound = { name: "sound", inputSchema: object({ n: text }) };
  await using server = await front(serverOf(...flawed, sound), ["--repair"]);
  const fixed = [...flawed, sound].map((tool) => ({ ...repairTool(tool).definition, name: `s___${tool.name}` }));
  expect(await toolsOf(server)).toEqual(fixed);
  expect(server.events("repair")).toMatchObject(
    EXAMPLES.map(([repair], at) => ({ server: "s", name: `t${at}`, reason: expect.stringContaining(repair) })),
  );
});

test("an official client gets the tools that the front otherwise leaves out", async () => {
  const file = serversFile(serverOf(...flawed));
  const counts = [];
  for (const args of [[], ["--repair"]]) {
    await using server = await sdkServer("v2", ["--upstream", file, ...args], {
      env: { MCP_UPSTREAM_WAIT_MS: "50000" },
    });
    counts.push((await server.client.listTools()).tools.length);
  }
  expect(counts[0]).toBeLessThan(flawed.length);
  expect(counts[1]).toBe(flawed.length);
});

test("arguments reach the server as they were sent, and dispatch still refuses those that it would", async () => {
  const pair = { type: "array", items: [text, { type: "number" }], additionalItems: false };
  const inputSchema = { allOf: [object({ pair }), object({ n: { type: "number", required: true } })] };
  await using server = await front(serverOf({ name: "echo", inputSchema }), ["--repair", "--mode", "dispatch"]);
  const call = (args) => server.call("call_tool", { name: "s___echo", arguments: args });
  expect(dataOf(await call({ pair: ["a", 1], n: 2 }))).toEqual({ pair: ["a", 1], n: 2 });
  expect(textOf(await call({ pair: [1, "a"] }))).toMatch(/(?=.*pair\.0: must be string)(?=.*n: is required)/s);
});

test("a tool that is listed later is repaired too, and an earlier repair is not logged again", async () => {
  await using server = await front(serverOf({ name: "add", inputSchema: object([]) }), ["--repair"]);
  await server.call("s___add", { name: "late" });
  await server.next((line) => line.method === "notifications/tools/list_changed");
  expect(await namesOf(server)).toEqual(["s___add", "s___late"]);
  expect(server.events("repair").map(({ name }) => name)).toEqual(["add", "late"]);
});

test.each([
  [[], "--repair needs --upstream"],
  [["--upstream", "x.json", "--passthrough"], "cannot go with --repair"],
])("with %j it is refused", async (args, message) => {
  expect(await rig(["--repair", ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
