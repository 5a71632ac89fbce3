/** What users have on disk and in their scripts must outlive every release. pin.ts wrote the fixtures; never edit them. */
import { expect, test } from "bun:test";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as library from "../../src/index.ts";
import { probe } from "../probe/support.ts";
import { agentFiles, agentServer, localServer } from "../support/agent.ts";
import { ROOT, rig } from "../support/binary.ts";
import { namesOf, replay, toolsOf } from "../support/front.ts";
import { httpServer } from "../support/http.ts";
import { withSlashes, writeScript } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";
import { rawServer } from "../support/server.ts";
import {
  agentFolderName,
  CLIENT_CONFIG,
  commandsInHelp,
  HOME,
  PROBE,
  receiptName,
  stateIn,
  useShop,
} from "./shared.ts";

const V1 = join(import.meta.dir, "v1");
const fixture = (name) => readFileSync(join(V1, name), "utf8");
const released = JSON.parse(fixture("interface.json"));

function place(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const SHOP_REPLIES = [
  { structuredContent: { id: "o1", cents: 1999 } },
  { content: [{ type: "text", text: "No order x9" }], isError: true },
  { error: { code: -32603, message: "Busy" } },
  { content: [{ type: "text", text: "Refunded" }] },
  { contents: [{ text: "Refunds within 30 days." }] },
  { messages: [{ content: { text: "Apologise to Ada." } }] },
];

test.each(["stdio", "http"])("a released %s log gives the report and the verdict that it gave then", async (name) => {
  const judge = async (...command) =>
    JSON.parse((await rig([...command, `${name}.jsonl`, "--json"], { cwd: V1 })).stdout);
  expect(await judge("report")).toMatchObject(JSON.parse(fixture(`${name}.report.json`)));
  const verdict = await judge("verify", "--expect", "expectations.yaml");
  expect(verdict).toMatchObject(JSON.parse(fixture(`${name}.verdict.json`)));
  expect(verdict.checks.filter(({ ok }) => !ok).map(({ name }) => name)).toEqual(["Fails on purpose"]);
});

test("a released mock config gives its answers and its fault", async () => {
  await using server = await replay(join(V1, "mock.yaml"));
  expect(await useShop(server)).toMatchObject(SHOP_REPLIES);
  expect(server.events("fault")).toMatchObject([{ do: "delay", tool: "get_order" }]);
});

test("a released recording replays its answers", async () => {
  await using server = await replay(join(V1, "recording.json"));
  expect(await useShop(server, "shop___")).toMatchObject(SHOP_REPLIES);
});

test("a released snapshot lists its tools and reads its resource", async () => {
  await using server = await replay(join(V1, "snapshot.json"));
  expect(await namesOf(server)).toEqual(["get_order", "refund_order"]);
  expect((await server.request("resources/read", { uri: "shop://policy" })).result).toMatchObject(SHOP_REPLIES[4]);
});

test("a released baseline compares equal", async () => {
  const { stdout, code } = await rig([...PROBE, "--baseline", join(V1, "baseline.json")]);
  expect(JSON.parse(stdout).baseline).toEqual({ changes: [], compared: 3, not_in_baseline: [], not_run: [] });
  expect(code).toBe(0);
});

test("a released model script calls its tool, then quotes the result", async () => {
  await using model = rawServer(["model", "--json", "--script", join(V1, "model-script.yaml")]);
  const { url } = await model.next();
  const tools = [{ type: "function", function: { name: "get_order" } }];
  const ask = async (...messages) =>
    (await fetch(`${url}/v1/chat/completions`, { method: "POST", body: JSON.stringify({ messages, tools }) })).json();
  const question = { role: "user", content: "Where is my order?" };
  const { choices, usage } = await ask(question);
  const [call] = choices[0].message.tool_calls;
  expect([call.function, usage.prompt_tokens]).toEqual([{ name: "get_order", arguments: '{"id":"o1"}' }, 11]);
  const next = await ask(question, choices[0].message, { role: "tool", tool_call_id: call.id, content: "Sent" });
  expect(next.choices[0].message.content).toBe("The shop says: Sent");
});

test("uninstall restores a config from a released receipt, byte for byte", async () => {
  const home = scratch();
  const path = join(home, "client.json");
  place(path, fixture("installed-config.json").replaceAll(HOME, withSlashes(home)));
  place(
    join(stateIn(home), "receipts", receiptName(path)),
    fixture("receipt.json").replaceAll(HOME, withSlashes(home)),
  );
  expect((await rig(["uninstall", "--client-config", path], { env: { HOME: home } })).code).toBe(0);
  expect(readFileSync(path, "utf8")).toBe(CLIENT_CONFIG);
});

test("an agent resumes from a released state, with its servers, their inputs and its transcript", async () => {
  const files = agentFiles([localServer("db", ["x"], [{ name: "PLACE", isRequired: true }])]);
  const name = agentFolderName(files.env.TRUSTED_SERVERS_PATH);
  const filled = (file) =>
    fixture(`agent-${file}`).replaceAll(HOME, withSlashes(files.home)).replaceAll("<AGENT>", name);
  const folder = join(stateIn(files.home), "agents", name);
  for (const file of ["state.json", "transcript.json"]) place(join(folder, file), filled(file));
  place(join(folder, "private/server-configs.json"), filled("server-configs.json"));
  const { sessionId } = JSON.parse(filled("state.json"));
  place(join(files.folder, `session-${sessionId}`), "x");

  await using agent = await agentServer(files);
  expect(await agent.chat("Again.")).toMatchObject({ status: "done", metadata: { failedServers: [] } });
  const [run] = files.runs();
  expect(run.args.join(" ")).toContain(`--resume ${sessionId}`);
  expect(run).toMatchObject({ systemPrompt: "You help.", mcpConfig: { mcpServers: { db: {} } } });
  expect(readFileSync(join(folder, "transcript.json"), "utf8")).toMatch(/Remember Lisbon\..*Again\./s);
});

const containing = (lists) =>
  Object.fromEntries(Object.entries(lists).map(([key, items]) => [key, expect.arrayContaining(items)]));

test("every released command keeps its flags and variables", async () => {
  const inHelp = await commandsInHelp();
  // Help leaves out a flag that another replaces. test/cli/flags.test.ts holds what each of those means.
  for (const [name, words] of Object.entries(released.commands)) {
    for (const flag of words.filter((word) => !inHelp[name].includes(word)))
      expect((await rig([name, flag])).stderr).toMatch(new RegExp(`option '${flag} <.*' argument missing`));
  }
});

test("the released variables that no help shows are still named in the source", () => {
  const source = [...globSync("src/**/*.ts", { cwd: ROOT })].map((file) => readFileSync(join(ROOT, file))).join();
  expect(released.variablesNotInHelp.filter((name) => !source.includes(name))).toEqual([]);
});

test("a probed agent is given every released variable", async () => {
  const seen = join(scratch(), "env");
  const agent = writeScript(
    `${seen}-agent`,
    `await Bun.write(${JSON.stringify(seen)}, Object.keys(process.env).join("\\n"));`,
  );
  await probe(["--command", agent, "--scenario", "pagination"]);
  expect(readFileSync(seen, "utf8").match(/^\w+/gm)).toEqual(expect.arrayContaining(released.variablesGivenToAgents));
});

test("every released control route answers", async () => {
  await using server = await httpServer(["mock"]);
  for (const route of released.controlRoutes) {
    const [method, path] = route.split(" ");
    const body = method === "PUT" ? fixture("mock.yaml") : undefined;
    expect([route, (await fetch(server.origin + path, { method, body })).status]).toEqual([route, 200]);
  }
});

test("every released tool of the agent keeps its arguments", async () => {
  await using agent = await agentServer(agentFiles());
  const now = (await toolsOf(agent)).map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties ?? {})]);
  expect(Object.fromEntries(now)).toMatchObject(containing(released.agentTools));
});

test("the library keeps every released export and type", () => {
  expect(Object.keys(library)).toEqual(expect.arrayContaining(released.exports));
  const lists = readFileSync(join(ROOT, "src/index.ts"), "utf8").match(/\w+(?=\s*[,}])/g);
  expect(lists).toEqual(expect.arrayContaining(released.exportedTypes));
});
