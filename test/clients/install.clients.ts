import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { configTarget } from "../../src/clients/known.ts";
import { writeFileSafely } from "../../src/system/fs/write-file.ts";
import { runChild } from "../../src/system/process/child-process.ts";
import { startTry } from "../install/fake-home.ts";
import { BINARY, rig } from "../support/binary.ts";
import { clientLaunch, scriptedModel } from "../support/clients.ts";

const SLOW = 300_000;

function isolatedClient(client, task) {
  const launch = clientLaunch(client, task);
  const { path } = configTarget({ client }, { platform: process.platform, env: launch.env });
  // Claude Code starts no server for `mcp list` in a folder that it has not been told to trust.
  if (client === "claude-code") {
    writeFileSafely(path, JSON.stringify({ projects: { [launch.cwd]: { hasTrustDialogAccepted: true } } }, null, 2));
  }
  return {
    path,
    launch,
    async run(...args) {
      const { stdout, stderr, code } = await runChild({ ...launch, args }, { timeoutMs: SLOW });
      return { output: stdout + stderr, code };
    },
    rig: (...args) => rig([...args, "--client", client], { env: launch.env, cwd: launch.cwd }),
  };
}

test.each([
  ["claude-code", ["--scope", "user", "theirs", "--"], /fake-mcp-search: .*Connected/],
  ["codex", ["theirs", "--"], /fake-mcp-search .*enabled/],
  ["gemini", ["--scope", "user", "theirs"], /fake-mcp-search: .*Connected/],
])(
  "%s lists the installed entry, and a server that it adds meanwhile outlives the uninstall",
  async (name, addArguments, listed) => {
    const client = isolatedClient(name);
    expect((await client.rig("install", "--mode", "search")).code).toBe(0);
    expect((await client.run("mcp", "list")).output).toMatch(listed);

    expect((await client.run("mcp", "add", ...addArguments, BINARY, "mock")).code).toBe(0);
    expect((await client.rig("install", "--mode", "search")).stdout).toContain("nothing changed");
    expect((await client.rig("doctor", "--connect")).stdout).toContain("nothing wrong in 2 servers");

    await client.rig("uninstall");
    const { output } = await client.run("mcp", "list");
    expect(output).toContain("theirs");
    expect(output).not.toContain("fake-mcp");
  },
  SLOW,
);

test.each([
  ["claude-code", "// mine\n{}"],
  ["claude-code", '{"mcpServers":{},}'],
  ["claude-code", "\ufeff{}"],
  ["gemini", "// mine\n{}"],
  ["gemini", '{"mcpServers":{},}'],
  ["gemini", "\ufeff{}"],
  ["codex", "\ufeff"],
])(
  "doctor and %s agree on whether it can read %j",
  async (name, text) => {
    const client = isolatedClient(name);
    writeFileSync(client.path, text);
    const doctor = await client.rig("doctor");
    expect(doctor.code === 0).toBe((await client.run("mcp", "list")).code === 0);
  },
  SLOW,
);

test(
  "try shows Gemini CLI stopping at page one, and its call",
  async () => {
    await using model = scriptedModel([{ call: "orders_get_order", arguments: { order_id: "o-7" } }, { say: "done" }]);
    const { path, launch, run } = isolatedClient("gemini", { modelUrl: model.url });
    const before = readFileSync(path, "utf8");
    using trial = await startTry(["--client", "gemini", "--log-file", join(launch.cwd, "try.jsonl")], launch);
    expect((await run(...launch.args, "--yolo")).code).toBe(0);
    await trial.shows("o-7");
    const { stdout, code } = await trial.end();
    expect(stdout).toMatch(/Press Ctrl-C.*got 50 of 108 tools.*--page-size all/s);
    expect([code, readFileSync(path, "utf8")]).toEqual([0, before]);
  },
  SLOW,
);
