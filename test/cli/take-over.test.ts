import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import { CLIENT_CONFIGS } from "../../src/clients/known.ts";
import { filesUnder } from "../install/fake-home.ts";
import { modeHere, withSlashes } from "../support/platform.ts";
import { httpServer, rawServer } from "../support/real-servers.ts";
import { permit, rewrite, SETTINGS, user } from "./take-over-user.ts";

const KEY = "sk-made-up-5e1f09c2ab7d4463";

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

test("doctor does not pass a front while a server behind it cannot start", async () => {
  const { takeOver, run } = user("claude-code", { fine: rawServer(), notes: rawServer() });
  const [{ file }] = (await takeOver()).fronts;
  const doctor = async (notes, ...args) => {
    rewrite(file, (front) => ({ ...front, mcpServers: { ...front.mcpServers, notes } }));
    return JSON.parse((await run(["doctor", "--json", ...args])).stdout);
  };
  const failing = (code) => ({
    ok: false,
    findings: [{ code, server: "notes", message: expect.stringContaining(file) }],
  });
  expect(await doctor(rawServer())).toMatchObject({ ok: true, findings: [] });
  expect(await doctor({ command: "/no/such/program" })).toMatchObject(failing("missing_command"));
  const exiting = { command: process.execPath, args: ["-e", "process.exit(3)"] };
  expect(await doctor(exiting, "--connect")).toMatchObject(failing("connect_failed"));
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

const DENYING = {
  "claude-code": [".claude/settings.json", { permissions: { deny: ["mcp__notes__pid"] } }],
  gemini: [".gemini/settings.json", { tools: { exclude: ["mcp_notes_pid"] } }],
  opencode: ["opencode.json", { permission: { notes_pid: "deny" } }],
};

test.each(Object.keys(DENYING))("%s: a rule holds in a project that the take-over never saw", async (name) => {
  const [file, rules] = DENYING[name];
  const { takeOver, call } = user(name, { notes: rawServer() }, { [`other/${file}`]: rules });
  const { logs } = await takeOver();
  expect(await call("notes___pid")).toMatch(/^\d+$/);
  expect(await call("notes___pid", {}, "other")).toContain("settings withhold it");
  expect(await call("notes___env", {}, "other")).toContain("PATH");
  expect(fs.readFileSync(logs[0], "utf8")).toMatch(
    new RegExp(`notes___pid is withheld.*--take-over --client ${name} `),
  );
});

test("a rule added later holds under either name, doctor tells of it, and the next run carries it", async () => {
  const { takeOver, call, run, home } = user("claude-code", { notes: rawServer() });
  const findings = async () =>
    JSON.parse((await run(["doctor", "--json"])).stdout).findings.filter(({ code }) => code !== "tools_filtered");
  await takeOver();
  expect(await findings()).toEqual([]);
  permit(home, { deny: ["mcp__toolbox__notes___pid"], ask: ["mcp__notes__env"] });
  for (const tool of ["notes___pid", "notes___env"]) expect(await call(tool)).toContain("settings withhold it");
  expect(await findings()).toMatchObject([
    { code: "stale_take_over", message: expect.stringContaining("notes___pid and notes___env") },
  ]);
  expect((await takeOver()).fronts).toMatchObject([{ deny: ["notes___pid"], direct: ["notes___env"] }]);
  expect(await findings()).toEqual([]);
});

test("doctor tells of an allowance that was withdrawn, of a new hook, and of an entry that is gone", async () => {
  const settings = { permissions: { allow: ["mcp__notes"] } };
  const { takeOver, run, home, path } = user("claude-code", { notes: rawServer() }, { [SETTINGS]: settings });
  const doctor = async () => (await run(["doctor"])).stdout;
  const file = join(home, SETTINGS);
  await takeOver();
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace('"mcp__notes"', '"Read"'));
  expect(await doctor()).toContain("no longer follow from yours");
  fs.writeFileSync(file, JSON.stringify({ hooks: { PreToolUse: [{ matcher: "mcp__notes__.*", hooks: [] }] } }));
  expect(await doctor()).toMatch(/notes should no longer be behind the front. A hook/);
  fs.writeFileSync(path, '{"mcpServers": {}}');
  expect(await run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("toolbox is gone") });
  await run(["uninstall"]);
  expect((await run(["doctor"])).code).toBe(0);
});

test.each([
  ["claude-code", ({ home }) => permit(home, { allow: ["mcp__toolbox__call_tool"] })],
  ["claude-code", ({ home }) => permit(home, { allow: ["mcp__toolbox"] }, "work/.claude/settings.local.json")],
  ["gemini", ({ add, config }) => add("toolbox", { ...config().servers.get("toolbox"), trust: true })],
  [
    "codex",
    ({ add, config }) => add("toolbox", { ...config().servers.get("toolbox"), default_tools_approval_mode: "approve" }),
  ],
])(
  "%s: once the user lets the front run unasked, a new server does not slip in behind it (%#)",
  async (name, allow) => {
    const person = user(name, { old: rawServer() });
    await person.takeOver();
    allow(person);
    person.add("fresh", rawServer());
    expect(await person.takeOver()).toMatchObject({
      fronts: [{ servers: ["old"] }],
      left: [{ server: "fresh", reason: expect.stringContaining("would run unasked") }],
    });
  },
);

test("a server that someone adds to .mcp.json does not start behind an entry that was approved", async () => {
  const { takeOver, home } = user("claude-code", {}, { "work/.mcp.json": { mcpServers: { old: rawServer() } } });
  const [file, local] = [".mcp.json", ".claude/settings.local.json"].map((name) => join(home, "work", name));
  await takeOver(["--client-config", file]);
  rewrite(local, (settings) => ({ ...settings, enabledMcpjsonServers: ["toolbox-project"] }));
  rewrite(file, ({ mcpServers }) => ({ mcpServers: { ...mcpServers, fresh: rawServer() } }));
  expect((await takeOver(["--client-config", file])).left[0].reason).toContain("not approved");
  rewrite(local, (settings) => ({ ...settings, enabledMcpjsonServers: ["toolbox-project", "fresh"] }));
  expect((await takeOver(["--client-config", file])).left).toEqual([]);
});

test("guards add up from run to run, with those typed into the entry, and a slip in one is pointed out", async () => {
  const { takeOver, run, add, config } = user("cursor", { notes: rawServer() });
  const retype = (from, to) => {
    const entry = config().servers.get("toolbox");
    add("toolbox", { ...entry, args: entry.args.map((arg) => (arg === from ? to : arg)) });
  };
  await takeOver(["--deny", "die"]);
  retype("die", "die,pid");
  const { stdout } = await run(["install", "--take-over", "--deny", "enx"]);
  expect(stdout).toContain("Denied by --deny: die,pid,enx");
  expect(stdout).toMatch(/--deny "enx" matches nothing/);
  retype("die,pid,enx", "pid");
  await takeOver();
  expect(config().servers.get("toolbox").args.join(" ")).toMatch(/--deny pid( |$)/);
});

test("--direct leaves the client to ask about a tool whose whole server was allowed", async () => {
  const settings = { permissions: { allow: ["mcp__notes"] } };
  const { takeOver } = user("claude-code", { notes: rawServer() }, { [SETTINGS]: settings });
  const [{ rules }] = (await takeOver(["--direct", "die"])).fronts;
  expect(rules.map(({ tool }) => tool)).toEqual(["search_tools", "call_read_tool", "call_tool"]);
});

test("under Gemini CLI, each server gets the variables that it did", async () => {
  const naming = rawServer("", { R: "$MY_REGION", K: "$MY_API_KEY", PYTHONPATH: "/lib" });
  const { takeOver, call } = user("gemini", { naming, plain: rawServer() });
  const env = { MY_REGION: "north", MY_API_KEY: KEY };
  await takeOver([], env);
  const [named, plain] = await Promise.all(
    ["naming", "plain"].map((key) => call(`${key}___env`, env).then(JSON.parse)),
  );
  expect([named.R, named.K, named.PYTHONPATH]).toEqual(["north", KEY, undefined]);
  expect([plain.MY_REGION, plain.MY_API_KEY]).toEqual(["north", undefined]);
});

test("a note says when the servers start more slowly than the front waits, until its advice is taken", async () => {
  const { takeOver, add, config } = user("cursor", { notes: rawServer() });
  const slowNotes = async (waitMs) =>
    (await takeOver([], { MCP_UPSTREAM_WAIT_MS: waitMs })).notes.filter((note) => note.includes("to start"));
  expect(await slowNotes("600000")).toEqual([]);
  expect(await slowNotes("1")).toEqual([
    expect.stringMatching(/waits 0.001 s .* set MCP_UPSTREAM_WAIT to [1-9]\d* in the env of toolbox/),
  ]);
  for (const env of [{ MCP_UPSTREAM_WAIT: "600" }, { MCP_UPSTREAM_WAIT_MS: "600000" }]) {
    add("toolbox", { ...config().servers.get("toolbox"), env });
    expect(await slowNotes("1")).toEqual([]);
  }
});

test("a server that fails stays with the end of its stderr, and a project's file without servers is not suggested", async () => {
  const failing = { command: process.execPath, args: ["-e", "console.error('set DB_HOST first'); process.exit(3)"] };
  const { takeOver } = user("opencode", { notes: rawServer(), failing }, { "work/opencode.json": { theme: "dark" } });
  const { left, notes } = await takeOver();
  expect(left).toEqual([{ server: "failing", reason: expect.stringContaining("set DB_HOST first") }]);
  expect(notes.join()).not.toContain("servers of its own");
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
