import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { BINARY, jsonLines, rig } from "../support/binary.ts";
import { dataOf, front, serversFile, startRunning } from "../support/front.ts";
import { httpServer as rigOverHttp } from "../support/http.ts";
import { has, signal } from "../support/platform.ts";
import { httpServer, rawServer as quirkyServer } from "../support/real-servers.ts";
import { scratchFile } from "../support/scratch.ts";
import { CLIENT_INFO, newClient, rawServer, sdkServer, walk } from "../support/server.ts";

const through = (entry, options, args = []) => front({ real: entry }, ["--passthrough", ...args], options);
const argsFor = (real) => ["--upstream", serversFile({ real }), "--passthrough"];

test.each([false, true])("every line is what the server alone would send (2026-07-28: %p)", async (modern) => {
  const args = ["--mode", "gateway", "--page-size", "30"];
  await using direct = rawServer(args, { modern });
  await direct.initialize();
  await using relayed = await through({ command: BINARY, args }, { modern });
  for (const server of [direct, relayed]) {
    await walk(server);
    await server.request("tools/list", { cursor: "bad" });
    await server.request("no/such");
    await server.call("orders___list_orders", { limit: 1 });
    await server.call("orders___list_orders", { limit: "x" });
  }
  expect(JSON.stringify(relayed.lines)).toBe(JSON.stringify(direct.lines));

  const fields = ({ page, tools, delivered_bytes, complete }) => ({ page, tools, delivered_bytes, complete });
  expect(relayed.events("list_tools").map(fields)).toEqual(direct.events("list_tools").map(fields));
  expect(relayed.events("list_tools").map(({ tool_count }) => tool_count)).toEqual([
    undefined,
    undefined,
    undefined,
    109,
  ]);
  expect(relayed.events("initialize")).toMatchObject([{ client: "test-client" }]);
  expect(relayed.events("tool_result").map(({ outcome }) => outcome)).toEqual(["ok", "tool_error"]);
});

test("faulty definitions, progress, cancellation and list changes are not touched; stray output is only logged", async () => {
  const tools = [{ name: "odd name", title: null }];
  await using server = await through(quirkyServer("banner", { TOOLS: JSON.stringify(tools) }));
  expect((await server.request("tools/list")).result).toEqual({ tools });
  const { id } = await startRunning(server, "hang");
  server.send({ method: "notifications/cancelled", params: { requestId: id } });
  expect(dataOf(await server.call("cancelled"))).toEqual([id]);
  await server.call("add", { name: "later" });
  await server.next(({ method }) => method === "notifications/tools/list_changed");
  expect(server.events("list_changed")).toHaveLength(1);
  expect(server.events("call_tool")[0]).toMatchObject({ tool: "hang", hidden: true });
  expect(server.events("protocol_error")[0].reason).toEndWith("not JSON-RPC: Server listening!");
  expect(server.lines.every(({ jsonrpc }) => jsonrpc === "2.0")).toBe(true);
  expect((await server.call("give", { result: "no object" })).result).toBe("no object");
});

test.each(["v1", "v2"])("the server's questions reach the %s client", async (sdk) => {
  const config = scratchFile("ask.json", {
    tools: [{ name: "ask", ask: { who: { elicit: "Name?" } }, response: "{who.action}" }],
  });
  const client = newClient(sdk, { elicitation: {} });
  client.fallbackRequestHandler = async () => ({ action: "decline" });
  if (sdk === "v2") client.setRequestHandler("elicitation/create", client.fallbackRequestHandler);
  await using _server = await sdkServer(sdk, argsFor({ command: BINARY, args: ["--config", config] }), { client });
  expect((await client.callTool({ name: "ask", arguments: {} })).content[0].text).toBe("decline");
});

test.each(["handshake", "modern", "sse"])(
  "a stdio client reaches a %s HTTP server, and no secret is logged",
  async (kind) => {
    await using http = httpServer(kind, { token: "s3cret-header" });
    const cancelled = new Promise((onCancel) => Object.assign(http.state, { onCancel }));
    const entry = { url: http.url, headers: { Authorization: "Bearer s3cret-header" } };
    await using server = await through(entry, { modern: kind === "modern" }, ["--log-level", "debug"]);
    expect((await server.request("tools/list")).result.tools).toHaveLength(4);
    expect(dataOf(await server.call("headers", { region: "é ", password: "s3cret-arg" }))).toMatchObject({
      authorization: "Bearer s3cret-header",
      "mcp-protocol-version": kind === "modern" ? "2026-07-28" : "2025-11-25",
    });
    const { id } = await startRunning(server, "hang");
    server.send({ method: "notifications/cancelled", params: { requestId: id } });
    await cancelled;
    expect(await server.end()).toBe(0);
    expect(readFileSync(server.logFile, "utf8")).not.toContain("s3cret");
  },
);

test.each(["handshake", "sse"])("a client that opens with 2026-07-28 falls back for a %s server", async (kind) => {
  await using http = httpServer(kind);
  await using server = await sdkServer("v2", argsFor({ url: http.url }));
  expect((await server.client.listTools()).tools).toHaveLength(4);
  expect(server.events("upstream").map(({ state }) => state)).toEqual(["ready"]);
});

test("a stdio client sees a gateway's pages and refusals as they are", async () => {
  await using gateway = await rigOverHttp(["--profile", "agentcore", "--auth", "bearer", "--token", "t0ken"]);
  await using server = await through({ url: gateway.url, headers: { Authorization: "Bearer t0ken" } });
  expect((await walk(server)).map(({ tools }) => tools.length)).toEqual([30, 30, 30, 19]);
  await using stranger = rawServer(argsFor({ url: gateway.url }));
  expect((await stranger.initialize()).error).toMatchObject({ code: -32001, message: "Missing Bearer token" });
});

test("piped requests wait for the handshake, and are answered before the session is ended", async () => {
  await using http = httpServer("handshake");
  const input = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: CLIENT_INFO },
    },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const [hello, listed] = jsonLines((await rig(argsFor({ url: http.url }), { input: input.join("") })).stdout);
  expect([hello.result.protocolVersion, listed.result.tools.length]).toEqual(["2025-06-18", 4]);
  expect(http.sessions.size).toBe(0);
});

test("an expired HTTP session is replaced, unseen by the client but logged", async () => {
  await using http = httpServer("handshake");
  await using server = await through({ url: http.url });
  await server.request("ping");
  http.sessions.clear();
  expect((await Promise.all([1, 2].map((n) => server.call("echo", { n })))).map(dataOf)).toEqual([{ n: 1 }, { n: 2 }]);
  expect(server.lines).toHaveLength(4);
  expect(server.events("upstream").map(({ state }) => state)).toEqual(["ready", "exited", "ready"]);
});

test("an HTTP refusal becomes the error in its body, or one that gives the status", async () => {
  const error = { code: -32001, message: "Missing Bearer token" };
  const bodies = [JSON.stringify({ jsonrpc: "2.0", id: 0, error }), "Down for repairs"];
  using http = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => new Response(bodies.shift(), { status: 401 }),
  });
  await using server = rawServer(argsFor({ url: http.url.href }));
  expect(await server.request("tools/list")).toEqual({ jsonrpc: "2.0", id: 1, error });
  expect((await server.request("ping")).error.message).toBe("The server answered ping with HTTP 401: Down for repairs");
});

test("a reply that an HTTP server loses fails that call, and is no outage", async () => {
  const config = scratchFile("lossy.json", {
    tools: [{ name: "a", response: { logs: ["working"] } }],
    faults: [{ method: "tools/call", do: "drop" }],
  });
  await using lossy = await rigOverHttp(["--config", config]);
  await using server = await through({ url: lossy.url });
  expect((await server.call("a")).error.code).toBe(-32603);
  expect((await server.request("ping")).result).toEqual({});
  expect(server.events("upstream").map(({ state }) => state)).toEqual(["ready"]);
});

test("when the server dies, its calls are answered and the relay ends too", async () => {
  await using server = await through(quirkyServer());
  expect((await server.call("die")).error.message).toBe("The server exited with code 3 during tools/call.");
  expect(await server.exited).toBe(1);
  expect(server.events().slice(-2)).toMatchObject([
    { state: "exited", reason: expect.stringContaining("out of cheese") },
    { event: "shutdown", reason: "the upstream server ended" },
  ]);
});

test("the server ends when the relay does", async () => {
  await using server = await through(quirkyServer("stubborn"));
  const pid = dataOf(await server.call("pid"));
  signal(server.child, has.signals ? "SIGTERM" : "SIGINT");
  expect([await server.exited, isAlive(pid)]).toEqual([0, false]);
});

test.each([
  [{ a: { command: "x" }, b: { command: "y" } }, "exactly one server, but .* has 2 servers: a and b"],
  [{ a: { command: "x", disabled: true } }, "has none that can be started"],
  [{ a: { command: "/no/such" } }, "Cannot start /no/such: it does not exist"],
])("it needs one server that starts: %j", async (entries, message) => {
  const { code, stderr } = await rig(["--upstream", serversFile(entries), "--passthrough"]);
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(message));
});
