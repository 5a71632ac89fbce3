import { describe, expect, test } from "bun:test";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { poll } from "../../src/system/time.ts";
import { ALL_CAPABILITIES, answeringClient } from "../support/answering-client.ts";
import { askingServer, newState } from "../support/asking-server.mjs";
import { BINARY } from "../support/binary.ts";
import { dataOf, front, serversFile, textOf } from "../support/front.ts";
import { httpServer as rigOverHttp } from "../support/http.ts";
import { askingEntry, httpServer, rawServer as quirkyServer } from "../support/real-servers.ts";
import { modernMeta, rawServer } from "../support/server.ts";

const form = (message) => ({
  method: "elicitation/create",
  params: { mode: "form", message, requestedSchema: { type: "object", properties: { name: { type: "string" } } } },
});
const SAMPLE = {
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: { type: "text", text: "hi" } }], maxTokens: 5 },
};
const ROOTS = { method: "roots/list" };
const LEVEL = "io.modelcontextprotocol/logLevel";
const isLog = ({ method }) => method === "notifications/message";
const isUpdate = ({ method }) => method === "notifications/resources/updated";
const logsOf = ({ heard }) => heard.all.filter(isLog).map(({ params }) => [params.level, params.data]);
const overStdio = (entry, ...args) => ({ command: BINARY, args: ["--upstream", serversFile({ one: entry }), ...args] });
const overHttp = (entry, env = {}) => rigOverHttp(["--upstream", serversFile({ one: entry })], { env });
const subscribe = ({ client }, era, uri) =>
  era === "modern" ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri });

describe.each([
  ["handshake", "stdio", "handshake", "stdio"],
  ["handshake", "stdio", "modern", "stdio"],
  ["modern", "stdio", "handshake", "stdio"],
  ["modern", "stdio", "modern", "stdio"],
  ["handshake", "HTTP", "handshake", "HTTP"],
  ["handshake", "HTTP", "modern", "HTTP"],
  ["modern", "HTTP", "handshake", "HTTP"],
  ["modern", "HTTP", "modern", "HTTP"],
])("a %s client over %s, and a %s server over %s", (era, transport, serverEra) => {
  test("exchange questions, log messages, updates, instructions and _meta", async () => {
    await using remote =
      transport === "HTTP" ? httpServer(serverEra, { make: askingServer, state: newState() }) : undefined;
    await using rig = remote && (await overHttp({ url: remote.url }));
    await using ann = await answeringClient(rig?.url ?? overStdio(askingEntry(serverEra)), { era });
    expect(ann.client.getInstructions()).toBe("For the tools named one___*:\nAsk first.");

    const byUrl = { method: "elicitation/create", params: { mode: "url", message: "Go", url: "https://example.com/" } };
    expect(await ann.data("one___ask", { questions: [form("Who?"), SAMPLE, ROOTS, byUrl] })).toEqual([
      { action: "accept", content: { name: "ann" } },
      { role: "assistant", model: "m", content: { type: "text", text: "ann" } },
      { roots: [{ uri: "file:///ann" }] },
      { action: "accept" },
    ]);
    expect(ann.asked.all[0].params).toMatchObject(form("Who?").params);
    const prompt = await ann.client.getPrompt({
      name: "one___ask",
      arguments: { questions: JSON.stringify([SAMPLE]) },
    });
    expect(prompt.messages[0].content.text).toContain('"text":"ann"');

    const about = await ann.data("one___about", {}, { traceparent: "00-1-2-01", "x/own": { a: null } });
    expect(about).toMatchObject({ begun: 2, meta: { traceparent: "00-1-2-01", "x/own": { a: null } } });
    expect(about.declared).toEqual(ALL_CAPABILITIES);

    if (era === "handshake") await ann.client.setLoggingLevel("info");
    await ann.call("one___log", { data: { n: null } }, era === "modern" ? { [LEVEL]: "info" } : undefined);
    expect(logsOf(ann)).toEqual([
      ["info", { n: null }],
      ["error", { n: null }],
    ]);

    await subscribe(ann, era, "note://a");
    await ann.call("one___touch", { uri: "note://b" });
    await ann.call("one___touch", { uri: "note://a" });
    expect((await ann.heard.next(isUpdate)).params.uri).toBe("note://a");
  });
});

test.each(["handshake", "modern"])("a server that keeps the roots of a %s client hears of a change", async (era) => {
  await using ann = await answeringClient(
    overStdio(askingEntry("handshake", { KEEPS_ROOTS: "1" }), "--mode", "dispatch"),
    { era },
  );
  const kept = () => ann.data("call_tool", { name: "one___kept_roots", arguments: {} });
  expect(await kept()).toEqual([{ uri: "file:///ann" }]);
  ann.roots = [{ uri: "file:///elsewhere" }];
  if (era === "handshake") await ann.client.sendRootsListChanged();
  expect(await kept()).toEqual([{ uri: "file:///elsewhere" }]);
});

test("a server gets the roots of a client that opened with 2026-07-28 and then fell back", async () => {
  await using server = rawServer(["--upstream", serversFile({ one: askingEntry("handshake", { KEEPS_ROOTS: "1" }) })]);
  await server.request("server/discover", { _meta: modernMeta({ roots: {} }) });
  await server.initialize("2025-11-25", { roots: {} });
  const called = server.call("one___kept_roots");
  const roots = [{ uri: "file:///ann" }];
  const { id } = await server.next(({ method }) => method === ROOTS.method);
  server.send({ id, result: { roots } });
  expect(dataOf(await called)).toEqual(roots);
});

test("a server is told only what its client declared and the front carries", async () => {
  await using server = rawServer(["--upstream", serversFile({ one: askingEntry() })]);
  await server.initialize("2025-11-25", { sampling: {}, tasks: { list: {} }, extensions: { "x/ui": {} } });
  expect(dataOf(await server.call("one___about")).declared).toEqual({ sampling: {} });
});

test("a client is told only of what the servers have", async () => {
  const declared = async (entries) => {
    await using server = await front(entries);
    expect((await server.request("resources/templates/list")).result).toEqual({ resourceTemplates: [] });
    return server.lines[0].result.capabilities;
  };
  const always = { tools: { listChanged: true }, logging: {} };
  expect(await declared({ one: quirkyServer() })).toEqual(always);
  expect(await declared({ one: quirkyServer(), two: askingEntry() })).toEqual({
    ...always,
    prompts: { listChanged: true },
    resources: { subscribe: true, listChanged: true },
  });
});

test("a client's refusal reaches a handshake server, and the model when the server speaks 2026-07-28", async () => {
  await using server = rawServer(["--upstream", serversFile({ old: askingEntry(), new: askingEntry("modern") })]);
  await server.initialize("2025-11-25", { sampling: {} });
  for (const key of ["old", "new"]) {
    const called = server.call(`${key}___ask`, { questions: [SAMPLE] });
    const { id } = await server.next(({ method }) => method === SAMPLE.method);
    server.send({ id, error: { code: -1, message: "The user said no" } });
    expect((await called).result).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("The user said no") }],
    });
  }
});

test("a question is withdrawn when its call is cancelled", async () => {
  await using server = rawServer(["--upstream", serversFile({ one: askingEntry() })]);
  await server.initialize("2025-11-25", { sampling: {} });
  const requestId = server.start("tools/call", { name: "one___ask", arguments: { questions: [SAMPLE] } });
  const { id } = await server.next(({ method }) => method === SAMPLE.method);
  server.send({ method: "notifications/cancelled", params: { requestId } });
  expect((await server.next(({ method }) => method === "notifications/cancelled")).params.requestId).toBe(id);
});

test("a 2026-07-28 client's answer takes the call up once, however late its capability or its answer comes", async () => {
  await using server = await front({ one: askingEntry() }, [], {
    modern: true,
    env: { MCP_UPSTREAM_CALL_TIMEOUT_MS: "1000" },
  });
  const { server_pid } = await server.state("one", "ready");
  const params = {
    name: "one___ask",
    arguments: { questions: [form("Who?")] },
    _meta: modernMeta({ elicitation: {} }),
  };
  const { inputRequests, requestState } = (await server.request("tools/call", params)).result;
  expect(isAlive(server_pid)).toBe(false);
  // Past the deadline for silence, which must not run while the user thinks.
  await Bun.sleep(1200);
  const retry = { ...params, requestState, inputResponses: { [Object.keys(inputRequests)[0]]: { action: "decline" } } };
  expect(dataOf(await server.request("tools/call", retry))).toEqual([{ action: "decline" }]);
  expect((await server.request("tools/call", retry)).error.message).toContain("It was not run again.");
  expect(dataOf(await server.call("one___about")).begun).toBe(1);
});

test("the level and the subscriptions reach the server, and again after a restart", async () => {
  await using server = await front({ one: askingEntry() });
  await server.request("logging/setLevel", { level: "error" });
  for (const uri of ["note://a", "note://b"]) await server.request("resources/subscribe", { uri });
  await server.request("resources/unsubscribe", { uri: "note://b" });
  expect((await server.request("resources/subscribe", { uri: "other://c" })).error).toEqual({
    code: -32050,
    message: "No such note",
  });
  const held = { level: "error", subscribed: ["note://a"] };
  expect(dataOf(await server.call("one___about"))).toMatchObject(held);
  expect(textOf(await server.call("one___die"))).toContain("may have run");
  await server.event(({ event, reason }) => event === "list_changed" && reason === "one is ready");
  expect(dataOf(await server.call("one___about"))).toMatchObject(held);
  await server.call("one___touch", { uri: "note://a/part" });
  expect((await server.next(isUpdate)).params).toEqual({ uri: "note://a/part" });
});

describe("clients that share a front", () => {
  test.each([
    ["with sessions", { era: "handshake" }],
    ["on 2026-07-28", { era: "modern" }],
    ["on 2026-07-28 under one name", { era: "modern", calledItself: "twin" }],
  ])("%s each get their own questions, and are served under their own roots", async (_, options) => {
    await using rig = await overHttp(askingEntry("handshake", { KEEPS_ROOTS: "1" }));
    // Neither answers until both have been asked, so the two calls are open at once.
    const bothAsked = Promise.withResolvers();
    let count = 0;
    const beforeAnswer = ({ method }) =>
      method !== ROOTS.method && (++count === 2 ? bothAsked.resolve() : bothAsked.promise);
    await using ann = await answeringClient(rig.url, { ...options, name: "ann", beforeAnswer });
    await using bob = await answeringClient(rig.url, { ...options, name: "bob", beforeAnswer });
    const both = Object.entries({ ann, bob });
    const answers = await Promise.all(both.map(([name, { data }]) => data("one___ask", { questions: [form(name)] })));
    expect(answers.map(([{ content }]) => content.name)).toEqual(["ann", "bob"]);
    for (const [name, { asked }] of both)
      expect(asked.all.flatMap(({ params }) => params?.message ?? [])).toEqual([name]);
    const kept = await Promise.all([ann, bob, ann, bob].map(({ data }) => data("one___kept_roots")));
    expect(kept.map(([{ uri }]) => uri.slice(-3))).toEqual(["ann", "bob", "ann", "bob"]);
  });

  test("and cannot be asked share one server, but not its log messages or updates", async () => {
    await using rig = await overHttp(askingEntry());
    await using ann = await answeringClient(rig.url, { capabilities: {} });
    await using bob = await answeringClient(rig.url, { capabilities: {} });
    await ann.client.setLoggingLevel("info");
    await bob.client.setLoggingLevel("error");
    await Promise.all([ann, bob].map(({ data }) => data("one___about")));
    await Promise.all([ann.call("one___log", { data: "a" }), bob.call("one___log", { data: "b" })]);
    const own = [
      [
        ["info", "a"],
        ["error", "a"],
      ],
      [["error", "b"]],
    ];
    // One call waits 250 ms for the other. If a busy machine takes longer, both run, and their messages go to neither.
    const isInTurn = rig.events("tool_result").some(({ tool, ms }) => tool === "one___log" && ms < 250);
    for (const [at, logs] of [logsOf(ann), logsOf(bob)].entries())
      expect(own[at]).toEqual(isInTurn ? logs : expect.arrayContaining(logs));

    for (const each of [ann, bob]) await subscribe(each, "handshake", "note://a");
    await subscribe(bob, "handshake", "note://b");
    await bob.client.unsubscribeResource({ uri: "note://a" });
    expect((await bob.data("one___about")).subscribed).toEqual(["note://a", "note://b"]);
    for (const uri of ["note://a", "note://b"]) await bob.call("one___touch", { uri });
    const updates = await Promise.all([ann, bob].map(({ heard }) => heard.next(isUpdate)));
    expect(updates.map(({ params }) => params.uri)).toEqual(["note://a", "note://b"]);
  });

  test("get servers of their own up to a limit, which outlast a reset and end with the session", async () => {
    await using rig = await overHttp(askingEntry(), { MCP_UPSTREAM_OWN_SERVERS: "1" });
    await using ann = await answeringClient(rig.url);
    await using bob = await answeringClient(rig.url);
    const { pid } = await ann.data("one___about");
    expect((await bob.data("one___about")).declared).toEqual({});
    await rig.event((line) => String(line).includes("MCP_UPSTREAM_OWN_SERVERS"));
    await rig.control("reset", { method: "POST" });
    expect(await ann.data("one___about")).toMatchObject({ pid, declared: ALL_CAPABILITIES });
    await ann.client.transport.terminateSession();
    expect(await poll(() => !isAlive(pid), { everyMs: 20, forMs: 20_000 })).toBe(true);
  });
});
