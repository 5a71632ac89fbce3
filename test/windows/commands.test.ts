/** The commands as someone on Windows meets them. On Linux, `bun run test:windows` runs this folder under Wine. */
import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../src/connect/connect.ts";
import { startTry } from "../install/fake-home.ts";
import { BINARY } from "../support/binary.ts";
import { stateFolderIn, WINDOWS } from "../support/platform.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer } from "../support/server.ts";
import { windowsHome } from "./support.ts";

const THEIRS = { theirs: { command: "fake", args: ["--tools", "3"] } };

async function callOnce(entry) {
  const client = await connect(entry, { sdk: "v1" });
  await client.request("tools/list");
  await client.request("tools/call", { name: "orders_get_order", arguments: { order_id: "o-7" } });
  await client.close();
}

describe.if(WINDOWS)("on Windows", () => {
  test("check makes the log of its entry before Desktop can, and report reads it", async () => {
    const home = windowsHome();
    const { ok, desktop } = await home.json(["check", "--mode", "full"]);
    const entry = desktop.mcpServers["fake-mcp-full"];
    const log = join(stateFolderIn(home.home), "logs", "full.jsonl");
    expect([ok, entry.command, entry.env.MCP_LOG_FILE, existsSync(log)]).toEqual([true, BINARY, log, true]);

    await callOnce(entry);
    expect((await home.run(["report", log])).stdout).toContain("orders_get_order");
    expect((await home.run(["report", log, "--html", "a page.html"])).code).toBe(0);
    expect(readFileSync(join(home.home, "a page.html"), "utf8")).toContain("o-7");
  });

  test("install edits the MSIX config, doctor starts both servers, and uninstall restores every byte", async () => {
    const home = windowsHome(THEIRS);
    expect(await home.json(["install"])).toMatchObject({ code: 0, config: home.path, added: ["fake-mcp-full"] });
    expect(home.text()).not.toMatch(/[^\r]\n/);
    const { servers } = await home.json(["doctor", "--connect"]);
    expect(servers).toMatchObject([
      { name: "theirs", status: "ok", tools: 3 },
      { name: "fake-mcp-full", status: "ok" },
    ]);
    expect([(await home.run(["uninstall"])).code, home.text()]).toEqual([0, home.original]);
  });

  test("doctor finds a command by Path in any spelling, ours or the entry's, and misses a missing one", async () => {
    const other = windowsHome({}, { "only/special.cmd": "" });
    const only = join(other.home, "only");
    const home = windowsHome({
      bare: { command: "fake" },
      ending: { command: "fake.CMD" },
      own: { command: "special", env: { path: `"${only}"` } },
      replaced: { command: "fake", env: { PATH: only } },
      missing: { command: "special" },
    });
    const { servers, findings } = await home.json(["doctor"]);
    expect(servers.map(({ status }) => status)).toEqual(["ok", "ok", "ok", "broken", "broken"]);
    expect(findings.find(({ server }) => server === "bare").message).toContain(join(home.bin, "fake.cmd"));
    expect(findings.filter(({ server }) => server === "own")).toEqual([]);
  });

  test("doctor reads Claude Code's servers for this folder, which it files with forward slashes", async () => {
    const home = windowsHome();
    const local = { command: "fake", env: { SEARCHED: `\${PATH}` } };
    const projects = { [home.home.replaceAll("\\", "/")]: { mcpServers: { local } } };
    writeFileSync(join(home.home, ".claude.json"), JSON.stringify({ projects }));
    const { servers } = await home.json(["doctor", "--client", "claude-code"]);
    expect(servers).toMatchObject([{ name: "local", status: "ok" }]);
  });

  test("try shows a call as it comes, and on Ctrl-C undoes and reports", async () => {
    const home = windowsHome(THEIRS);
    using run = await startTry([], { env: home.env, cwd: home.home });
    await callOnce(home.servers()["fake-mcp-full"]);
    await run.shows("o-7");
    const { stdout, code } = await run.end();
    expect(stdout).toMatch(/got 50 of 108 tools.*is undone/s);
    expect([code, home.text()]).toEqual([0, home.original]);
  });

  test("uninstall finishes the undo of a try that was killed", async () => {
    const home = windowsHome(THEIRS);
    using run = await startTry([], { env: home.env, cwd: home.home });
    await run.end("SIGKILL");
    expect(home.text()).not.toBe(home.original);
    expect([(await home.run(["uninstall"])).code, home.text()]).toEqual([0, home.original]);
  });

  test("a take-over puts a .cmd server behind the front, and uninstall gives it back", async () => {
    const home = windowsHome({ theirs: { command: "telling", env: { API_KEY: "sk-made-up-5e1f09c2ab7d4463" } } });
    expect(await home.json(["install", "--take-over"])).toMatchObject({ code: 0, fronts: [{ servers: ["theirs"] }] });
    expect(home.text()).not.toContain("sk-made-up");
    const { toolbox } = home.servers();
    const front = await connect({ ...toolbox, env: { ...toolbox.env, MCP_UPSTREAM_WAIT_MS: "50000" } }, { sdk: "v1" });
    const { content } = await front.request("tools/call", { name: "theirs___environment" });
    await front.close();
    expect(JSON.parse(content[0].text).env).toHaveProperty("API_KEY");
    expect([(await home.run(["uninstall"])).code, home.text()]).toEqual([0, home.original]);
  });

  test("a full log is rotated under two servers that hold it open, and both go on in the new one", async () => {
    const path = scratchFile("log", "\n".repeat(990_000));
    const args = ["--log-file", path, "--log-max-mb", "1"];
    await using one = rawServer(args);
    await using other = rawServer(args);
    await Promise.all([one.initialize(), other.initialize()]);
    while (!existsSync(`${path}.1`)) await one.call("orders_get_order", { order_id: "x".repeat(5000) });
    await one.call("orders_get_order", { order_id: "from-one" });
    await other.call("orders_get_order", { order_id: "from-other" });
    await Promise.all([one.end(), other.end()]);
    expect(readFileSync(path, "utf8")).toMatch(/from-one.*from-other/s);
  });

  test("record writes to a bare file name", async () => {
    const { home, run } = windowsHome();
    expect((await run(["record", "--out", "saved.json", "--", "fake", "--tools", "3"])).code).toBe(0);
    expect(JSON.parse(readFileSync(join(home, "saved.json"), "utf8")).tools).toHaveLength(3);
  });

  test("a folder is refused as a log file", async () => {
    const { home, run } = windowsHome();
    expect(await run(["--log-file", home])).toMatchObject({ code: 2, stderr: expect.stringContaining("is a folder") });
  });

  test("lint judges a server behind a .cmd shim", async () => {
    const tools = [{ name: "bad name!", description: "Breaks the rule for names.", response: "x" }];
    const home = windowsHome({}, { "mock.json": { tools } });
    const { stdout, code } = await home.run(["lint", "--client", "desktop", "--", "fake", "--config", "mock.json"]);
    expect([code, stdout]).toEqual([1, expect.stringContaining("bad name!")]);
  });
});
