import { expect, test } from "bun:test";
import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { startMock, UserError } from "../src/index.ts";
import { SETTINGS } from "../src/rig/setting-table.ts";
import { cleanEnv, ROOT } from "./support/binary.ts";
import { serversFile } from "./support/front.ts";
import { needs } from "./support/platform.ts";
import { rawServer } from "./support/real-servers.ts";
import { scratch, scratchFile } from "./support/scratch.ts";
import { newClient, SEARCH } from "./support/server.ts";

async function connected(mock, sdk = "v2") {
  const client = newClient(sdk);
  await client.connect(mock.transport());
  return client;
}
const say = async (client, name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text;

test.each(["v1", "v2"])("each %s client has its own sequence, and reset starts them all again", async (sdk) => {
  await using mock = await startMock({ tools: [{ name: "count", responses: ["one", "two"] }] });
  const [first, second] = [await connected(mock, sdk), await connected(mock, sdk)];
  expect([await say(first, "count", { n: 1 }), await say(first, "count"), await say(second, "count")]).toEqual([
    "one",
    "two",
    "one",
  ]);
  expect(mock.calls("count")[0]).toEqual({ tool: "count", arguments: { n: 1 }, hidden: false, outcome: "ok" });
  mock.reset();
  expect([mock.calls(), mock.events(), await say(first, "count")]).toEqual([[], [], "one"]);
});

test("a reset that changes no list announces nothing", async () => {
  await using mock = await startMock({
    tools: [{ name: "a" }],
    prompts: [{ name: "p", text: "" }],
    resources: [{ uri: "a://b", text: "" }],
  });
  const client = await connected(mock, "v1");
  mock.reset();
  await client.ping();
  expect(mock.events()).toEqual([]);
});

test("it takes a file, the catalog or nothing, with the options of the command line", async () => {
  await using file = await startMock(scratchFile("c.yaml", "tools: [{ name: a, response: A }]"));
  await using catalog = await startMock(undefined, { tools: 108, mode: "search", topK: 1 });
  await using echo = await startMock();
  expect(await say(await connected(file), "a")).toBe("A");
  expect(JSON.parse(await say(await connected(catalog), SEARCH, { query: "refund a charge" })).tools).toHaveLength(1);
  expect(await say(await connected(echo), "echo", { message: "hi" })).toContain("hi");
});

test("a wrong config or option is a UserError", async () => {
  await expect(startMock({ tools: [{ name: "a", response: { txt: "" } }] })).rejects.toThrow('Did you mean "text"');
  await expect(startMock({ tools: [] }, { pagesize: 1 })).rejects.toThrow('Did you mean "pageSize"');
  await expect(startMock({ tools: [] }, { tools: 3 })).rejects.toBeInstanceOf(UserError);
});

test("an exit fault ends that connection and not this process; close ends the others", async () => {
  const mock = await startMock({
    tools: [{ name: "a" }, { name: "slow", response: { delayMs: 600_000 } }],
    faults: [{ do: "exit", tool: "a" }],
  });
  await expect(say(await connected(mock), "a")).rejects.toThrow(/closed/i);
  const client = await connected(mock);
  const slow = say(client, "slow").catch((error) => error.message);
  await client.listTools();
  await mock.close();
  expect(await slow).toMatch(/closed/i);
  expect(mock.calls().map(({ outcome }) => outcome)).toEqual(["cancelled", "cancelled"]);
  expect(() => mock.transport()).toThrow("closed");
});

test("a call that asks the client in rounds counts once", async () => {
  await using mock = await startMock({
    tools: [{ name: "a", ask: { dirs: { roots: true } }, response: "{dirs.roots}" }],
  });
  const client = newClient("v2", { roots: {} });
  client.setRequestHandler("roots/list", () => ({ roots: [] }));
  await client.connect(mock.transport());
  expect([await say(client, "a"), mock.calls()]).toMatchObject(["[]", [{ outcome: "ok" }]]);
});

needs("symlinks").each([
  ["Node", Bun.which("node"), "--test"],
  ["Bun", process.execPath, "test"],
])("the example passes under %s, which then exits by itself", async (_, runtime, command) => {
  const folder = scratch({ "node_modules/mcp-rig/package.json": { type: "module", exports: "./index.js" } });
  await Bun.build({
    entrypoints: [join(ROOT, "src/index.ts")],
    target: "node",
    splitting: true,
    outdir: join(folder, "node_modules/mcp-rig"),
  });
  symlinkSync(join(ROOT, "node_modules/@modelcontextprotocol"), join(folder, "node_modules/@modelcontextprotocol"));
  copyFileSync(join(ROOT, "examples/library.test.mjs"), join(folder, "library.test.mjs"));
  const child = Bun.spawn([runtime, command, "./library.test.mjs"], { cwd: folder, env: cleanEnv(), stderr: "pipe" });
  expect((await child.stdout.text()) + (await child.stderr.text())).toMatch(/pass 3|3 pass/);
  expect(await child.exited).toBe(0);
});

test("startMock reads no MCP_* variable, even in front of real servers", async () => {
  const deadlines = ["WAIT", "TIMEOUT", "CALL_TIMEOUT"].flatMap((name) => [
    `MCP_UPSTREAM_${name}`,
    `MCP_UPSTREAM_${name}_MS`,
  ]);
  const names = [...Object.values(SETTINGS).map(({ variable }) => variable), ...deadlines];
  const before = process.env;
  process.env = { ...before, ...Object.fromEntries(names.map((name) => [name, "wrong"])) };
  try {
    await using mock = await startMock(undefined, { upstream: serversFile({ one: rawServer() }) });
    const { tools } = await (await connected(mock)).listTools();
    expect(tools.map(({ name }) => name)).toContain("one___echo");
  } finally {
    process.env = before;
  }
});
