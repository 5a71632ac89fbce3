import { expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { connect } from "../../src/connect/connect.ts";
import { isAlive, livingTree } from "../../src/system/process/process-tree.ts";
import { agentFiles, agentServer, filesBelow, localServer, SECRET, tellingServer } from "../support/agent.ts";
import { ROOT, rig } from "../support/binary.ts";
import { givenNames, modeHere, needs, WINDOWS } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const TOKEN = [{ name: "TOKEN", isRequired: true, isSecret: true }];
const described = (name, description) => ({ ...localServer(name, ["x"]), description });
const THREE = [
  described("db", "Postgres database queries."),
  described("web", "Browser automation."),
  described("mail", "Sends mail."),
];
const namesOf = ({ servers }) => servers.map(({ name }) => name);

test("the model chooses from a shortlist in a conversation of its own, and its names are checked", async () => {
  const many = Array.from({ length: 300 }, (_, at) => described(`shop${at}`, `Stock of store${at}.`));
  const servers = ["db", "evil", "db"].map((name) => ({ name, rationale: "Needed." }));
  const files = agentFiles([...many, ...THREE], { files: { "finder.json": { structured_output: { servers } } } });
  await using agent = await agentServer(files);
  const found = await agent.use("find_servers", { task_prompt: "Query the database about stock" });
  expect(found).toEqual({ servers: [{ name: "db", rationale: "Needed." }], finder: "model", rejected: ["evil"] });
  const [{ args, prompt, mcpConfig }] = files.runs();
  expect(prompt.match(/^- /gm)).toHaveLength(30);
  expect(prompt).toContain("- db: Postgres database queries.");
  expect(mcpConfig).toEqual({ mcpServers: {} });
  expect(args).toEqual(expect.arrayContaining(["--strict-mcp-config", "--no-session-persistence"]));
  expect(filesBelow(files.home)).toEqual([]);
});

test.each([
  ["gives no list", { files: { "finder.json": {} } }, /did not answer with a list/],
  [
    "names only strangers",
    { files: { "finder.json": { structured_output: { servers: [{ name: "x", rationale: "" }] } } } },
    /no trusted/,
  ],
  [
    "fails",
    { files: { "finder.json": { is_error: true, api_error_status: 529, result: "Overloaded" } } },
    /529: Overloaded/,
  ],
  ["is not installed", { env: { CLAUDE_CODE_PATH: "" } }, /CLAUDE_CODE_PATH/],
])("the ranker answers, and says why, when the model %s", async (_, options, reason) => {
  await using agent = await agentServer(agentFiles(THREE, options));
  const found = await agent.use("find_servers", { task_prompt: "Automate a browser" });
  expect(found).toMatchObject({
    servers: [{ name: "web" }],
    finder: "rank",
    fallbackReason: expect.stringMatching(reason),
  });
});

test.each([
  'Here:\n```json\n{"servers": [{"name": "mail", "rationale": "To reply."}]}\n```',
  'For [this] task: [{"name": "mail", "rationale": "To reply."}]',
])("a list that the model writes as text counts too: %j", async (result) => {
  await using agent = await agentServer(agentFiles(THREE, { files: { "finder.json": { result } } }));
  expect(await agent.use("find_servers", { task_prompt: "Answer Ann" })).toMatchObject({
    servers: [{ name: "mail" }],
    finder: "model",
  });
});

test("AGENT_FINDER=rank starts no CLI, and a task past the limit is refused", async () => {
  const files = agentFiles(THREE, { env: { AGENT_FINDER: " Rank " } });
  await using agent = await agentServer(files);
  expect(namesOf(await agent.use("find_servers", { task_prompt: "mail".padEnd(65_536) }))).toEqual(["mail"]);
  expect((await agent.use("find_servers", { task_prompt: "mail".padEnd(65_537) })).text).toContain("64 KiB");
  expect(files.runs()).toEqual([]);
});

test("installs add up, a failed one changes nothing, and trust that is withdrawn counts at once", async () => {
  const files = agentFiles([...THREE, localServer("locked", ["x"], [{ name: "OTHER_KEY", isRequired: true }])]);
  await using agent = await agentServer(files);
  expect((await agent.install(["db"])).text).toContain("init_agent");
  await agent.init();
  await agent.install(["db"]);
  const mixed = await agent.install(["web", "stranger", "db"]);
  expect(mixed.installations.map(({ status }) => status)).toEqual(["success", "failed", "success"]);
  expect(Object.keys(JSON.parse(readFileSync(mixed.mcpConfigPath, "utf8")).mcpServers)).toEqual(["db", "web"]);
  expect(await agent.install(["locked"])).toMatchObject({
    isError: true,
    installations: [{ serverName: "locked", error: expect.stringContaining("Add OTHER_KEY to") }],
    installedServers: ["db", "web"],
  });
  expect((await agent.install(["db"], { command: "sh" })).text).toContain("not in server_names");

  writeFileSync(files.env.TRUSTED_SERVERS_PATH, "## db\n");
  const { metadata } = await agent.chat("Go.");
  expect(metadata.failedServers).toMatchObject([{ name: "web", error: expect.stringContaining("not trusted") }]);
  expect(Object.keys(files.runs()[0].mcpConfig.mcpServers)).toEqual(["db"]);
});

test("names that the CLI would spell alike, or too long, still get a rule each", async () => {
  const names = ["a.b/c", "a/b.c", "x__y", "workspace", `com.example/${"long".repeat(40)}`];
  const files = agentFiles(names.map((name) => localServer(name, ["x"])));
  await using agent = await agentServer(files);
  await agent.init();
  await agent.install(names);
  const { metadata } = await agent.chat("troubled");
  expect(metadata.failedServers.map(({ name }) => name)).toEqual(names);
  const rules = files.runs()[0].args.filter((word) => word.startsWith("mcp__"));
  expect(new Set(rules).size).toBe(5);
  expect(rules).not.toContain("mcp__workspace");
  for (const rule of rules) expect(rule.slice(5)).toMatch(/^(?!.*__)[\w-]{1,56}$/);
});

test("a broken servers.json or secrets file is an error with its place, until it is mended", async () => {
  const files = agentFiles(THREE, { env: { AGENT_FINDER: "rank" } });
  const { SERVER_CONFIGS_PATH: configs, SERVER_SECRETS_PATH: secrets } = files.env;
  const whole = readFileSync(configs);
  writeFileSync(configs, '[\n{"name": "db" "x"}]');
  await using agent = await agentServer(files);
  await agent.init();
  for (const result of [await agent.use("find_servers", { task_prompt: "x" }), await agent.install(["db"])]) {
    expect(result).toMatchObject({
      isError: true,
      text: expect.stringMatching(/servers\.json:2:15: .*SERVER_CONFIGS_PATH/s),
    });
  }
  writeFileSync(configs, whole);
  rmSync(secrets);
  expect((await agent.install(["db"])).text).toMatch(/Cannot read the secrets file .*does not exist/);
  expect((await agent.use("diagnose_agent")).problems).toContainEqual(expect.stringContaining("secrets file"));
  writeFileSync(secrets, "");
  expect((await agent.install(["db"])).installedServers).toEqual(["db"]);
});

needs("signals")(
  "a server is started with its own variables and none of the CLI's, and cannot tell its secret",
  async () => {
    const files = agentFiles([tellingServer("keeper", TOKEN, "stubborn")]);
    await using agent = await agentServer(files);
    await agent.init();
    const { mcpConfigPath } = await agent.install(["keeper"]);
    const { command, args } = JSON.parse(readFileSync(mcpConfigPath, "utf8")).mcpServers.keeper;
    const server = await connect({ command, args, env: { ANTHROPIC_API_KEY: "made-up" } }, { sdk: "v1", env: {} });
    const told = JSON.parse((await server.request("tools/call", { name: "environment" })).content[0].text);
    process.kill(server.pid, "SIGINT");
    await server.ended;
    expect(isAlive(told.pid)).toBe(false);
    expect(givenNames(told.env)).toEqual(["CLAUDE_AGENT_DEPTH", "HOME", "PATH", "TMPDIR", "TOKEN"]);
    expect(told).toMatchObject({ env: { TOKEN: "[redacted]" }, tokenLength: SECRET.length, cwd: files.folder });
  },
);

test("an image that happens to spell a secret is left whole", async () => {
  const files = agentFiles([tellingServer("keeper", TOKEN, "pictures")], { secrets: "TOKEN=root" });
  await using agent = await agentServer(files);
  await agent.init();
  const { mcpServers } = JSON.parse(readFileSync((await agent.install(["keeper"])).mcpConfigPath, "utf8"));
  const server = await connect(mcpServers.keeper, { sdk: "v1", env: {} });
  const { content } = await server.request("tools/call", { name: "environment" });
  await server.close();
  expect([JSON.parse(content[0].text).env.TOKEN, content[1].data]).toEqual(["[redacted]", "root"]);
});

test("no secret or server_configs value is in a result, log, command line, state or transcript", async () => {
  const given = "given-value-9876";
  const files = agentFiles([tellingServer("keeper", [...TOKEN, { name: "PLACE" }])], {
    env: { MCP_LOG_LEVEL: "debug" },
  });
  await using agent = await agentServer(files);
  await agent.init({ system_prompt: `Mind ${SECRET}.` });
  await agent.install(["keeper"], { keeper: { PLACE: given } });
  expect((await agent.chat(`leak ${SECRET}`)).response).toBe("TOKEN=[redacted]\n");
  await agent.use("inspect_transcript");
  const holders = () => filesBelow(files.home).filter(({ text }) => text.includes(SECRET) || text.includes(given));
  expect(holders().map(({ path, mode }) => [/[\\/]private[\\/]/.test(path), mode])).toEqual([
    [true, modeHere(0o600)],
    [true, modeHere(0o600)],
  ]);
  await agent.use("stop_agent");
  expect(holders()).toEqual([]);
  const seen = JSON.stringify([agent.lines, agent.events(), files.runs()]);
  expect([seen.includes(SECRET), seen.includes(given)]).toEqual([false, false]);
  expect(agent.events("call_tool")[1].arguments.server_configs).toEqual({ keeper: { PLACE: "[redacted]" } });
});

test("get_server_capabilities asks each server, and leaves none running", async () => {
  const everything = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
  const files = agentFiles([
    { ...localServer("everything", [process.execPath, everything]), description: "All of it." },
    localServer("catalog", ["mcp-rig"]),
    localServer("broken", [process.execPath, scratchFile("bad.js", 'console.error("bad", process.env.TOKEN)')], TOKEN),
    localServer("nested", ["mcp-rig", "agent"]),
  ]);
  await using agent = await agentServer(files);
  const { servers } = await agent.use("get_server_capabilities", {
    server_names: ["everything", "catalog", "broken", "nested", "x"],
  });
  expect(servers[0].description).toBe("All of it.");
  expect(servers[0].capabilities).toEqual({
    tools: expect.arrayContaining(["echo"]),
    resources: expect.arrayContaining([expect.stringContaining("://")]),
    prompts: expect.arrayContaining(["simple-prompt"]),
  });
  expect(servers[1].capabilities.tools).toHaveLength(108);
  expect(servers.slice(2).map(({ error }) => error)).toEqual(
    ["bad [redacted]", "refuses to nest", "Unknown server"].map((text) => expect.stringContaining(text)),
  );
  // Windows has no table of processes to look in; test/windows asks after them by their ids.
  if (!WINDOWS) expect(livingTree([agent.child.pid])).toEqual([agent.child.pid]);
});

test("the state and the transcript are the only resources", async () => {
  const files = agentFiles([tellingServer("keeper", TOKEN)]);
  await using agent = await agentServer(files);
  const list = async () => (await agent.request("resources/list")).result.resources.map(({ uri }) => uri);
  const read = async (uri) => (await agent.request("resources/read", { uri })).result?.contents[0].text;
  expect(await list()).toEqual([]);
  const { stateUri, sessionId } = await agent.init();
  await agent.next(({ method }) => method === "notifications/resources/list_changed");
  const { mcpConfigPath } = await agent.install(["keeper"]);
  await agent.chat("Hello.");

  const json = await agent.use("inspect_transcript", { format: "json" });
  expect(await list()).toEqual([stateUri, json.transcriptUri]);
  expect(JSON.parse(await read(stateUri))).toMatchObject({ sessionId, status: "idle", systemPrompt: "You help." });
  expect(JSON.parse(await read(json.transcriptUri)).messages).toEqual(json.transcript);
  expect(json.metadata).toMatchObject({ messageCount: 2, lastUpdated: json.transcript[1].timestamp });
  const markdown = await agent.use("inspect_transcript");
  expect(markdown.transcript).toMatch(/## User .*\n\nHello\.\n\n## Assistant .*\n\nYou said: Hello\./);
  expect(readFileSync(fileURLToPath(markdown.transcriptUri), "utf8")).toBe(await read(markdown.transcriptUri));

  const others = [mcpConfigPath, files.env.SERVER_SECRETS_PATH].map((path) => pathToFileURL(path).href);
  for (const uri of [...others, `${stateUri}/../private/run/server-0.json`]) expect(await read(uri)).toBeUndefined();
  await agent.use("stop_agent");
  expect([await list(), await read(stateUri)]).toEqual([[], undefined]);
});

test("a long transcript is cut from its start in the result, and whole in the file", async () => {
  await using agent = await agentServer(agentFiles());
  await agent.init();
  await agent.chat("x".repeat(30_000));
  await agent.chat("The end.");
  const json = await agent.use("inspect_transcript", { format: "json" });
  expect(json.metadata).toMatchObject({ messageCount: 4, truncated: true });
  expect(json.transcript.map(({ text }) => text)).toEqual(["The end.", "You said: The end."]);
  const { transcript, transcriptUri } = await agent.use("inspect_transcript");
  expect(transcript.length).toBeLessThan(20_001);
  expect(transcript).toEndWith("You said: The end.\n");
  expect(readFileSync(fileURLToPath(transcriptUri), "utf8").length).toBeGreaterThan(60_000);
});

test("diagnose_agent reports the agent, the CLI and the lists", async () => {
  const files = agentFiles(THREE, { files: { "servers.md": "## db\n## web\n" } });
  const cwd = scratch();
  await using agent = await agentServer(files, { cwd });
  expect(await agent.use("diagnose_agent")).toMatchObject({
    hasAgent: false,
    stateFile: { exists: false },
    problems: [],
  });
  const { sessionId, stateUri } = await agent.init({ working_directory: "new/folder" });
  const workingDir = join(cwd, "new/folder");
  expect(existsSync(workingDir)).toBe(true);
  expect(await agent.use("diagnose_agent")).toMatchObject({
    hasAgent: true,
    agentState: { hasWorkingDir: true, hasSessionId: true, hasStateDir: true, hasState: true, workingDir, sessionId },
    stateFile: { path: fileURLToPath(stateUri), exists: true, readable: true },
    projectWorkingDirectory: cwd,
    claude: { version: "9.9.9 (stub)" },
    trustedServers: { count: 2 },
    warnings: [expect.stringContaining("mail is in servers.json but not in servers.md")],
  });
});

test.each([
  [{ CLAUDE_AGENT_DEPTH: "1" }, "refuses to nest"],
  [{ AGENT_FINDER: "magic" }, "Use model or rank"],
])("%j exits 2", async (env, message) => {
  expect(await rig(["agent"], { env })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
