import { expect, test } from "bun:test";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, cleanEnv, jsonLines, rig } from "../support/binary.ts";
import { EXE } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

test("check passes in every mode with both clients", async () => {
  const { code, stdout } = await rig(["check", "--json"]);
  const { ok, modes } = JSON.parse(stdout);
  expect([code, ok]).toEqual([0, true]);
  expect(modes.map(({ mode, tools }) => [mode, tools])).toEqual([
    ["full", 108],
    ["gateway", 109],
    ["search", 1],
    ["dynamic", 1],
    ["dispatch", 2],
  ]);
  expect(modes[0].est_tokens).toBeWithin(8500, 10_001);
  expect(modes[0].clients).toMatchObject([
    { protocol: "2025-11-25", called: "orders_list_orders" },
    { protocol: "2026-07-28", called: "orders_list_orders" },
  ]);
});

test("the entry that it prints starts the binary from a path with a space, with no PATH", async () => {
  const copy = join(scratch({ "my tools/keep": "" }), "my tools", `mcp-rig${EXE}`);
  copyFileSync(BINARY, copy);
  const text = await Bun.spawn([copy, "check", "--mode", "gateway"], { env: cleanEnv() }).stdout.text();
  expect(text).toMatch(/^gateway +109 +3 /m);
  const { command, args, env } = JSON.parse(text.slice(text.indexOf("{"))).mcpServers["fake-mcp-gateway"];
  expect(command).toBe(copy);
  const server = Bun.spawn([command, ...args], { env, cwd: "/", stderr: "pipe" });
  expect(jsonLines(await server.stderr.text())[0]).toMatchObject({ mode: "gateway", log_file: env.MCP_LOG_FILE });
});

test("a listing that the official clients refuse exits 1, and a config that cannot be read exits 2", async () => {
  const illegal = scratchFile("c.json", { tools: [{ definition: { name: "a", inputSchema: { type: "string" } } }] });
  const refused = await rig(["check", "--mode", "full", "--config", illegal]);
  expect([refused.code, refused.stdout, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/failed +failed/),
    expect.stringContaining("inputSchema"),
  ]);
  expect((await rig(["check", "--config", "missing.json"])).code).toBe(2);
});

test("an upstream server that does not start fails the check by name", async () => {
  const mcpServers = { good: { command: BINARY, args: ["mock"] }, bad: { command: "/no/such/server" } };
  const { code, stderr } = await rig([
    "check",
    "--mode",
    "dispatch",
    "--upstream",
    scratchFile("s.json", { mcpServers }),
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^mcp-rig: bad is not up: .*does not exist/)]);
});

test("the install command that it offers serves what was checked", async () => {
  const { stdout } = await rig(["check", "--mode", "search", "--tools", "3"]);
  expect(stdout).toContain("or run mcp-rig install --mode search --tools 3:");
});
