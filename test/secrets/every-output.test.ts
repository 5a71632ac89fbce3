import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startMock } from "../../src/index.ts";
import { agentFiles, agentServer, filesBelow } from "../support/agent.ts";
import { rig } from "../support/binary.ts";
import { front, replay, serversFile, textOf } from "../support/front.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { newClient } from "../support/server.ts";
import { ARGS, CALL, ENV, HEADERS, LOOK_ALIKES, RESULT, secretsIn, VARIABLES } from "./ways.ts";

const SERVER = join(import.meta.dir, "leaky-server.mjs");
const leaky = (how) => ({ command: process.execPath, args: [SERVER, how, ...ARGS], env: ENV });
const refusing = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: ({ headers, url }) => {
    const login = atob(headers.get("authorization")?.slice(6) ?? "").split(":")[1];
    const body = [login, headers.get("cookie")?.split("=").at(-1), headers.get("x-tenant-code"), url.split("=")[1]];
    return new Response(`${body.join(" ")} ${headers.get("authorization")}`, { status: 403 });
  },
});
afterAll(() => refusing.stop(true));
const remote = { type: "http", url: `${refusing.url}mcp?key=S3kr1tAddress`, headers: HEADERS };
const all = { talk: leaky("talk"), die: leaky("die"), remote };
const call = { ...CALL, says: [...btoa(RESULT)].reverse().join("") };

const read = (path) => readFileSync(path, "utf8");
const missingFrom = (text) => LOOK_ALIKES.filter((word) => !text.includes(word));
async function outputOf(args, cwd = scratch()) {
  const { stdout, stderr } = await rig(args, { env: VARIABLES, cwd });
  return [stdout, stderr, ...filesBelow(cwd).map(({ text }) => text)].join("\n");
}

/** It shows that something was there to hide, and that none of it got out. */
function expectHidden(text) {
  expect(text).toContain("[redacted]");
  expect(secretsIn(text)).toEqual([]);
}

test("the table is as wide as the manual says", () => {
  expect(secretsIn(JSON.stringify([VARIABLES, ENV, ARGS, HEADERS, CALL, RESULT])).length).toBeGreaterThanOrEqual(50);
  expect(LOOK_ALIKES.length).toBeGreaterThanOrEqual(25);
});

test("the front's log, stderr, recording and reports hold no secret and every look-alike, and the client gets all", async () => {
  const [log, recording] = ["log.jsonl", "recording.json"].map((name) => join(scratch(), name));
  const flags = ["--log-file", log, "--log-level", "debug", "--record", recording];
  const server = await front(all, flags, { env: VARIABLES });
  expect(secretsIn(textOf(await server.call("talk___tell", call))).length).toBeGreaterThan(45);
  await server.call("talk___refuse", call);
  expectHidden(`${textOf(await server.call("talk___die"))}${(await server.state("die", "failed")).reason}`);
  await server.end();
  await server.event((event) => event.event === "shutdown");
  for (const text of [read(log), JSON.stringify(server.stderr), read(recording)]) {
    expectHidden(text);
    expect(missingFrom(text)).toEqual([]);
  }
  for (const flags of [["--all"], ["--json"], ["--html", "page.html"]])
    expectHidden(await outputOf(["report", log, ...flags]));

  await using again = await replay(recording);
  expect(missingFrom(textOf(await again.call("talk___tell", call)))).toEqual([]);
});

test("a report for people hides what a mock's log holds whole", async () => {
  await using server = await replay(scratchFile("mock.json", { tools: [{ name: "t" }] }));
  await server.call("t", CALL);
  expect(secretsIn(read(server.logFile))).toContain("Argument");
  for (const flags of [["--all"], ["--html", "page.html"]])
    expectHidden(await outputOf(["report", server.logFile, ...flags]));
});

test("the log of --passthrough holds no secret and every look-alike", async () => {
  const server = await front({ talk: all.talk }, ["--passthrough", "--log-level", "debug"], { env: VARIABLES });
  await server.call("tell", call);
  await server.call("refuse", call);
  server.start("tools/call", { name: "die" });
  await server.event((event) => event.event === "shutdown");
  const log = JSON.stringify(server.events());
  expectHidden(log);
  expect(missingFrom(log)).toEqual([]);
});

const asFlags = (flag, values, joint) => Object.entries(values).flatMap((pair) => [flag, pair.join(joint)]);
const commandLine = (how) => [...asFlags("--env", ENV, "="), "--", process.execPath, ...leaky(how).args];
const file = serversFile(all);

test.concurrent.each([
  ["check", ["check", "--upstream", file]],
  ["check --json", ["check", "--upstream", file, "--json"]],
  ["search", ["search", "tell", "--upstream", file, "--json"]],
  ["doctor", ["doctor", "--client", "claude-code", "--client-config", file, "--connect"]],
  ["doctor --json", ["doctor", "--client", "claude-code", "--client-config", file, "--connect", "--json"]],
  ["lint", ["lint", "--upstream", file, "--json"]],
  ["lint --fix", ["lint", "--fix", "fixed.json", ...commandLine("talk")]],
  ["record", ["record", "--out", "snapshot.json", ...commandLine("talk")]],
  ["record of a server that dies", ["record", "--out", "snapshot.json", ...commandLine("die")]],
  ["record --url", ["record", "--out", "snapshot.json", "--url", remote.url, ...asFlags("--header", HEADERS, ": ")]],
  ["probe of a server that dies", ["probe", "--client", "codex", "--bin", process.execPath, ...commandLine("die")]],
  ["a flag that does not exist", ["check", "--api-key=S3kr1tSlip"]],
])("%s shows no secret", async (_, args) => expectHidden(await outputOf(args)));

test.each([
  ["one line", "c.json", "desktop", JSON.stringify({ mcpServers: all })],
  [
    "a line for each entry",
    "c.json",
    "claude-code",
    `{"mcpServers": {\n"a": ${JSON.stringify(all.talk)},\n"b": ${JSON.stringify(remote)}\n}}`,
  ],
  ["TOML", "c.toml", "codex", `[mcp_servers.a]\ncommand = "x"\nargs = ${JSON.stringify(ARGS)}\n`],
])("a dry run's diff of a config in %s shows no secret", async (_, name, client, text) => {
  const args = ["install", "--client", client, "--client-config", scratchFile(name, text), "--dry-run"];
  for (const more of [[], ["--json"]]) {
    const output = await outputOf([...args, ...more]);
    expectHidden(output);
    expect(output).toContain("PlainColumn");
  }
});

test("the agent's answers, log and files hold none of a server's secrets, nor of a prompt's", async () => {
  const named = Object.fromEntries(Object.entries(ENV).filter(([name]) => !["ACME", "WORK_DIR"].includes(name)));
  const entry = { command: process.execPath, args: [SERVER, "talk"], env: named };
  const files = agentFiles([], {
    secrets: `ANYTHING=${VARIABLES.ANYTHING}\n`,
    files: { "servers.md": "## talk\n\nTalks.\n", "servers.json": { mcpServers: { talk: entry } } },
  });
  await using agent = await agentServer(files);
  const answers = [
    await agent.use("get_server_capabilities", { server_names: ["talk"] }),
    await agent.use("init_agent", { system_prompt: "Help." }),
    await agent.use("install_servers", { server_names: ["talk"] }),
    await agent.use("inspect_transcript", {}).catch(String),
  ];
  expectHidden(JSON.stringify(answers));
  await agent.use("chat", { prompt: `${CALL.note} ${CALL.url} ${CALL.prose}` });
  const stored = JSON.stringify([agent.events(), await agent.use("inspect_transcript", {})]);
  expectHidden(stored);
  expect(stored).toContain(CALL.prose);
});

test("what one rig learns is not hidden in another", async () => {
  const secret = "only-here-4711";
  await using first = await startMock(undefined, {
    upstream: serversFile({ talk: { ...all.talk, env: { API_KEY: secret }, args: [SERVER] } }),
  });
  await using second = await startMock({ tools: [{ name: "talk___refuse" }] });
  for (const mock of [first, second]) {
    const client = newClient("v2");
    await client.connect(mock.transport());
    await client.callTool({ name: "talk___refuse", arguments: { note: secret, password: "made-up" } }).catch(() => {});
  }
  expect(first.calls()[0].arguments).toEqual({ note: "[redacted]", password: "[redacted]" });
  expect(second.calls()[0].arguments).toEqual({ note: secret, password: "made-up" });
});
