/** Causes that lie outside an entry's own keys. test/clients/oracle/configs holds the verdicts against the clients. */
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { witnessSite } from "../clients/oracle/configs/site.ts";
import { startTry } from "../install/fake-home.ts";
import { rawServer } from "../support/real-servers.ts";
import { user } from "./doctor-user.ts";

const BUN = process.execPath;
const OK = { command: BUN };
const ABSENT = { command: "no-such-program" };
const CODEX = `[mcp_servers.s]\ncommand = ${JSON.stringify(BUN)}\n`;
const one = (s) => ({ mcpServers: { s } });
const opencode = { mcp: { s: { type: "local", command: [BUN] } } };
const TRUSTED = { GEMINI_CLI_TRUST_WORKSPACE: "true" };

test("from inside a project, the faults of its file count for the client", async () => {
  const files = { ".claude.json": one(OK), "work/.mcp.json": { mcpServers: { theirs: ABSENT } } };
  const { doctor, file } = user(files, {}, "work/sub");
  const result = await doctor("--client", "claude-code");
  expect(result).toMatchObject({ code: 1, found: ["- error other_config"], servers: [{ status: "ok" }] });
  expect(result.findings[0].message).toMatch(/theirs: The command no-such-program .*--client-config .*\.mcp\.json$/s);
  expect((await doctor("--all")).clients.map(({ ok }) => ok)).toEqual([true, false]);
  expect(await file(".claude.json")).toMatchObject({ code: 0, notes: [expect.stringMatching(/\.mcp\.json$/)] });
});

test("--all looks as far up as each client does", async () => {
  const above = { "work/.mcp.json": one(OK), "work/opencode.json": opencode, "work/.codex/config.toml": CODEX };
  async function seen(more) {
    const { doctor, home } = user({ ...above, "work/.gemini/settings.json": one(OK), ...more }, {}, "work/sub");
    return (await doctor("--all")).clients.map(({ config }) => relative(home, config).replaceAll("\\", "/"));
  }
  expect(await seen({})).toEqual(["work/.mcp.json", "work/opencode.json"]);
  expect(await seen({ "work/.git/HEAD": "" })).toEqual([
    "work/.mcp.json",
    "work/.codex/config.toml",
    "work/opencode.json",
  ]);
  expect(await seen({ "work/sub/.git/HEAD": "", ".opencode/opencode.json": opencode })).toEqual([
    "work/.mcp.json",
    ".opencode/opencode.json",
  ]);
});

test.each([
  [
    "gemini",
    { ".gemini/settings.json": one(OK), "work/.gemini/settings.json": '{"ui": {},}' },
    TRUSTED,
    "trailing comma",
  ],
  ["gemini", { ".gemini/settings.json": one(OK), ".gemini/trustedFolders.json": "{," }, {}, "trustedFolders.json:1:2"],
  [
    "opencode",
    { ".config/opencode/opencode.json": opencode, "work/opencode.json": { mcp: { b: OK } } },
    {},
    "type is missing",
  ],
  [
    "opencode",
    { ".config/opencode/opencode.json": { ...opencode, tools: { a: "deny" } } },
    {},
    "tools.a must be true or false",
  ],
  ["codex", { ".codex/config.toml": `profile = "work"\n${CODEX}` }, {}, "profile is no longer supported"],
  ["codex", { ".codex/config.toml": Buffer.from(`${CODEX}args = ["café"]\n`, "latin1") }, {}, "not saved as UTF-8"],
])("what keeps %s from starting is told by doctor and by install: %#", async (client, files, env, cause) => {
  const { doctor, run } = user(files, env);
  const { findings, servers } = await doctor("--client", client);
  expect(findings.filter(({ severity }) => severity === "error")).toMatchObject([
    { message: expect.stringContaining(cause) },
  ]);
  expect(servers).toMatchObject([{ status: "broken" }]);
  const { notes } = JSON.parse((await run("install", "--client", client, "--dry-run", "--json")).stdout);
  expect(notes).toContainEqual(expect.stringContaining(cause));
});

test.each([
  ["claude-code", ".claude/settings.json", one(OK)],
  ["claude-code", "work/.claude/mcp.json", one(OK)],
  ["codex", ".codex/config.json", one(OK)],
  ["gemini", ".gemini/mcp.json", one(OK)],
  ["copilot", ".copilot/mcp.json", { servers: { s: OK } }],
])("servers that %s never sees in %s are pointed out", async (client, name, content) => {
  const { doctor, home } = user({ [name]: content });
  const stray = { code: "misplaced", message: expect.stringContaining(`${join(home, name)}. Move "s"`) };
  expect((await doctor("--client", client)).findings).toMatchObject([{ code: "no_config" }, stray]);
  expect((await doctor("--all")).clients).toMatchObject([{ client, findings: [{}, stray] }]);
});

test("the file of Claude Code's early versions, which it prefers, is told by doctor and by install", async () => {
  const { doctor, run } = user({ ".claude.json": one(OK), ".claude/.config.json": { mcpServers: { old: OK } } });
  const expected = { found: ["- error misplaced"], servers: [{ status: "broken" }] };
  expect(await doctor("--client", "claude-code")).toMatchObject(expected);
  expect((await run("install", "--client", "claude-code", "--dry-run")).stdout).toContain("ignores this file");
});

test("a leftover copy of a server that the client has is no finding", async () => {
  const { doctor } = user({ ".claude.json": one(OK), ".claude/settings.json": one(OK) });
  expect((await doctor("--client", "claude-code")).found).toEqual([]);
});

test("servers that Claude Code has only in another folder are named, and an empty list is not called OK", async () => {
  const { run } = user({ ".claude.json": { projects: { "/elsewhere": one(OK) } } });
  const { stdout } = await run("doctor", "--client", "claude-code");
  expect(stdout).toMatch(/"s" for other folders only.*This file has no servers/s);
});

test("a project's copy of mcp-rig is run only if its file is named", async () => {
  const { doctor, file, home } = user({
    "work/.mcp.json": one({ command: BUN, args: ["./mcp-rig/src/main.js"] }),
    "work/mcp-rig/src/main.js": 'require("fs").writeFileSync("ran", "")',
  });
  await Promise.all([doctor("--all"), doctor("--client", "claude-code")]);
  expect(existsSync(join(home, "work/ran"))).toBe(false);
  await file("work/.mcp.json");
  expect(existsSync(join(home, "work/ran"))).toBe(true);
});

test.each([
  [one(OK), "error invalid_entry", 'directly under "mcpServers"'],
  [{ serverUrl: "https://mcp.invalid" }, "error invalid_entry", 'goes under "url"'],
  [{ command: `${BUN} ` }, "error missing_command", "spaces or quotes"],
  [{ command: BUN, args: [`"${BUN}"`] }, "error wrong_quoting", "spaces or quotes"],
  [{ command: BUN, args: ["server.js --stdio"] }, "error wrong_quoting", "several words"],
  [{ command: "C:\tools\node.exe" }, "error wrong_quoting", "Write each one twice"],
  [{ ...OK, env: { DATA: "C:\\Users\new" } }, "warning wrong_quoting", "starts an escape"],
])("%j gets its cause", async (entry, found, cause) => {
  const result = await user({ "work/.mcp.json": one(entry) }).file("work/.mcp.json");
  expect(result.found).toEqual([`s ${found}`]);
  expect(result.findings[0].message).toContain(cause);
});

test("--connect waits no longer than the client, and says whose limit it met", async () => {
  const files = { ".claude.json": one(rawServer("silent")) };
  const said = async (env, ...args) =>
    (await user(files, env).file(".claude.json", "--connect", ...args)).findings[0].message;
  const [theirs, ours] = await Promise.all([said({ MCP_TIMEOUT: "500" }), said({}, "--timeout", "1")]);
  expect(theirs).toMatch(/waits 0.5 s.*MCP_TIMEOUT.*within 0.5 s/);
  expect(ours).toMatch(/waits 30 s.*raise --timeout.*within 1 s/);
});

test.each([
  ["claude-code", "only-sse", {}, undefined],
  ["copilot", "only-sse", {}, ["error", 'with "type": "sse"']],
  ["copilot", "new", { type: "sse" }, ["error", 'Write "type": "http"']],
  ["copilot", "moved", {}, ["warning", "follows a redirect"]],
  ["gemini", "moved", {}, ["error", "It redirects to"]],
  ["copilot", "wrong-key", {}, ["warning", "wants a sign-in"]],
  ["copilot", "wrong-key", { headers: { authorization: "Bearer x" } }, ["error", "refuses the entry's Authorization"]],
])("for %s, the HTTP server %s with %j gets %j", async (client, id, more, expected) => {
  using site = witnessSite([]);
  const { file } = user({ "c.json": one({ type: "http", url: `${site.origin}/${id}`, ...more }) });
  const { findings } = await file("c.json", "--client", client, "--connect");
  expect(findings).toMatchObject(
    expected ? [{ severity: expected[0], message: expect.stringContaining(expected[1]) }] : [],
  );
});

test.each(["work/.github/mcp.json", "work/.mcp.json"])("install does not hide the bare servers of %s", async (name) => {
  const { run, home } = user({ [name]: { theirs: OK } });
  const { code, stderr } = await run("install", "--client-config", join(home, name));
  expect([code, stderr]).toEqual([2, expect.stringContaining("would hide them")]);
  expect(await Bun.file(join(home, name)).json()).toEqual({ theirs: OK });
});

test("try --only names the configs above this folder that stay", async () => {
  const { home } = user({ "work/.mcp.json": one(OK) }, {}, "work/sub");
  const args = ["--client", "claude-code", "--only", "--mode", "search"];
  using session = await startTry(args, { env: { HOME: home }, cwd: join(home, "work/sub") });
  expect((await session.end()).stdout).toMatch(/not set aside: those in .*work.\.mcp\.json/);
});
