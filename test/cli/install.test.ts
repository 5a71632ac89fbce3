import { describe, expect, test } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { configTarget } from "../../src/clients/known.ts";
import { connect } from "../../src/connect/connect.ts";
import { listAll } from "../../src/connect/pages.ts";
import { fakeHome, filesUnder, THEIRS } from "../install/fake-home.ts";
import { BINARY, cleanEnv, jsonLines } from "../support/binary.ts";
import { EXE, modeHere, needs } from "../support/platform.ts";

async function toolsOf(entry) {
  const server = await connect({ ...entry, env: { PATH: "", ...entry.env }, cwd: "/" }, { sdk: "v1" });
  const { items } = await listAll(server, "tools").finally(() => server.close());
  return items.map(({ name }) => name);
}

test.each([
  ["desktop", "mcpServers", undefined],
  ["claude-code", "mcpServers", "stdio"],
  ["cursor", "mcpServers", undefined],
  ["vscode", "servers", "stdio"],
  ["codex", "mcp_servers", undefined],
  ["gemini", "mcpServers", undefined],
])(
  "%s gets a config in an empty home, and uninstall takes the file and its folders away",
  async (client, key, type) => {
    const { home, rig } = fakeHome();
    const { path } = configTarget({ client }, { platform: process.platform, env: cleanEnv({ HOME: home }) });
    const installed = await rig(["install", ...(client === "desktop" ? [] : ["--client", client])]);
    expect(installed).toMatchObject({ code: 0, stderr: "" });
    expect(installed.stdout).toMatch(/Quit .* and reopen it/);
    const entry = (client === "codex" ? Bun.TOML : JSON).parse(fs.readFileSync(path, "utf8"))[key]["fake-mcp-full"];
    expect(entry.command).toBe(BINARY);
    expect(entry.type).toBe(type);
    expect(fs.statSync(path).mode & 0o777).toBe(modeHere(0o600));

    expect((await rig(["uninstall", "--client", client])).code).toBe(0);
    expect(fs.existsSync(client === "claude-code" ? path : dirname(path))).toBe(false);
  },
);

test("a binary in a folder with a space writes entries that start from / with an empty PATH", async () => {
  const { home, path, servers } = fakeHome(THEIRS);
  const copy = join(home, "my tools", `renamed rig${EXE}`);
  fs.cpSync(BINARY, copy);
  const args = [
    "--client-config",
    path,
    "--mode",
    "gateway",
    "--mode",
    "search",
    "--tools",
    "20",
    "--log-file",
    "a/b.jsonl",
  ];
  const env = cleanEnv({ HOME: home, MCP_SEARCH_TOOL_NAME: "find", MCP_HTTP_PORT: "0" });
  const stdout = await Bun.spawn([copy, "install", ...args], { env, cwd: home }).stdout.text();
  expect(stdout).toContain("fake-mcp-gateway and fake-mcp-search muddy the result");

  expect(servers()["fake-mcp-search"].command).toBe(copy);
  expect(await toolsOf(servers()["fake-mcp-search"])).toEqual(["find"]);
  expect(await toolsOf(servers()["fake-mcp-gateway"])).toHaveLength(21);
  const startups = jsonLines(fs.readFileSync(join(home, "a/b.jsonl"), "utf8")).filter(
    ({ event }) => event === "startup",
  );
  expect(startups.map(({ mode }) => mode)).toEqual(["search", "gateway"]);
});

describe("install, then uninstall, gives back the same bytes", () => {
  test.each([
    ["an empty file", ""],
    ["no container", '{ "theme": "dark" }'],
    ["an empty container over two lines", '{\r\n\t"mcpServers": {\r\n\t}\r\n}\r\n'],
    ["Windows-1252 in a comment", Buffer.from('// caf\xe9\n{"mcpServers":{"é":{},},}', "latin1")],
    ["TOML", '# mine\n[mcp_servers.a]\ncommand = "a"\nargs = []\n\n[mcp_servers.a.env]', "config.toml"],
  ])("%s", async (_, content, name = "mcp.json") => {
    const { path, run, text } = fakeHome(content, name);
    expect((await run(["install"])).code).toBe(0);
    expect(text()).toContain("fake-mcp-full");
    await run(["uninstall"]);
    expect(fs.readFileSync(path)).toEqual(Buffer.from(content));
  });

  test("over several installs and uninstalls", async () => {
    const { run, text, servers } = fakeHome("{ }");
    await run(["install", "--mode", "full,search"]);
    await run(["install", "--mode", "search", "--top-k", "3"]);
    expect(servers()["fake-mcp-search"].args).toContain("--top-k");
    await run(["uninstall", "--mode", "full"]);
    expect(Object.keys(servers())).toEqual(["fake-mcp-search"]);
    await run(["uninstall"]);
    expect(text()).toBe("{ }");
  });

  test("from another home folder, which has no record of the install", async () => {
    const { path, run, text } = fakeHome(THEIRS);
    await run(["install"]);
    await fakeHome().rig(["uninstall", "--client-config", path]);
    expect(text()).toBe(THEIRS);
  });

  test("when the file was replaced after an install that was never undone", async () => {
    const { path, run, text } = fakeHome();
    await run(["install"]);
    fs.writeFileSync(path, '{"mcpServers":{}}');
    await run(["install"]);
    await run(["uninstall"]);
    expect(text()).toBe('{"mcpServers":{}}');
  });
});

needs("symlinks", "modes")(
  "a link and the file's mode survive, a private backup is made, and a second install changes nothing",
  async () => {
    const { home, path, run, text, backups } = fakeHome(undefined, "link.json", { "dotfiles/real.json": THEIRS });
    fs.symlinkSync("dotfiles/real.json", path);
    fs.chmodSync(path, 0o640);
    const first = JSON.parse((await run(["install", "--json"])).stdout);
    expect(first).toMatchObject({ changed: true, added: ["fake-mcp-full"], backup: backups()[0] });
    expect(fs.readFileSync(first.backup, "utf8")).toBe(THEIRS);
    expect(fs.statSync(first.backup).mode & 0o777).toBe(0o600);

    const { ino } = fs.statSync(path);
    expect((await run(["install"])).stdout).toContain("nothing changed");
    expect([fs.statSync(path).ino, backups().length]).toEqual([ino, 1]);

    await run(["uninstall"]);
    expect([text(), fs.readlinkSync(path), fs.statSync(path).mode & 0o777]).toEqual([
      THEIRS,
      "dotfiles/real.json",
      0o640,
    ]);
    expect(fs.readdirSync(join(home, "dotfiles"))).toEqual(["real.json"]);
  },
);

test.each([
  ["UTF-8 with a byte-order mark", Buffer.from(`\ufeff${THEIRS}`)],
  ["UTF-16", Buffer.from(`\ufeff${THEIRS}`, "utf16le")],
])("a file saved as %s becomes plain UTF-8, with a note", async (savedAs, bytes) => {
  const { run, text } = fakeHome(bytes);
  expect((await run(["install"])).stdout).toContain(`saved as ${savedAs}.`);
  expect(text()).toStartWith("{");
  await run(["uninstall"]);
  expect(text()).toBe(THEIRS);
});

test("what the user and the client change after an install survives another install, and the uninstall", async () => {
  const { path, run, text, servers } = fakeHome('{"a":1}');
  await run(["install"]);
  const config = JSON.parse(text());
  config.mcpServers["fake-mcp-full"].timeout = 5;
  config.mcpServers["fake-mcp-full"].env = { UPSTREAM_TOKEN: "mine", MCP_TOOLS: "3" };
  fs.writeFileSync(path, JSON.stringify({ b: 2, ...config }, null, 2));
  await run(["install", "--page-size", "all"]);
  expect(servers()["fake-mcp-full"]).toMatchObject({ timeout: 5, args: expect.arrayContaining(["all"]) });
  expect(servers()["fake-mcp-full"].env).toEqual({ UPSTREAM_TOKEN: "mine" });
  await run(["uninstall"]);
  expect(text()).toBe('{\n  "b": 2,\n  "a": 1\n}');
});

test("someone else's entry of our name is kept, replaced only with --force, and then brought back", async () => {
  const theirs = '{\n  "mcpServers": {\n    "fake-mcp-full": { "command": "uvx" /* mine */ }\n  }\n}';
  const { run, text, servers } = fakeHome(theirs);
  const refused = await run(["install"]);
  expect(refused.code).toBe(2);
  expect(refused.stderr).toMatch(/json:3:5: There is already a server named fake-mcp-full.*--force/s);
  expect((await run(["uninstall"])).stdout).toContain("did not write, so it stays");
  expect(text()).toBe(theirs);

  await run(["install", "--force", "--mode", "full,search"]);
  expect(servers()["fake-mcp-full"].command).toBe(BINARY);
  const { stdout } = await run(["uninstall", "--mode", "full"]);
  expect(stdout).toContain("Brought back: fake-mcp-full");
  expect(stdout).not.toContain("it stays");
  expect(servers()["fake-mcp-full"]).toEqual({ command: "uvx" });
  await run(["uninstall"]);
  expect(text()).toBe(theirs);
});

test("entries for mcp-rig that the user typed need no --force, and are part of the bytes that come back", async () => {
  const typed = (mode) => [`fake-mcp-${mode}`, { command: "/old/mcp-rig", env: { MCP_MODE: mode } }];
  const content = JSON.stringify({ mcpServers: Object.fromEntries([typed("full"), typed("search")]) });
  const { run, text, servers } = fakeHome(content);
  await run(["install"]);
  expect(servers()["fake-mcp-full"]).toEqual({ command: BINARY, args: expect.any(Array) });
  await run(["uninstall"]);
  expect(text()).toBe(content);
  await run(["uninstall"]);
  expect(servers()).toEqual({});
});

test("--dry-run shows a diff without secrets or control characters, and writes nothing at all", async () => {
  const content = THEIRS.replace("    },", "    }, // \x1b[2J");
  const { home, path, run, text } = fakeHome(content);
  const { stdout, code } = await run(["install", "--dry-run"]);
  expect(code).toBe(0);
  expect(stdout).toContain('\n+        "fake-mcp-full": {\n');
  expect(stdout).toContain('"NOTES_API_KEY": "[redacted]"');
  expect(stdout).toContain("// \\u001b[2J");
  expect([text(), filesUnder(home)]).toEqual([content, [path]]);
});

test("a mock config is checked, and written by its absolute path", async () => {
  const files = { "mock.yaml": "tools: [{ name: hello }]", "broken.json": "{,}" };
  const { run, servers, text } = fakeHome(THEIRS, undefined, files);
  const refused = await run(["install", "--config", "broken.json"]);
  expect([refused.code, refused.stderr, text()]).toEqual([2, expect.stringContaining("broken.json:1:2"), THEIRS]);
  await run(["install", "--config", "mock.yaml"]);
  expect(await toolsOf(servers()["fake-mcp-full"])).toEqual(["hello"]);
});

test("a server that fails its health check is not installed", async () => {
  const mock = { tools: [{ name: "a" }], faults: [{ method: "tools/list", do: "exit" }] };
  const { run, text, backups } = fakeHome(THEIRS, undefined, { "mock.json": mock });
  const { code, stderr } = await run(["install", "--config", "mock.json"]);
  expect(stderr).toContain("fake-mcp-full failed its health check");
  expect([code, text(), backups()]).toEqual([1, THEIRS, []]);
});

test("installs that run at once all land", async () => {
  const { run, servers, text } = fakeHome(THEIRS);
  await Promise.all(["full", "search", "gateway"].map((mode) => run(["install", "--mode", mode])));
  expect(Object.keys(servers())).toHaveLength(5);
  await run(["uninstall"]);
  expect(text()).toBe(THEIRS);
});

test("install warns of what will trip this client", async () => {
  expect((await fakeHome("// mine\n{}").run(["install"])).stdout).toContain("Line 1: A comment is not plain JSON");
  expect((await fakeHome().rig(["install", "--client", "gemini"])).stdout).toContain("Add --page-size all");
});

test.each([
  [
    ["install"],
    '{\n  "mcpServers": {\n    "a": {"command": "C:\\x"}\n',
    "config.json:3:22: This string has an unknown escape",
  ],
  [["uninstall"], "{,}", "config.json:1:2:"],
  [["try"], "{,}", "config.json:1:2:"],
  [["install", "--mode", "fulll"], THEIRS, "Use full, gateway"],
  [["install", "--client", "zed"], THEIRS, "Use desktop, claude-code"],
  [["install", "--log-file", "claude_desktop_config.json/log"], THEIRS, "Cannot open the log file"],
  [["install", "--log-file", "claude_desktop_config.json"], THEIRS, "is the client's config"],
])("%j is refused, and the file is left as it is", async (args, content, message) => {
  const { run, text, backups } = fakeHome(content);
  const { code, stderr } = await run(args);
  expect(stderr).toContain(message);
  expect([code, text(), backups()]).toEqual([2, content, []]);
});
