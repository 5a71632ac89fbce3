import { describe, expect, test } from "bun:test";
import { dataOf, front, namesOf, serversFile, textOf } from "../support/front.ts";
import { rawServer as quirkyServer } from "../support/real-servers.ts";
import { rawServer } from "../support/server.ts";

const tool = (name, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });
const RESULTS = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
  "tools/list": { tools: [tool("pay")] },
  "tools/call": { content: [{ type: "text", text: "paid" }] },
};

/** A handshake server on loopback. `refuse` may answer in its place, given the method and the number of the session. */
function remote(refuse, { hasSessions = true } = {}) {
  const calls = [];
  let sessions = 0;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method !== "POST") return new Response(null, { status: 405 });
      const { id, method } = await request.json();
      if (method === "tools/call") calls.push(id);
      if (id === undefined) return new Response(null, { status: 202 });
      const headers = method === "initialize" && hasSessions ? { "mcp-session-id": String(++sessions) } : {};
      const refusal = refuse(method, Number(request.headers.get("mcp-session-id")));
      return refusal || Response.json({ jsonrpc: "2.0", id, result: RESULTS[method] ?? {} }, { headers });
    },
  });
  return { url: `${server.url}mcp`, calls, [Symbol.asyncDispose]: () => server.stop(true) };
}

describe.each([
  ["the front", [], "one___pay"],
  ["the relay", ["--passthrough"], "pay"],
])("through %s", (_, args, name) => {
  test.each([
    [400, "No session with id 7 in the agenda", true],
    [400, "Bad Request: No valid session ID provided", true],
    [404, "Session not found", true],
    [404, "No such invoice", false],
    [503, "Try again", true],
  ])("a call that ends in HTTP %d %j is sent once, while the session lives", async (status, body, hasSessions) => {
    await using real = remote((method) => method === "tools/call" && new Response(body, { status }), { hasSessions });
    await using server = await front({ one: { url: real.url } }, args);
    expect(JSON.stringify(await server.call(name))).toContain(`HTTP ${status}: ${body}`);
    expect(real.calls).toHaveLength(1);
  });

  test("a call is sent again when a 400 meets every request of its session", async () => {
    const isRefused = (method, session) => session === 1 && ["tools/call", "ping"].includes(method);
    await using real = remote(
      (...asked) => isRefused(...asked) && new Response("No valid session ID", { status: 400 }),
    );
    await using server = await front({ one: { url: real.url } }, args);
    expect(textOf(await server.call(name))).toBe("paid");
  });
});

test("the model is told whether a failed call may have run", async () => {
  const statuses = [401, 502];
  await using real = remote((method) => method === "tools/call" && new Response("No", { status: statuses.shift() }));
  await using server = await front({ one: { url: real.url } });
  expect(textOf(await server.call("one___pay"))).toEndWith("HTTP 401: No");
  expect(textOf(await server.call("one___pay"))).toEndWith("The call may have run, so it was not sent again.");
});

test("the model is told what a server wrote as it died, and of a reply that cannot be read", async () => {
  await using server = await front({ one: quirkyServer(), nan: quirkyServer("nan"), glued: quirkyServer("glued") });
  expect(textOf(await server.call("one___die"))).toEndWith("Its stderr ends:\n  out of cheese");
  expect(textOf(await server.call("nan___echo"))).toMatch(/Its reply is not valid JSON.*NaN/);
  expect(textOf(await server.call("glued___echo"))).toMatch(/no line end.*What arrived: Working\.\.\./);
});

test.each(["full", "dispatch"])("in %s mode, a call to a tool that is missing says why it is", async (mode) => {
  const tools = [
    tool("fine"),
    tool("slow", { execution: { taskSupport: "required" } }),
    tool("odd", { description: 5 }),
  ];
  const entries = {
    one: quirkyServer("", { TOOLS: JSON.stringify(tools) }),
    gone: { command: "/no/such" },
    unset: { command: "${NOPE}" },
  };
  await using server = await front(entries, ["--mode", mode]);
  const call = (name) => (mode === "full" ? server.call(name) : server.call("call_tool", { name, arguments: {} }));
  expect((await server.state("one", "ready")).reason).toContain(
    '"slow" of its tools is left out: it runs only as a task',
  );
  expect(textOf(await call("one___slow"))).toContain("it runs only as a task");
  expect(textOf(await call("one___odd"))).toContain("is left out (description");
  expect(textOf(await call("gone___any"))).toBe(
    'The upstream server "gone" is down, so nothing was sent to it. Cannot start /no/such: it does not exist.',
  );
  expect(textOf(await call("unset___any"))).toContain("${NOPE} is not set");
  expect(JSON.stringify(await call("one___never"))).toContain("Unknown tool: one___never");
});

test("call_tool says that a tool is withheld, and suggests no other", async () => {
  const TOOLS = JSON.stringify(["drop", "drops", "wipe"].map((name) => tool(name)));
  const one = { ...quirkyServer("", { TOOLS }), disabled_tools: ["wipe"] };
  await using server = await front({ one }, ["--mode", "dispatch", "--deny", "drop"]);
  const call = async (name) => textOf(await server.call("call_tool", { name }));
  for (const name of ["one___drop", "one___wipe"])
    expect(await call(name)).toBe(`Unknown tool: ${name}. The user's settings withhold it.`);
  expect(await call("one___dropz")).toContain("Did you mean one___drops?");
});

test("call_tool leaves a value spelt as another type to the real server, as it was written", async () => {
  const properties = {
    count: { anyOf: [{ type: "integer", maximum: 9 }, { type: "null" }] },
    ids: { type: "array", items: { type: "string" } },
    dry: { type: "boolean" },
  };
  const inputSchema = { type: "object", properties, required: ["count"] };
  const TOOLS = JSON.stringify([{ name: "echo", inputSchema }]);
  await using server = await front({ one: quirkyServer("", { TOOLS }) }, ["--mode", "dispatch"]);
  const call = async (args) => textOf(await server.call("call_tool", { name: "one___echo", arguments: args }));
  for (const args of [
    { count: "1", dry: "true" },
    { count: 1, ids: '["a"]', dry: null },
    { count: 1, ids: [7] },
  ])
    expect(await call(args)).toContain(JSON.stringify(args));
  for (const args of [{ count: "one" }, { count: "10" }, { dry: "true" }, { count: "1", dry: "[]" }])
    expect(await call(args)).toStartWith("Invalid arguments for one___echo");
});

test("an empty cursor is followed, and ends the listing if it leads to nothing new", async () => {
  const TOOLS = JSON.stringify([tool("a"), tool("b")]);
  await using server = await front({
    on: quirkyServer("empty-cursor", { TOOLS }),
    end: quirkyServer("empty-end", { TOOLS }),
  });
  expect(await namesOf(server)).toEqual(["on___a", "on___b", "end___a", "end___b"]);
});

test.each([[[]], [["--passthrough"]]])(
  "a server gets our proxy and CA variables, unless it sets its own: %j",
  async (args) => {
    const passed = { https_proxy: "http://127.0.0.1:9", NO_PROXY: "a.test", SSL_CERT_FILE: "/dev/null" };
    const env = { ...passed, http_proxy: "http://127.0.0.1:9", PROXY_PASSWORD: "ours" };
    await using server = rawServer(
      ["--upstream", serversFile({ one: quirkyServer("", { HTTP_PROXY: "" }) }), ...args],
      { env },
    );
    await server.initialize();
    const seen = dataOf(await server.call(args.length > 0 ? "env" : "one___env"));
    expect(seen).toMatchObject(passed);
    expect([seen.http_proxy, seen.PROXY_PASSWORD]).toEqual([undefined, undefined]);
  },
);
