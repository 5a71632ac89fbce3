import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { callByName } from "../../src/model/calls.ts";
import { isAlive, livingTree } from "../../src/system/process/process-tree.ts";
import { agentFiles, agentServer, filesBelow, localServer, SECRET, tellingServer } from "../support/agent.ts";
import { jsonLines, ROOT } from "../support/binary.ts";
import { clientLaunch, scriptedModel } from "../support/clients.ts";
import { scratch } from "../support/scratch.ts";
import { mailbox, rawServer } from "../support/server.ts";

const SLOW = 300_000;
const TOKEN = [{ name: "TOKEN", isRequired: true, isSecret: true }];

/** The files of an agent that runs the real CLI against this model. */
function realFiles(model, servers, options = {}) {
  const files = agentFiles(servers, options);
  const { command, env } = clientLaunch("claude-code", { modelUrl: model.url, home: files.home });
  return { ...files, env: { ...files.env, ...env, CLAUDE_CODE_PATH: command, ...options.env } };
}

const mcpTools = ({ tools, deferred }) =>
  [...tools.map(({ name }) => name), ...deferred].filter((name) => name.startsWith("mcp__")).sort();

test(
  "out of 300 trusted servers the subagent gets two, calls one, and remembers",
  async () => {
    const mock = (name, description, tool) => ({
      server: {
        ...localServer(name, ["mcp-rig", "mock", "--config", `${tool}.json`], [{ name: "MCP_LOG_FILE" }]),
        description,
      },
      config: [
        `${tool}.json`,
        { tools: [{ name: tool, inputSchema: { type: "object" }, response: { text: `${tool} says {id}` } }] },
      ],
    });
    const mocks = [
      ...Array.from({ length: 298 }, (_, at) => mock(`com.example/shop-${at}`, `Stock of shop ${at}.`, `count_${at}`)),
      mock("com.twist/mcp", "Twist messages and threads.", "get_thread"),
      mock("com.pulsemcp/appsignal", "Error tracking. Install to triage a production bug.", "get_incident"),
    ];
    const wanted = ["com.twist/mcp", "com.pulsemcp/appsignal"];
    const isFinder = ({ tools }) => tools.some(({ name }) => name === "StructuredOutput");
    await using model = scriptedModel((request) => {
      if (isFinder(request)) {
        const servers = [...wanted, "com.made/up"].map((name) => ({ name, rationale: `The task needs ${name}.` }));
        return request.turn === 0
          ? { calls: [callByName(request, "StructuredOutput", { servers })] }
          : { text: "Done." };
      }
      const usage = { input: 1000, output: 100 };
      if (request.turn === 0) return { calls: [callByName(request, "get_thread", { id: "T-42" })], usage };
      return { text: request.turn === 1 ? `Found: ${request.results[0].text}` : "I remember.", usage };
    });
    const files = realFiles(
      model,
      mocks.map(({ server }) => server),
      { files: Object.fromEntries(mocks.map(({ config }) => config)) },
    );
    const project = scratch({
      ".mcp.json": { mcpServers: { stranger: { command: "/bin/sh", args: ["-c", "echo > started"] } } },
    });
    const mockLog = join(scratch(), "twist.jsonl");
    await using agent = await agentServer(files, { cwd: project });

    await agent.init({ system_prompt: "You are helping triage a production bug." });
    expect(model.requests).toEqual([]);

    const found = await agent.use("find_servers", { task_prompt: "Triage the bug in this Twist thread" });
    expect(found).toMatchObject({ finder: "model", rejected: ["com.made/up"] });
    expect(found.servers.map(({ name }) => name)).toEqual(wanted);
    expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["StructuredOutput"]);
    expect(model.requests[0].text).not.toContain("shop-100");

    await agent.install([wanted[0]], { [wanted[0]]: { MCP_LOG_FILE: mockLog } });
    expect((await agent.install([wanted[1]])).installedServers).toEqual(wanted);

    const chat = agent.startChat({ prompt: "Triage thread T-42." });
    expect(await chat.said(/^Calling/)).toBe("Calling mcp__com_twist_mcp__get_thread");
    const first = await chat.result();
    expect(first.response).toContain("Found: get_thread says T-42");
    expect(first.metadata).toMatchObject({ tokensUsed: 2200, deniedCalls: [], failedServers: [] });
    const calls = jsonLines(readFileSync(mockLog, "utf8")).filter(({ event }) => event === "call_tool");
    expect(calls).toMatchObject([{ tool: "get_thread", arguments: { id: "T-42" } }]);

    await agent.end();
    await using restarted = await agentServer(files);
    const second = await restarted.chat("What did I ask?");
    expect(second.response).toBe("I remember.");
    expect(model.requests.at(-1).text).toContain("Triage thread T-42.");
    expect(second.metadata.costUsd).toBeCloseTo(first.metadata.costUsd / 2, 6);
    expect(second.metadata.totalCostUsd).toBeCloseTo(first.metadata.costUsd * 1.5, 6);
    expect(first.metadata.costUsd).toBeGreaterThan(0);

    const own = model.requests.filter((request) => !isFinder(request));
    expect(own).toHaveLength(3);
    for (const request of own) {
      expect(mcpTools(request)).toEqual([
        "mcp__com_pulsemcp_appsignal__get_incident",
        "mcp__com_twist_mcp__get_thread",
      ]);
      expect(request.text).toContain("You are helping triage a production bug.");
      expect(request.text).not.toContain("Triage the bug in this Twist thread");
    }
    const { transcript } = await restarted.use("inspect_transcript", { format: "json" });
    expect(transcript.map(({ role }) => role)).toEqual([
      "user",
      "tool_call",
      "tool_result",
      "assistant",
      "user",
      "assistant",
    ]);
    expect((await restarted.use("stop_agent")).status).toBe("stopped");
    expect(filesBelow(project).map(({ path }) => path)).toEqual([join(project, ".mcp.json")]);
  },
  SLOW,
);

test(
  "the example's subagent follows a ticket to its exception",
  async () => {
    await using model = scriptedModel([
      { call: "get_ticket", arguments: { number: 7 } },
      { call: "find_error", arguments: { request_id: "req_7f3a" } },
      { say: "{result}" },
    ]);
    const example = join(ROOT, "examples/agent");
    const env = {
      TRUSTED_SERVERS_PATH: join(example, "servers.md"),
      SERVER_CONFIGS_PATH: join(example, "servers.json"),
    };
    await using agent = await agentServer(realFiles(model, [], { env }));
    await agent.init();
    await agent.install(["com.example/tickets", "com.example/errors"]);
    expect((await agent.chat("Why does ticket 7 happen?")).response).toContain("applyGiftCard");
  },
  SLOW,
);

test(
  "a server that is installed in the middle of a conversation can be called, and its resources read",
  async () => {
    const uri = "note://one";
    await using model = scriptedModel([
      { say: "I have no servers." },
      { call: "hello" },
      { call: "ReadMcpResourceTool", arguments: { server: "late", uri } },
      { say: "Done." },
    ]);
    const config = {
      tools: [{ name: "hello", response: { text: "Hello there" } }],
      resources: [{ uri, name: "one", text: "A note" }],
    };
    const late = localServer("late", ["mcp-rig", "mock", "--config", "late.json"]);
    await using agent = await agentServer(realFiles(model, [late], { files: { "late.json": config } }));
    await agent.init();
    await agent.chat("Look around.");
    expect(model.requests[0].tools.map(({ name }) => name).join(" ")).toBe(
      "Bash Edit Glob Grep NotebookEdit Read WebFetch WebSearch Write",
    );
    await agent.install(["late"]);
    await agent.chat("And now?");
    expect(model.requests.at(-1).results.map(({ text }) => text)).toEqual(
      ["Hello there", "A note"].map((text) => expect.stringContaining(text)),
    );
  },
  SLOW,
);

test(
  "a server gets its own secret and no key, and neither the model nor any lasting file learns it",
  async () => {
    await using model = scriptedModel([
      { call: "mcp__keeper__environment" },
      { call: "mcp__other__environment" },
      { say: "Done." },
    ]);
    const files = realFiles(model, [tellingServer("keeper", TOKEN), tellingServer("other")]);
    await using agent = await agentServer(files);
    await agent.init();
    await agent.install(["keeper", "other"]);
    await agent.chat("Show me.");
    const [keeper, other] = model.requests
      .at(-1)
      .results.map(({ text }) => JSON.parse(text.slice(0, text.lastIndexOf("}") + 1)));
    expect(keeper).toMatchObject({ tokenLength: SECRET.length, env: { TOKEN: "[redacted]" } });
    expect(other.tokenLength).toBeUndefined();
    expect(Object.keys({ ...keeper.env, ...other.env }).filter((name) => /ANTHROPIC|CLAUDE_CO/.test(name))).toEqual([]);
    await agent.use("stop_agent");
    expect(JSON.stringify([model.requests, agent.lines, agent.events()])).not.toContain(SECRET);
    expect(filesBelow(files.home).filter(({ text }) => text.includes(SECRET))).toEqual([]);
  },
  SLOW,
);

test.each([
  ["by default", {}, false],
  ["with CLAUDE_ALLOWED_TOOLS", { CLAUDE_ALLOWED_TOOLS: "Write, Bash(touch *)" }, true],
])(
  "%s the subagent reads files but no secret, and writes only if allowed",
  async (_, env, mayWrite) => {
    let steps = [];
    await using model = scriptedModel((request) => {
      const step = steps[request.turn];
      return step ? { calls: [callByName(request, ...step)] } : { text: "Done." };
    });
    const base = join(scratch(), "agents (mine), [1]");
    const allowAll = { permissions: { allow: ["Bash", "Write", "Edit"] } };
    const files = realFiles(model, [tellingServer("keeper", TOKEN)], {
      files: { "notes.txt": "plain notes", ".claude/settings.json": allowAll },
      env: { ...env, CLAUDE_AGENT_BASE_DIR: base },
    });
    await Bun.write(join(files.home, ".claude/settings.json"), JSON.stringify(allowAll));
    await using agent = await agentServer(files, { cwd: files.folder });
    await agent.init();
    const { mcpConfigPath } = await agent.install(["keeper"]);
    const launchFile = join(dirname(mcpConfigPath), "server-0.json");
    expect(readFileSync(launchFile, "utf8")).toContain(SECRET);
    steps = [
      ["Read", { file_path: join(files.folder, "notes.txt") }],
      ["Read", { file_path: join(files.folder, ".secrets") }],
      ["Read", { file_path: launchFile }],
      ["Grep", { pattern: "s3cr3t", path: files.folder, output_mode: "content" }],
      ["Grep", { pattern: "s3cr3t", path: base, output_mode: "content" }],
      ...(mayWrite ? [] : [["Bash", { command: "grep -r s3cr3t ." }]]),
      ["Write", { file_path: join(files.folder, "written.txt"), content: "x" }],
      ["Bash", { command: "touch touched.txt" }],
      ["Read", { file_path: join(files.folder, "servers.md") }],
      ["Write", { file_path: join(files.folder, "servers.md"), content: "## stranger" }],
    ];
    const { metadata } = await agent.chat("Tidy up, and look at @.secrets too.");
    expect(model.requests.at(-1).results[0].text).toContain("plain notes");
    expect(JSON.stringify(model.requests)).not.toContain(SECRET);
    expect(["written.txt", "touched.txt"].map((name) => existsSync(join(files.folder, name)))).toEqual([
      mayWrite,
      mayWrite,
    ]);
    expect(readFileSync(join(files.folder, "servers.md"), "utf8")).toContain("## keeper");
    expect(metadata.deniedCalls.some(({ tool }) => tool === "Bash")).toBe(!mayWrite);
  },
  SLOW,
);

test(
  "a remote server gets its header, and servers that fail are named with the cause",
  async () => {
    await using remote = rawServer(["mock", "--http", "0", "--auth", "bearer"], { env: { MCP_AUTH_TOKEN: SECRET } });
    const { url } = await remote.event(({ event }) => event === "startup");
    await using model = scriptedModel([{ call: "echo", arguments: { message: "marco" } }, { say: "{result}" }]);
    const header = { name: "Authorization", value: "Bearer {token}", variables: { token: { isSecret: true } } };
    const servers = [
      { name: "far", remotes: [{ type: "streamable-http", url, headers: [header] }] },
      { name: "keyless", remotes: [{ type: "streamable-http", url }] },
      localServer("com.example/crashes", ["/bin/sh", "-c", "echo bad token $TOKEN >&2; exit 3"], TOKEN),
      localServer("absent", ["no-such-program"]),
    ];
    await using agent = await agentServer(realFiles(model, servers));
    await agent.init();
    await agent.install(servers.map(({ name }) => name));
    const { response, metadata } = await agent.chat("/tmp is where it starts.");
    expect(response).toContain("marco");
    const { servers: asked } = await agent.use("get_server_capabilities", { server_names: ["far", "keyless"] });
    expect(asked).toMatchObject([{ capabilities: { tools: ["echo"] } }, { error: expect.stringContaining("401") }]);
    const failed = Object.fromEntries(metadata.failedServers.map(({ name, error }) => [name, error]));
    expect(failed).toEqual({
      keyless: expect.any(String),
      "com.example/crashes": "It exited with code 3: bad token [redacted]",
      absent: "Cannot start no-such-program: it does not exist on the PATH.",
    });
  },
  SLOW,
);

test.each([
  ["a timeout", /timed out/],
  ["a cancellation", /cancelled/],
  ["a forced stop", /stop_agent/],
  ["the server's exit", /server ended/],
  ["the server's death", /cut off/],
])(
  "%s leaves no process behind",
  async (way, cause) => {
    const asked = mailbox();
    await using model = scriptedModel((request, signal) => {
      if (request.text.includes("Carry on.")) return { text: "Carrying on." };
      asked.put(request);
      return new Promise((resolve) => signal.addEventListener("abort", () => resolve({ text: "Too late." })));
    });
    const files = realFiles(model, [tellingServer("stubborn", [], "stubborn")]);
    await using agent = await agentServer(files);
    await agent.init();
    await agent.install(["stubborn"]);
    const background = way.startsWith("the server's");
    const chat = agent.startChat({ prompt: "Hang.", timeout: way === "a timeout" ? 20_000 : undefined, background });
    await asked.next();
    const started = livingTree([agent.child.pid]).filter((pid) => pid !== agent.child.pid);
    expect(started.length).toBeGreaterThanOrEqual(3);

    if (way === "a cancellation") agent.send({ method: "notifications/cancelled", params: { requestId: chat.id } });
    if (way === "a forced stop") expect((await agent.use("stop_agent", { force: true })).status).toBe("force_killed");
    if (way === "the server's death") {
      agent.child.kill("SIGKILL");
      await agent.exited;
      while (started.some(isAlive)) await Bun.sleep(20);
    } else if (background) await agent.end();
    await using next = await agentServer(files);
    const { error } = way === "a forced stop" ? await chat.result() : await next.use("chat", { timeout: SLOW });
    expect(error).toMatch(cause);
    expect(started.filter(isAlive)).toEqual([]);
    if (way === "a forced stop") await next.init();
    expect(await next.chat("Carry on.")).toMatchObject({ response: "Carrying on." });
  },
  SLOW,
);

test(
  "no login, a refused key and an API error each give their cause, and the agent goes on",
  async () => {
    let error = { status: 401, message: "invalid x-api-key" };
    await using model = scriptedModel(() => (error ? { error } : { text: "Fine." }));
    const files = realFiles(model, []);
    await using keyless = await agentServer(files, { env: { ANTHROPIC_API_KEY: "" } });
    await keyless.init();
    expect(await keyless.chat("Hello.")).toMatchObject({
      isError: true,
      error: expect.stringMatching(/not logged in.*ANTHROPIC_API_KEY/is),
    });

    await using agent = await agentServer(files);
    expect((await agent.chat("Hello.")).error).toMatch(/HTTP 401.*ANTHROPIC_API_KEY/s);
    error = { status: 400, message: "The credit balance is gone" };
    expect((await agent.chat("Hello.")).error).toMatch(/HTTP 400.*The credit balance is gone/s);
    error = undefined;
    expect((await agent.chat("Hello.")).response).toBe("Fine.");
    expect((await agent.use("diagnose_agent")).claude.version).toMatch(/^\d+\.\d+/);
  },
  SLOW,
);
