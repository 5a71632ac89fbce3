import { expect, test } from "bun:test";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { agentFiles, agentServer, localServer } from "../support/agent.ts";
import { has, needs } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";

const after = (args, flag) => args[args.indexOf(flag) + 1];

test("a chat is isolated, sends its prompt on stdin, resumes, and reports its own tokens and cost", async () => {
  const env = { CLAUDECODE: "1", CLAUDE_CODE_ENTRYPOINT: "cli", MCP_MODE: "full", ANTHROPIC_API_KEY: "made-up" };
  const files = agentFiles([], { env });
  await using agent = await agentServer(files);
  const working_directory = scratch();
  const { sessionId, status } = await agent.init({ working_directory });
  expect([status, files.runs()]).toEqual(["idle", []]);

  const prompt = "--help \"a\" & $(b)\n'c' 😀";
  expect((await agent.chat(prompt)).response).toBe(`You said: ${prompt}`);
  expect((await agent.chat("Again.")).metadata).toEqual({
    tokensUsed: 127,
    tokens: { input: 100, output: 20, cacheRead: 3, cacheCreation: 4 },
    costUsd: 0.01,
    totalCostUsd: 0.02,
    duration: expect.any(Number),
    timestamp: expect.any(String),
    model: "stub-model",
    turns: 1,
    deniedCalls: [],
    failedServers: [],
  });
  const [first, second] = files.runs();
  expect([after(first.args, "--session-id"), after(second.args, "--resume")]).toEqual([sessionId, sessionId]);
  for (const run of [first, second]) {
    expect(run).toMatchObject({ cwd: working_directory, systemPrompt: "You help.", mcpConfig: { mcpServers: {} } });
    expect(run.args).toContain("--strict-mcp-config");
    expect(run.args.join(" ")).not.toMatch(/You help|--help|Again|skip-permissions/);
    expect(run.env).toMatchObject({ ANTHROPIC_API_KEY: "made-up", CLAUDE_AGENT_DEPTH: "1" });
    expect(Object.keys(run.env).filter((name) => /^(MCP_|CLAUDECODE|CLAUDE_CODE_ENTRY)/.test(name))).toEqual([]);
  }
});

test.each([
  [{}, "--permission-mode dontAsk --allowedTools mcp__com_example_db Read Glob Grep --disallowedTools", true],
  [{ CLAUDE_ALLOWED_TOOLS: "Edit, Bash(git log, *)" }, "Grep Edit Bash(git log, *) --disallowedTools", false],
  [{ CLAUDE_SKIP_PERMISSIONS: "yes" }, "--permission-mode dontAsk", true],
  [{ CLAUDE_SKIP_PERMISSIONS: "TRUE" }, "--dangerously-skip-permissions --disallowedTools", false],
])("%j sets what the subagent may do", async (env, flags, guardsBash) => {
  const files = agentFiles([localServer("com.example/db", ["x"])], { env });
  await using agent = await agentServer(files);
  await agent.init();
  await agent.install(["com.example/db"]);
  await agent.chat("Go.");
  const [{ args, settings }] = files.runs();
  expect(args.join(" ")).toContain(flags);
  const secrets = files.env.SERVER_SECRETS_PATH.replaceAll("\\", "/").replace(
    /^(\w):/,
    (_, drive) => `/${drive.toLowerCase()}`,
  );
  expect(args).toContain(`Read(/${secrets})`);
  expect(JSON.parse(settings).permissions.ask.includes("Bash")).toBe(guardsBash);
});

test("each failure of the CLI is an error result with its cause, and the agent stays usable", async () => {
  const files = agentFiles([localServer("db", ["x"])]);
  await using agent = await agentServer(files);
  await agent.init();
  for (const [prompt, cause] of [
    ["crash", /exited with code 2 without an answer: Segmentation fault/],
    ["api-error", /HTTP 400: API Error: 400 Prompt is too long/],
    ["logged-out", /not logged in.*ANTHROPIC_API_KEY/s],
    ["interrupted", /failed: Aborted/],
    ["bad-key", /HTTP 401.*log in/],
  ]) {
    expect(await agent.chat(prompt)).toMatchObject({
      isError: true,
      status: "failed",
      error: expect.stringMatching(cause),
    });
  }
  const claude = files.env.CLAUDE_CODE_PATH;
  renameSync(claude, `${claude}.away`);
  expect(await agent.chat("Go.")).toMatchObject({
    isError: true,
    text: expect.stringMatching(/not found.*CLAUDE_CODE_PATH/),
  });
  renameSync(`${claude}.away`, claude);
  await agent.install(["db"]);
  expect((await agent.chat("troubled")).metadata).toMatchObject({
    deniedCalls: [{ tool: "Bash", input: { command: "ls" } }],
    failedServers: [{ name: "db", status: "failed" }],
  });
});

test("a conversation that the CLI has lost is begun again, with a warning", async () => {
  const files = agentFiles();
  await using agent = await agentServer(files);
  const { sessionId } = await agent.init();
  await agent.chat("One.");
  rmSync(join(files.folder, `session-${sessionId}`));
  const { response, metadata } = await agent.chat("Two.");
  expect([response, metadata.costUsd]).toEqual(["You said: Two.", 0.01]);
  expect(metadata.warning).toContain("began a new one");
});

test("a background chat returns at once, refuses a second prompt, and gives its answer when asked", async () => {
  await using agent = await agentServer(agentFiles([localServer("db", ["x"])]));
  await agent.init();
  expect((await agent.use("chat")).text).toContain("no answer to wait for");
  const gate = join(scratch(), "gate");
  expect((await agent.chat(`gated ${gate}`, { background: true })).status).toBe("working");
  for (const refused of [await agent.chat("More."), await agent.install(["db"]), await agent.init()]) {
    expect(refused).toMatchObject({ isError: true, text: expect.stringContaining("still working") });
  }
  expect((await agent.use("chat", { timeout: 10 })).status).toBe("working");
  const abandoned = agent.startChat({});
  agent.send({ method: "notifications/cancelled", params: { requestId: abandoned.id } });
  const waiting = agent.use("chat");
  expect((await agent.request("ping")).result).toEqual({});
  writeFileSync(gate, "");
  const answer = await waiting;
  expect(answer).toMatchObject({ status: "done", response: `You said: gated ${gate}` });
  expect(await agent.use("chat")).toEqual(answer);
});

test("calls sent without waiting take effect in order, and only one of two prompts runs", async () => {
  const files = agentFiles([localServer("db", ["x"])]);
  await using agent = await agentServer(files);
  const results = await Promise.all([
    agent.init(),
    agent.install(["db"]),
    agent.chat("hang", { background: true }),
    agent.chat("Two."),
  ]);
  expect(results.map(({ isError }) => isError ?? false)).toEqual([false, false, false, true]);
});

test("a timeout stops the run, and says so", async () => {
  await using agent = await agentServer(agentFiles());
  await agent.init();
  expect((await agent.chat("hang", { timeout: 300 })).error).toBe(
    "The run timed out after 300 ms and was stopped. Pass a longer timeout.",
  );
  expect((await agent.chat("Again.")).status).toBe("done");
});

test("a cancelled chat ends with its children, and the next prompt need not wait for that", async () => {
  await using agent = await agentServer(agentFiles());
  await agent.init();
  const chat = agent.startChat({ prompt: "stubborn" });
  const pids = await chat.pids();
  agent.send({ method: "notifications/cancelled", params: { requestId: chat.id } });
  expect((await agent.chat("Again.")).status).toBe("done");
  expect(pids.filter(isAlive)).toEqual([]);
  expect((await agent.use("inspect_transcript")).transcript).toContain("cancelled");
});

test.each([
  ["hang", false, has.signals ? "stopped" : "force_killed"],
  ["stubborn", false, "force_killed"],
  ["hang", true, "force_killed"],
])("stop_agent on %p with force %p is %p", async (prompt, force, status) => {
  await using agent = await agentServer(agentFiles());
  const { sessionId } = await agent.init();
  const chat = agent.startChat({ prompt });
  const pids = await chat.pids();
  expect(await agent.use("stop_agent", { force })).toMatchObject({ status, finalState: { sessionId, status: "idle" } });
  expect(pids.filter(isAlive)).toEqual([]);
  expect((await chat.result()).error).toContain("stop_agent");
  expect((await agent.chat("Again.")).text).toContain("init_agent");
});

needs("signals")("the server's own exit ends a run", async () => {
  await using agent = await agentServer(agentFiles());
  await agent.init();
  const pids = await agent.startChat({ prompt: "stubborn" }).pids();
  agent.child.kill("SIGTERM");
  expect(await agent.exited).toBe(0);
  expect(pids.filter(isAlive)).toEqual([]);
});
