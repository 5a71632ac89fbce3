import { expect, test } from "bun:test";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { MCPB_CLI, packBundle } from "../../scripts/release/mcpb.ts";
import { bundleForNode, NOTICES } from "../../scripts/release/node-bundle.ts";
import { cleanEnv, ROOT } from "../support/binary.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { newClient, newLog } from "../support/server.ts";

const mcpb = (...args) => Bun.spawnSync([process.execPath, MCPB_CLI, ...args]);

const folder = scratch();
const [bundle, unpacked] = [join(folder, "rig.mcpb"), join(folder, "with space")];
await bundleForNode(join(folder, "server"));
packBundle(join(folder, "server"), bundle);
mcpb("unpack", bundle, unpacked);
for (const file of new Bun.Glob("**").scanSync({ cwd: unpacked, absolute: true })) chmodSync(file, 0o600);

/** Starts the manifest's command as a host does, with the host's own library filling in the settings. */
async function start(userConfig) {
  const manifest = JSON.parse(readFileSync(join(unpacked, "manifest.json"), "utf8"));
  const host = { manifest, extensionPath: unpacked, systemDirs: {}, userConfig, pathSeparator: "/" };
  const { command, args, env } = await getMcpConfigForManifest(host);
  const client = newClient("v1");
  await client.connect(
    new StdioClientTransport({ command: Bun.which(command), args, env: cleanEnv(env), cwd: "/", stderr: "ignore" }),
  );
  return { client, [Symbol.asyncDispose]: () => client.close() };
}

test("the bundle passes mcpb validate, and has the licences of what it holds", () => {
  expect(mcpb("validate", unpacked).exitCode).toBe(0);
  expect(readFileSync(join(unpacked, "server", NOTICES), "utf8")).toMatch(/^zod [\d.]+ \(MIT\)\n\nMIT License/m);
  expect(readFileSync(join(unpacked, "server", NOTICES), "utf8")).toMatch(/all-MiniLM-L6-v2.*WordNet.*Apache License/s);
});

test("with no execute bit and no setting, it serves the fake tools on Node", async () => {
  await using server = await start({});
  expect((await server.client.listTools()).tools).toHaveLength(50);
  const result = await server.client.callTool({ name: "orders_get_order", arguments: { order_id: "o1" } });
  expect(result.structuredContent.arguments).toEqual({ order_id: "o1" });
});

test("its settings reach the server", async () => {
  const { logFile, events } = newLog();
  const config = join(ROOT, "examples", "support-story.yaml");
  await using server = await start({ mode: "gateway", page_size: "7", config, log_file: logFile });
  expect((await server.client.listTools()).tools).toHaveLength(7);
  expect(events("startup")).toMatchObject([{ mode: "gateway", server_name: "support-story" }]);
});

test("every part of the bundle loads on Node, with nothing installed beside it", () => {
  const chunks = [...new Bun.Glob("server/chunks/*.js").scanSync({ cwd: unpacked, absolute: true })];
  const script = "for (const url of process.argv.slice(1)) await import(url);";
  const urls = chunks.map((chunk) => pathToFileURL(chunk).href);
  const { exitCode, stderr } = Bun.spawnSync([Bun.which("node"), "--input-type=module", "-e", script, ...urls], {
    env: cleanEnv(),
    cwd: unpacked,
  });
  expect(chunks.length).toBeGreaterThan(10);
  expect({ exitCode, stderr: stderr.toString() }).toEqual({ exitCode: 0, stderr: "" });
});

test("a config with comments is read on Node", async () => {
  await using server = await start({
    config: scratchFile("mock.json", '// Mine\n{ "tools": [{ "name": "hello" },] }'),
  });
  expect((await server.client.listTools()).tools).toMatchObject([{ name: "hello" }]);
});
