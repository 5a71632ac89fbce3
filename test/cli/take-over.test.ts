import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { parseConfig } from "../../src/client-config/config-text.ts";
import { launchIn, withLaunch } from "../../src/client-config/entry-form.ts";
import { CLIENT_CONFIGS, configTarget } from "../../src/clients/known.ts";
import { connect } from "../../src/connect/connect.ts";
import { filesUnder } from "../install/fake-home.ts";
import { cleanEnv, rig } from "../support/binary.ts";
import { modeHere, stateFolderIn, withSlashes } from "../support/platform.ts";
import { httpServer, rawServer } from "../support/real-servers.ts";
import { scratch } from "../support/scratch.ts";

const KEY = "sk-made-up-5e1f09c2ab7d4463";

/** A home in which one client has these servers. `files` go by their paths in it, and `work` is the working folder. */
function user(name, servers, files = {}) {
  const home = scratch({ "work/.keep": "", ...files });
  const target = configTarget({ client: name }, { platform: process.platform, env: cleanEnv({ HOME: home }) });
  const config = () => parseConfig(target, fs.existsSync(target.path) ? fs.readFileSync(target.path, "utf8") : "");
  const add = (key, { command, args, env = {}, ...rest }) => {
    fs.mkdirSync(dirname(target.path), { recursive: true });
    fs.writeFileSync(
      target.path,
      config().with(key, command ? withLaunch(target.client, rest, { command, args, env }) : rest).text,
    );
  };
  for (const [key, entry] of Object.entries(servers)) add(key, entry);
  const run = (args, env) => rig([...args, "--client", name], { env: { HOME: home, ...env }, cwd: join(home, "work") });
  return {
    home,
    path: target.path,
    config,
    add,
    run,
    async takeOver(args = [], env = {}) {
      const { stdout, stderr } = await run(["install", "--take-over", "--json", ...args], env);
      expect(stdout, stderr).toStartWith("{");
      return JSON.parse(stdout);
    },
    /** Every file and folder but the state folder. */
    snapshot: () =>
      filesUnder(home)
        .filter((path) => !path.startsWith(stateFolderIn(home)) && !stateFolderIn(home).startsWith(path))
        .map((path) => [path, fs.statSync(path).isFile() && fs.readFileSync(path, "latin1")]),
    /** Calls a real tool through the entry, started with these variables beside its own. */
    async call(tool, env = {}) {
      const entry = launchIn(config().servers.get("toolbox"));
      const front = await connect(
        { ...entry, env: { ...entry.env, ...env, MCP_UPSTREAM_WAIT_MS: "50000" } },
        { sdk: "v2", timeoutMs: 50_000 },
      );
      const result = await front
        .request("tools/call", { name: "call_tool", arguments: { name: tool } })
        .catch((error) => error)
        .finally(front.close);
      return result.content?.[0].text ?? result.message;
    },
  };
}

test.each(CLIENT_CONFIGS.map(({ name }) => name))(
  "%s: a server moves into a private file, works there, and comes back",
  async (name) => {
    const { config, run, snapshot, call, home } = user(name, { notes: rawServer("", { API_KEY: KEY, PRICE: "5$" }) });
    const before = snapshot();
    const { stdout, code } = await run(["install", "--take-over"]);
    expect([code, [...config().servers.keys()]]).toEqual([0, ["toolbox"]]);
    expect(stdout).toMatch(
      /Behind toolbox: notes.*In every request: about [\d,]+ tokens for 12 tools before, about [\d,]+ tokens for 3 tools after/s,
    );
    expect(stdout.includes("already defers")).toBe(name === "claude-code" || name === "codex");
    expect(config().text + stdout).not.toContain(KEY);
    const holders = filesUnder(home).filter(
      (path) => fs.statSync(path).isFile() && fs.readFileSync(path, "utf8").includes(KEY),
    );
    expect(new Set(holders.map((path) => fs.statSync(path).mode & 0o777))).toEqual(new Set([modeHere(0o600)]));
    expect(JSON.parse(await call("notes___env"))).toMatchObject({ API_KEY: KEY, PRICE: "5$" });
    expect((await run(["uninstall"])).stdout).toContain("Brought back: notes");
    expect(snapshot()).toEqual(before);
  },
);

test("a second run takes in what was added, and keeps the name and options; a third changes nothing", async () => {
  const { takeOver, add, config, run, path } = user("codex", { a: rawServer(), b: rawServer() });
  expect(await takeOver(["--servers", "a", "--name", "mine", "--mode", "full", "--deny", "die"])).toMatchObject({
    added: ["mine"],
    removed: ["a"],
  });
  add("c", rawServer());
  add("mine", {
    ...config().servers.get("mine"),
    tools: { a___pid: { approval_mode: "prompt" }, a___env: { approval_mode: "approve" } },
  });
  expect((await takeOver()).fronts).toMatchObject([{ name: "mine", servers: expect.arrayContaining(["a", "b", "c"]) }]);
  expect(config().servers.get("mine").args.join(" ")).toMatch(/--mode full .*--deny die/);
  expect(config().servers.get("mine").tools).toEqual({ a___pid: { approval_mode: "prompt" } });
  const { ino } = fs.statSync(path);
  expect([(await takeOver()).changed, fs.statSync(path).ino]).toEqual([false, ino]);
  await run(["uninstall"]);
  expect([...config().servers.keys()].sort()).toEqual(["a", "b", "c"]);
});

test("a server that cannot work behind the front stays, with the reason", async () => {
  await using guarded = httpServer("handshake", { token: "only-the-client-has-it" });
  const hooks = { PreToolUse: [{ matcher: "mcp__hooked__.*", hooks: [] }] };
  const { takeOver, config } = user(
    "claude-code",
    {
      ...Object.fromEntries(
        ["fine", "hooked", "denied", "asked", "off", "twin", "delegated"].map((key) => [key, rawServer()]),
      ),
      signed: { type: "http", url: guarded.url },
      broken: { command: "/no/such/program", args: [], env: {} },
      unset: rawServer("", { TOKEN: "${NOT_SET}" }),
    },
    {
      ".claude/settings.json": {
        hooks,
        permissions: { deny: ["mcp__denied"], ask: ["mcp__asked__*"] },
        disabledMcpServers: ["off"],
      },
      ".claude/agents/helper.md": "---\nname: helper\ndisallowedTools: mcp__delegated__die\n---\nHelp.",
      "work/.mcp.json": { mcpServers: { twin: rawServer() } },
    },
  );
  const { left, fronts } = await takeOver();
  expect(fronts[0].servers).toEqual(["fine"]);
  expect(Object.fromEntries(left.map(({ server, reason }) => [server, reason]))).toEqual({
    hooked: expect.stringContaining("A hook in"),
    denied: expect.stringContaining("deny all its tools"),
    asked: expect.stringContaining("guards all its tools"),
    off: expect.stringContaining("switched off"),
    twin: expect.stringContaining("same name"),
    delegated: expect.stringContaining("helper.md"),
    signed: expect.stringContaining("sign-in"),
    broken: expect.stringContaining("does not exist"),
    unset: expect.stringContaining("${NOT_SET} is not set"),
  });
  expect(config().servers.size).toBe(10);
});

test("a remote server moves, unless it offers a sign-in that its entry has no key for", async () => {
  await using open = httpServer("handshake");
  using offering = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request) =>
      request.url.includes("/.well-known/")
        ? Response.json({ authorization_servers: [open.url] })
        : fetch(open.url, request),
  });
  const url = `${offering.url}mcp`;
  const { takeOver } = user("cursor", {
    open: { url: open.url },
    anonymous: { url },
    keyed: { url, headers: { "X-Api-Key": KEY } },
  });
  expect(await takeOver()).toMatchObject({
    fronts: [{ servers: ["open", "keyed"] }],
    left: [{ server: "anonymous", reason: expect.stringContaining("offers a sign-in") }],
  });
});

test("Claude Code's three scopes get an entry each, and a project's rules stay in that project", async () => {
  const { takeOver, run, snapshot, home, path, config } = user(
    "claude-code",
    { everywhere: rawServer() },
    {
      "work/.mcp.json": { mcpServers: { shared: rawServer() } },
      "work/.claude/settings.json": { permissions: { deny: ["mcp__everywhere__die", "mcp__local__die"] } },
    },
  );
  const work = join(home, "work");
  fs.writeFileSync(
    path,
    JSON.stringify(
      { ...config().root, projects: { [withSlashes(work)]: { mcpServers: { local: rawServer() } } } },
      null,
      2,
    ),
  );
  const before = snapshot();
  expect((await takeOver()).fronts).toMatchObject([
    { name: "toolbox", deny: [], direct: ["everywhere___die"] },
    { name: "toolbox-local", project: withSlashes(work), deny: ["local___die"] },
  ]);
  expect((await takeOver(["--client-config", ".mcp.json"])).fronts).toMatchObject([
    { name: "toolbox-project", servers: ["shared"] },
  ]);
  const local = JSON.parse(fs.readFileSync(join(work, ".claude/settings.local.json"), "utf8"));
  expect(local.permissions.deny).toEqual(["mcp__toolbox__everywhere___die"]);
  await run(["uninstall"]);
  await run(["uninstall", "--client-config", ".mcp.json"]);
  expect(snapshot()).toEqual(before);
});

test("doctor starts the front with the variables that Claude Code would give it", async () => {
  const { takeOver, run } = user("claude-code", { notes: rawServer("", { A: "${LEVEL}" }) });
  await takeOver([], { LEVEL: "debug" });
  expect((await run(["doctor", "--connect"], { LEVEL: "debug" })).code).toBe(0);
  expect((await run(["doctor", "--connect"])).stdout).toContain("${LEVEL} is not set");
});

test("a tool that comes later is withheld if a rule names it, and a server inherits what it did", async () => {
  const tools = (...names) => JSON.stringify(names.map((name) => ({ name, inputSchema: { type: "object" } })));
  const { takeOver, call } = user(
    "claude-code",
    { notes: rawServer() },
    { ".claude/settings.json": { permissions: { ask: ["mcp__notes__p*"] } } },
  );
  await takeOver([], { TOOLS: tools("echo") });
  expect(await call("notes___pid", { TOOLS: tools("env", "pid") })).toContain("Unknown tool");
  expect(await call("notes___env", { TOOLS: tools("env", "pid"), AWS_PROFILE: "work" })).toContain(
    '"AWS_PROFILE":"work"',
  );
});

test("what was changed meanwhile outlives the undo, and no key is lost to a new server of the same name", async () => {
  const { takeOver, run, add, config, home, path } = user("opencode", {
    a: rawServer(),
    b: rawServer("", { API_KEY: KEY }),
  });
  fs.writeFileSync(path, JSON.stringify({ ...config().root, permission: { a_die: "ask" } }, null, 2));
  const [{ file }] = (await takeOver()).fronts;
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(KEY, "rotated-key"));
  add("b", { command: "other", args: [], env: {} });
  fs.writeFileSync(path, config().text.replace("{", '{\n  // mine\n  "theme": "dark",'));
  expect((await run(["uninstall"])).stdout).toContain("A new server named b");
  expect(config().text).toContain("// mine");
  expect(config().root).toEqual({
    theme: "dark",
    permission: { a_die: "ask" },
    mcp: { a: expect.anything(), b: { type: "local", command: ["other"] } },
  });
  expect(
    filesUnder(home).some((each) => each.endsWith(".bak") && fs.readFileSync(each, "utf8").includes("rotated-key")),
  ).toBe(true);
});

test("the same bytes come back around plain installs, and with a byte-order mark", async () => {
  const { takeOver, run, snapshot, path, config } = user("cursor", { a: rawServer() });
  fs.writeFileSync(path, `\ufeff${config().text.replaceAll("\n", "\r\n")}`);
  let before = snapshot();
  await takeOver();
  await run(["uninstall"]);
  expect(snapshot()).toEqual(before);

  fs.writeFileSync(path, `// mine\n${JSON.stringify({ mcpServers: { a: rawServer() } }, null, "\t")}`);
  before = snapshot();
  await run(["install", "--tools", "0"]);
  expect((await takeOver()).left).toEqual([{ server: "fake-mcp-full", reason: "It is mcp-rig's own." }]);
  await run(["uninstall"]);
  expect(snapshot()).toEqual(before);
});

test("a dry run writes nothing, and read-only settings keep a guarded server in place until --force", async () => {
  const { takeOver, home } = user(
    "claude-code",
    { a: rawServer("", { API_KEY: KEY }) },
    { ".claude/settings.json": { permissions: { ask: ["mcp__a__die"] } } },
  );
  fs.chmodSync(join(home, ".claude/settings.json"), 0o444);
  expect((await takeOver()).left).toEqual([{ server: "a", reason: expect.stringContaining("read-only; --force") }]);
  const before = filesUnder(home);
  const dry = await takeOver(["--force", "--dry-run"]);
  expect(dry).toMatchObject({ dry_run: true, removed: ["a"], fronts: [{ direct: ["a___die"] }] });
  expect([JSON.stringify(dry).includes(KEY), filesUnder(home)]).toEqual([false, before]);
});

test.each([
  [["--take-over", "--servers", "note"], 'Did you mean "notes"?'],
  [["--take-over", "--name", "my tools"], "letters, digits and hyphens"],
  [["--take-over", "--upstream", "x.json"], "--upstream cannot go with --take-over"],
  [["--take-over", "--mode", "full,search"], "one --mode"],
  [["--servers", "notes"], "need --take-over"],
])("install %j is refused", async (args, message) => {
  const { run, snapshot } = user("desktop", { notes: rawServer() });
  const before = snapshot();
  expect(await run(["install", ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(snapshot()).toEqual(before);
});

test("install --upstream warns of doubling, and has each client pass on what the servers name", async () => {
  const env = { LEVEL: "debug", API_KEY: KEY, HTTPS_PROXY: "http://proxy.invalid:8080" };
  const plan = async (name, ownFile) => {
    const servers = { notes: rawServer("", { A: "${LEVEL}", B: "${API_KEY}" }) };
    const { run, path, home } = user(name, servers, { "servers.json": { mcpServers: servers } });
    const upstream = ownFile ? path : join(home, "servers.json");
    return JSON.parse((await run(["install", "--upstream", upstream, "--dry-run", "--json"], env)).stdout);
  };
  expect((await plan("claude-code", true)).notes.join()).toMatch(/runs twice.*--take-over/);
  expect((await plan("codex")).diff).toMatch(/env_vars = \["LEVEL", "API_KEY", "HTTPS_PROXY", .*"SSL_CERT_FILE"/);
  expect((await plan("gemini")).diff).toContain('"LEVEL": "${LEVEL:-}"');
  const desktop = await plan("desktop");
  expect(desktop.diff).toMatch(/"LEVEL": "debug",\s+\+\s+"HTTPS_PROXY"/);
  expect(desktop.notes).toEqual([expect.stringContaining("The check had API_KEY from this shell")]);
});
