/** What `doctor` and `install` know of each client. test/clients/doctor.clients.ts holds that against the clients. */
import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../support/binary.ts";
import { rawServer } from "../support/real-servers.ts";
import { user } from "./doctor-user.ts";

const BUN = process.execPath;
const OK = { command: BUN };
const CODEX = `[mcp_servers.s]\ncommand = ${JSON.stringify(BUN)}\n`;
const one = (s) => ({ mcpServers: { s } });
const listing = (...tools) => rawServer("", { TOOLS: JSON.stringify(tools) });
const tool = (name, properties = {}) => ({ name, description: "A tool.", inputSchema: { type: "object", properties } });

test.each([
  [".claude.json", one({ ...OK, env: { PORT: 80 } }), "s error invalid_entry", "Put it in quotes"],
  [".claude.json", one({ ...OK, cwd: "/" }), "s warning ignored_key", "folder that it runs in"],
  [
    ".claude.json",
    one({ ...OK, env: { KEY: "${env:MY_TOKEN}" } }),
    "s warning literal_placeholder",
    "Write ${MY_TOKEN}.",
  ],
  [".claude.json", one({ command: BUN, args: ["build/index.js"] }), "s error missing_file", "where Claude Code starts"],
  [".codex/config.toml", `${CODEX}env = { KEY = "\${MY_TOKEN}" }`, "s warning literal_placeholder", "env_vars"],
  [".codex/config.toml", `${CODEX}disabled_tools = ["a"]`, "s warning tools_filtered", "disabled_tools"],
  ["work/.codex/config.toml", CODEX, "- warning untrusted_folder", "trust_level"],
  [".gemini/settings.json", one(OK), "- warning untrusted_folder", "trustedFolders.json"],
  [".copilot/mcp-config.json", one({ ...OK, timeout: 30 }), "s warning short_timeout", "write 30000"],
  [
    "work/opencode.json",
    { mcp: { s: { type: "local", command: [BUN], env: { A: "1" } } } },
    "s warning ignored_key",
    '"environment"',
  ],
  [
    "claude_desktop_config.json",
    one({ ...OK, env: { KEY: "${MY_TOKEN}" } }),
    "s warning literal_placeholder",
    "${MY_TOKEN}",
  ],
  ["work/.vscode/mcp.json", { servers: { s: { ...OK, envFile: ".env" } } }, "s error missing_file", "envFile"],
  ["work/.mcp.json", { s: OK }, "- error misplaced", "Move them inside"],
])("in %s, %j gets %s", async (name, content, found, text) => {
  const result = await user({ [name]: content }).file(name);
  expect(result.found).toEqual([found]);
  expect(result.findings[0].message).toContain(text);
});

test("a rule names its basis, and one that is only reported shows its source", async () => {
  const { file, run, home } = user({ ".claude.json": one({}), "claude_desktop_config.json": one({ ...OK, cwd: "/" }) });
  expect((await file(".claude.json")).findings[0].basis).toMatch(/^measured: Claude Code \d/);
  expect((await run("doctor", "--client-config", join(home, "claude_desktop_config.json"))).stdout).toContain(
    "(reported: https://",
  );
});

test("an entry that makes Codex refuse its file breaks every server", async () => {
  const text = `${CODEX}\n[mcp_servers.port]\ncommand = "x"\nenv = { PORT = 3000 }\n`;
  const { servers, findings } = await user({ "config.toml": text }).file("config.toml");
  expect(servers.map(({ status }) => status)).toEqual(["broken", "broken"]);
  expect(findings).toMatchObject([{ server: "port", line: 6, message: expect.stringContaining("whole file") }]);
});

test("the part of a password that Gemini CLI would cut out is not shown", async () => {
  const { file } = user({ "g.json": one({ ...OK, env: { DB_PASSWORD: "pa$sw0rdXY" } }) });
  const result = await file("g.json", "--client", "gemini");
  expect(result.found).toEqual(["s warning unset_variable"]);
  expect(JSON.stringify(result)).not.toContain("sw0rd");
});

test.each([
  [".mcp.json", one({ command: BUN, args: ["./build/index.js", "./data", "${NOT_SET:-x}"] })],
  [".cursor/mcp.json", one({ command: BUN, args: ["${workspaceFolder}/build/index.js"] })],
  ["opencode.jsonc", { mcp: { s: { type: "local", command: [BUN, "build/index.js"] } } }],
  [
    ".vscode/mcp.json",
    {
      inputs: [{ id: "t", type: "promptString" }],
      servers: {
        relative: { command: BUN, args: ["build${/}index.js"] },
        asked: { ...OK, env: { T: "${input:t}" } },
        window: { command: "${config:python.path}", args: ["${workspaceFolder:api}/main.py"] },
      },
    },
  ],
])("a valid %s gets no finding, from outside its project too", async (name, content) => {
  const { file } = user({ [`other/${name}`]: content, "other/build/index.js": "" });
  expect(await file(`other/${name}`)).toMatchObject({ found: [], code: 0 });
});

test.each([
  ['log = "C:\\Users\\me"', "single quotes"],
  ['{"mcpServers": {}}', "This is JSON"],
  ["[mcp_servers.a]\ncommand = npx", "Text takes quotes"],
  ["[mcp_servers.a]\ncommand = “npx”", "straight quotes"],
  ['[mcp_servers.a]\ncommand: "npx"', "has = where"],
  ['[mcp_servers.a]\nenv = { "A": "1" }', "has = where"],
  ['[mcp_servers.a]\ncommand = "npx",', "take commas"],
  ['[mcp_servers.a]\ncommand = "npx\nargs = []', "not closed"],
  ['[mcp_servers.a]\nargs = ["a" "b"]', "comma is missing"],
  ["[mcp_servers.a]\n[mcp_servers.a]", "stands earlier"],
  ["[mcp_servers.my server]", "takes quotes"],
  ["// mine", "start with #"],
  [Buffer.from("# café", "latin1"), "not saved as UTF-8"],
  ["enabled = True", "bare words"],
  ["```toml\n[mcp_servers.a]\n```", "Markdown fence"],
])("TOML that does not parse gets its cause: %j", async (text, cause) => {
  const { findings } = await user({ "config.toml": text }).file("config.toml");
  expect(findings).toMatchObject([{ code: "syntax", message: expect.stringContaining(cause) }]);
});

test.each([
  ['```json\n{"mcpServers": {}}\n```', "Markdown fence"],
  ['"mcpServers": {"a": {}}', "Put { and } around"],
  ['[mcp_servers.a]\ncommand = "x"', "This is TOML"],
  ["mcpServers:\n  a:\n    command: x", "This is YAML"],
])("JSON that does not parse gets its cause: %j", async (text, cause) => {
  const { findings } = await user({ ".claude.json": text }).file(".claude.json");
  expect(findings).toMatchObject([{ code: "syntax", message: expect.stringContaining(cause) }]);
});

test("--connect gives a server what its client would, and nothing else", async () => {
  const needy = "process.env.MY_TOKEN ? import(process.env.SERVER) : process.exit(3)";
  const [SERVER] = rawServer().args;
  const entry = { command: BUN, args: ["-e", needy], env: { SERVER } };
  const toml = `[mcp_servers.s]\ncommand = ${JSON.stringify(BUN)}\nargs = ${JSON.stringify(entry.args)}\nenv = { SERVER = ${JSON.stringify(SERVER)} }\n`;
  const files = { "a.json": one(entry), "bare.toml": toml, "named.toml": `${toml}env_vars = ["MY_TOKEN"]` };
  const { file } = user(files, { MY_TOKEN: "made-up" });
  const fails = async (...args) => (await file(...args, "--connect")).found.includes("s error connect_failed");
  const asked = [
    ["a.json", "--client", "claude-code"],
    ["a.json", "--client", "gemini"],
    ["bare.toml"],
    ["named.toml"],
  ];
  expect(await Promise.all(asked.map((args) => fails(...args)))).toEqual([false, true, true, false]);
});

test("--connect applies the client's rules for tools, and counts what its requests hold", async () => {
  const long = { ...tool("long"), description: "Words. ".repeat(200) };
  const { file } = user({ ".claude.json": one(listing(long, tool("odd", { "filter[name]": { type: "string" } }))) });
  const { findings, servers } = await file(".claude.json", "--connect");
  expect(findings).toMatchObject([{ severity: "error", code: "tool_lost", tools: ["odd"] }]);
  expect(servers[0].up_front_tokens).toBeLessThan(10);
  expect(servers[0].looked_up_tokens).toBeGreaterThan(350);
});

test("--connect names the tools that a filter hides, and judges those only if they spoil the listing", async () => {
  const hiding = (odd) => one({ ...listing(tool("a_b"), odd), excludeTools: [odd.name] });
  const { file } = user({ "clash.json": hiding(tool("a/b")), "spoilt.json": hiding(tool("odd", { any: true })) });
  const [clash, spoilt] = await Promise.all(
    ["clash.json", "spoilt.json"].map((name) => file(name, "--client", "gemini", "--connect")),
  );
  expect(clash.findings).toMatchObject([{ code: "tools_filtered", tools: ["a/b"] }]);
  expect(spoilt.findings).toContainEqual(expect.objectContaining({ code: "tool_lost", tools: ["a_b"] }));
});

test("VS Code's limit on tools is told by install and by doctor", async () => {
  const { run, doctor } = user({});
  expect((await run("install", "--client", "vscode", "--tools", "200")).stdout).toContain("takes 128 tools");
  expect((await doctor("--client", "vscode", "--connect")).found).toEqual(["- warning too_many_tools"]);
});

test.each([
  ["gemini", {}, "have not trusted"],
  ["gemini", { ".gemini/settings.json": { mcp: { allowed: ["theirs"] } } }, "mcp.allowed"],
  ["codex", { ".codex/config.toml": `${CODEX}args = "-v"\n` }, "Codex refuses the whole file"],
  ["claude-code", { ".claude/settings.json": { permissions: { deny: ["mcp__fake-mcp-search"] } } }, "deny rule"],
])("install tells what %s still needs", async (client, files, text) => {
  const { stdout, code } = await user(files).run("install", "--client", client, "--mode", "search");
  expect([code, stdout]).toEqual([0, expect.stringContaining(text)]);
});

test.each(["copilot", "opencode"])("install has nothing to add for %s, and doctor agrees", async (client) => {
  const { run, doctor } = user({});
  expect(JSON.parse((await run("install", "--client", client, "--mode", "search", "--json")).stdout).notes).toEqual([]);
  expect(await doctor("--client", client)).toMatchObject({ found: [], servers: [{ status: "ok" }] });
});

test.each([
  ["copy.json", { mcp: { s: { type: "local", command: [BUN] } } }, "opencode"],
  ["copy.json", { servers: { s: OK } }, "vscode"],
  ["backup", CODEX, "codex"],
  [".codeium/windsurf/mcp_config.json", one({ serverUrl: "https://mcp.invalid" }), "other"],
  ["copy.json", one(OK), "desktop"],
])("%s with %j is taken for %s's", async (name, content, client) => {
  expect(await user({ [name]: content }).file(name)).toMatchObject({ client, found: [], servers: [{ name: "s" }] });
});

test.each([
  ["settings.json", { context_servers: {} }, "Zed"],
  [".claude/settings.json", one(OK), "reads no servers"],
  ["package.json", { name: "mine" }, "package"],
])("%s with %j is left alone", async (name, content, cause) => {
  const { run, home } = user({ [name]: content });
  const { code, stderr } = await run("install", "--client-config", join(home, name));
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(JSON.parse(readFileSync(join(home, name), "utf8"))).toEqual(content);
});

test("--all checks each config that there is, and starts nothing that a project names", async () => {
  const touch = { command: BUN, args: ["-e", 'require("fs").writeFileSync("started", "")'] };
  const { doctor, run, home } = user({
    ".codex/config.toml": "a =",
    ".copilot/mcp-config.json": one({ command: BINARY, args: ["mock"] }),
    "work/opencode.json": { mcp: { s: { type: "local", command: [touch.command, ...touch.args] } } },
  });
  const { clients, code } = await doctor("--all", "--connect");
  expect(clients.map(({ client, ok, servers }) => [client, ok, servers[0]?.tools > 0])).toEqual([
    ["codex", false, false],
    ["opencode", true, false],
    ["copilot", true, true],
  ]);
  expect([code, existsSync(join(home, "work/started"))]).toEqual([1, false]);
  expect((await run("doctor", "--all")).stdout).toContain("3 configs checked, 1 with errors.");
  expect((await run("doctor", "--all", "--client", "codex")).code).toBe(2);
});

test("of opencode's files, the one that has the last word on a server is named", async () => {
  const having = { mcp: { s: { type: "local", command: [BUN] } } };
  const { file, home } = user({
    "opencode.json": having,
    "work/opencode.json": having,
    ".opencode/opencode.json": having,
  });
  for (const name of ["opencode.json", "work/opencode.json"]) {
    expect((await file(name)).findings).toMatchObject([
      { code: "shadowed", message: expect.stringContaining(join(home, ".opencode", "opencode.json")) },
    ]);
  }
  expect((await file(".opencode/opencode.json")).found).toEqual([]);
});

test("each of opencode's user-level files is pointed to, and checked by --all", async () => {
  const having = (program) => ({ mcp: { [program]: { type: "local", command: [program] } } });
  const { doctor } = user({
    ".config/opencode/opencode.json": having("one"),
    ".config/opencode/opencode.jsonc": having("two"),
  });
  expect((await doctor("--client", "opencode")).findings.at(-1)).toMatchObject({
    code: "other_config",
    message: expect.stringMatching(/opencode\.json$/),
  });
  expect((await doctor("--all")).clients.map(({ servers }) => servers[0].name)).toEqual(["two", "one"]);
});
