import { describe, expect, test } from "bun:test";
import { BINARY, rig } from "../../support/binary.ts";
import { serversFile } from "../../support/front.ts";
import { framesOf, httpClient, httpServer, POST_HEADERS, rawHttp } from "../../support/http.ts";
import { scratchFile } from "../../support/scratch.ts";
import { newClient, SEARCH } from "../../support/server.ts";

const CONFIG = scratchFile("http.json", {
  tools: [
    { name: "count", responses: ["one", "two"] },
    { name: "never", response: { text: "late", delayMs: 600_000 } },
    { name: "quiet", response: { text: "still here", delayMs: 13_000 } },
  ],
});
const textOf = ({ result }) => result.content[0].text;
const is = (kind) => (line) => line.event === kind;

describe("guards", () => {
  test("a foreign Host or Origin gets 403 on every route, and a local page may read responses", async () => {
    await using server = await httpServer();
    for (const path of ["/mcp", "/sse", "/control/health"]) {
      for (const headers of [{ host: "rebound.example" }, { origin: "https://rebound.example" }, { origin: "null" }]) {
        expect((await fetch(server.origin + path, { headers })).status).toBe(403);
      }
    }
    const local = await server.control("health", { headers: { origin: "http://localhost:6274" } });
    expect(local.headers.get("access-control-allow-origin")).toBe("http://localhost:6274");
    expect(server.events("protocol_error")).toHaveLength(9);
  });

  test("--allowed-host accepts a load balancer's name", async () => {
    await using server = await httpServer(["--allowed-host", "Gateway.Example:8443"]);
    expect((await server.control("health", { headers: { host: "gateway.example" } })).status).toBe(200);
  });

  test("a body of 16 MiB is served, and more gets 413, declared or not", async () => {
    await using server = await httpServer(["--stateless"]);
    const post = (body) => fetch(server.url, { method: "POST", headers: POST_HEADERS, body });
    const ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}'.padEnd(16 * 1024 * 1024);
    expect((await post(ping)).status).toBe(200);
    for (const body of [`${ping} `, new Blob([ping, " "]).stream().pipeThrough(new TransformStream())]) {
      const response = await post(body);
      expect([response.status, (await response.json()).error.message]).toEqual([
        413,
        expect.stringContaining("16 MiB"),
      ]);
    }
    expect(await (await post("{")).json()).toMatchObject({ error: { code: -32700 } });
    expect(await (await post('{"id":1}')).json()).toMatchObject({ id: 1, error: { code: -32600 } });
  });

  test("a port in use exits 2 with one line", async () => {
    await using server = await httpServer();
    const { code, stderr } = await rig(["--http", new URL(server.url).port]);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/^mcp-rig: Cannot listen on 127.0.0.1 port \d+ .*in use.*\n$/),
    ]);
  });
});

describe("sessions", () => {
  test("each has its own sequences, pages and conn, and a notification gets 202", async () => {
    await using server = await httpServer(["--config", CONFIG, "--page-size", "1"]);
    const [first, second] = [await rawHttp(server.url).initialize(), await rawHttp(server.url).initialize()];
    const accepted = await first.post("notifications/initialized", undefined, { id: null });
    expect([accepted.status, await accepted.text()]).toEqual([202, ""]);
    expect([
      textOf(await first.call("count")),
      textOf(await first.call("count")),
      textOf(await second.call("count")),
    ]).toEqual(["one", "two", "one"]);
    await first.request("tools/list");
    for (const client of [first, second]) await client.post("tools/call", { name: "never", arguments: "wrong" });
    expect(server.events("call_tool").slice(-2)).toMatchObject([
      { conn: "c1", hidden: true },
      { conn: "c2", hidden: false },
    ]);
    expect(JSON.stringify(server.events())).not.toContain(first.headers["mcp-session-id"]);
  });

  test("none gets 400, and an unknown or deleted one 404", async () => {
    await using server = await httpServer();
    expect((await rawHttp(server.url).post("tools/list")).status).toBe(400);
    const client = await rawHttp(server.url).initialize();
    expect((await fetch(server.url, { method: "DELETE", headers: client.headers })).status).toBe(200);
    expect([(await client.post("ping")).status, await server.sessions()]).toEqual([404, 0]);
  });

  test("an idle one expires, but not one that holds a stream open", async () => {
    await using server = await httpServer(["--session-ttl", "2"]);
    const listening = await rawHttp(server.url).initialize();
    const stream = await fetch(server.url, { headers: listening.headers });
    const idle = await rawHttp(server.url).initialize();
    expect(await server.event(is("disconnect"))).toMatchObject({ conn: "c2", reason: "the session expired" });
    expect([(await idle.post("ping")).status, (await listening.post("ping")).status]).toEqual([404, 200]);
    await stream.body.cancel();
  });

  test("at the cap the longest idle gives way, and if all are busy a newcomer gets 503", async () => {
    await using server = await httpServer(["--max-sessions", "1"]);
    const [old, young] = [await rawHttp(server.url).initialize(), await rawHttp(server.url).initialize()];
    expect((await old.post("ping")).status).toBe(404);
    const stream = await fetch(server.url, { headers: young.headers });
    expect((await rawHttp(server.url).post("initialize", {})).status).toBe(503);
    await stream.body.cancel();
  });

  test("twenty clients that vanish in mid-call leave no call or session behind", async () => {
    await using server = await httpServer(["--config", CONFIG]);
    for (let n = 0; n < 20; n++) {
      const client = await rawHttp(server.url, { modern: n % 2 === 1 }).initialize();
      const abort = new AbortController();
      const response = client.post("tools/call", { name: "never" }, { signal: abort.signal }).then(framesOf);
      await server.event(is("call_tool"));
      abort.abort();
      await expect(response).rejects.toThrow();
      expect(await server.event(is("tool_result"))).toMatchObject({ outcome: "cancelled" });
    }
    for (let n = 0; n < 10; n++) await server.event(is("disconnect"));
    expect(await server.sessions()).toBe(0);
  });

  test("a batch is answered as a list, without the call that it cancels", async () => {
    await using server = await httpServer(["--config", CONFIG]);
    const { headers } = await rawHttp(server.url).initialize();
    const post = (messages) =>
      fetch(server.url, {
        method: "POST",
        headers,
        body: JSON.stringify(messages.map((one) => ({ jsonrpc: "2.0", ...one }))),
      });
    const ping = { id: 1, method: "ping" };
    const never = { id: 2, method: "tools/call", params: { name: "never" } };
    const cancel = { method: "notifications/cancelled", params: { requestId: 2 } };
    expect(await (await post([ping, never, cancel])).json()).toEqual([{ jsonrpc: "2.0", id: 1, result: {} }]);
    expect((await post(Array(101).fill(ping))).status).toBe(400);
  });

  test("requests that break the transport's rules get the statuses that the specification names", async () => {
    await using server = await httpServer();
    const { headers } = await rawHttp(server.url).initialize();
    const status = async (changed, method = "ping") =>
      (await rawHttp(server.url, { headers: { ...headers, ...changed } }).post(method, {})).status;
    expect(await status({ accept: "application/json" })).toBe(406);
    expect(await status({ "content-type": "text/plain" })).toBe(415);
    expect(await status({ "mcp-protocol-version": "1999-01-01" })).toBe(400);
    expect(await status({}, "initialize")).toBe(400);
    const stream = await fetch(server.url, { headers });
    expect((await fetch(server.url, { headers })).status).toBe(409);
    expect((await fetch(server.url, { method: "PUT", headers })).status).toBe(405);
    await stream.body.cancel();
  });

  test("a session goes on when a new config needs streamed responses", async () => {
    await using server = await httpServer(["--config", CONFIG]);
    const client = await rawHttp(server.url).initialize();
    await server.control("config", { method: "PUT", body: '{"tools":[{"name":"a","response":{"logs":["hi"]}}]}' });
    expect(await framesOf(await client.post("tools/call", { name: "a" }))).toMatchObject([
      { method: "notifications/message" },
      { result: {} },
    ]);
  });

  test("a cancelled call's own POST is ended", async () => {
    await using server = await httpServer(["--config", CONFIG]);
    const client = await rawHttp(server.url).initialize();
    const response = client.post("tools/call", { name: "never" }, { id: 77 });
    await server.event(is("call_tool"));
    await client.post("notifications/cancelled", { requestId: 77 }, { id: null });
    expect(await framesOf(await response)).toEqual([]);
  });
});

test("among many clients at once, each call's events are in the file by the time its reply arrives", async () => {
  await using server = await httpServer(["--config", CONFIG]);
  const clients = await Promise.all(Array.from({ length: 30 }, () => rawHttp(server.url).initialize()));
  await Promise.all(
    clients.map(async (client, at) => {
      await client.post("tools/call", { name: "count" }, { id: `call ${at}` });
      const own = server.events().filter(({ id }) => id === `call ${at}`);
      expect(own.map(({ event }) => event)).toEqual(["call_tool", "tool_result"]);
    }),
  );
});

test("a call that is silent for longer than Bun's default timeout is not cut", async () => {
  await using server = await httpServer(["--config", CONFIG]);
  expect(textOf(await rawHttp(server.url, { modern: true }).call("quiet"))).toBe("still here");
});

test("stateless replicas continue each other's walk and each other's questions", async () => {
  const tools = [{ name: "a", ask: { dirs: { roots: true } }, response: "{dirs.roots}" }, { name: "b" }];
  const args = [
    "--config",
    scratchFile("c.json", { tools }),
    "--stateless",
    "--page-size",
    "1",
    "--signing-key",
    "shared key",
  ];
  await using one = await httpServer(args);
  await using two = await httpServer(args);
  const { nextCursor } = (await rawHttp(one.url).request("tools/list")).result;
  await rawHttp(two.url).request("tools/list", { cursor: nextCursor });
  expect(two.events("list_tools")).toMatchObject([{ page: 2, delivered_count: 2, complete: true }]);

  const client = newClient("v2", { roots: {} });
  client.setRequestHandler("roots/list", () => ({ roots: [] }));
  let turn = 0;
  await using balanced = await httpClient(
    "v2",
    one.url,
    { fetch: (_, init) => fetch([one, two][turn++ % 2].url, init) },
    client,
  );
  expect((await balanced.callTool({ name: "a", arguments: {} })).content[0].text).toBe("[]");
  expect([one, two].map((replica) => replica.events("call_tool").length)).toEqual([1, 1]);
});

test("a newer client falls back to the handshake in dynamic mode", async () => {
  await using server = await httpServer(["--mode", "dynamic"]);
  await using client = await httpClient("v2", server.url);
  await client.callTool({ name: SEARCH, arguments: { query: "refund" } });
  expect((await client.listTools()).tools.length).toBeGreaterThan(1);
  expect(server.events("initialize")).toMatchObject([{ protocol: "2025-11-25" }]);
});

describe("control routes", () => {
  test("they read the events, reset, and replace the config for connected clients", async () => {
    await using server = await httpServer(["--config", CONFIG]);
    const client = await rawHttp(server.url).initialize();
    await client.call("count");
    expect(await (await server.control("events?event=call_tool")).json()).toEqual({
      events: server.events("call_tool"),
      dropped: 0,
    });
    await server.control("reset", { method: "POST" });
    expect((await (await server.control("events")).json()).events).toEqual([]);
    expect(textOf(await client.call("count"))).toBe("one");

    const wrong = await server.control("config", {
      method: "PUT",
      body: '{"tools":[{"name":"x","response":{"txt":""}}]}',
    });
    expect([wrong.status, (await wrong.json()).error]).toEqual([400, expect.stringContaining('Did you mean "text"')]);
    const readsFile = await server.control("config", {
      method: "PUT",
      body: JSON.stringify({ resources: [{ uri: "test://a", file: CONFIG }] }),
    });
    expect(readsFile.status).toBe(400);
    await server.control("config", {
      method: "PUT",
      body: new Blob(["tools:\n  - { name: fresh, response: new }\n"]).stream().pipeThrough(new TransformStream()),
    });
    expect(textOf(await client.call("fresh"))).toBe("new");
    expect((await server.control("reset")).status).toBe(405);
  });

  test("a control token is demanded once it is set, and is never logged", async () => {
    await using server = await httpServer(["--control-token", "sesame-123"]);
    expect((await server.control("health")).status).toBe(401);
    expect((await server.control("health", { headers: { authorization: "Bearer sesame-123" } })).status).toBe(200);
    expect(JSON.stringify(server.events())).not.toContain("sesame");
  });

  test.each([
    [["--auth", "bearer", "--token", "sesame"], [401, 200], undefined],
    [["--auth", "bearer", "--token", "sesame", "--control-token", "other"], [401, 401], undefined],
    [["--auth", "oauth"], [403, 403], "closed"],
    [[], [200, 200], "open"],
  ])("before real servers with %j, they give %j without and with the sign-in token", async (args, statuses, said) => {
    await using server = await httpServer([
      "--upstream",
      serversFile({ a: { command: BINARY, args: ["mock"] } }),
      ...args,
    ]);
    const ask = async (headers) => (await server.control("events", { headers })).status;
    expect([await ask({}), await ask({ authorization: "Bearer sesame" })]).toEqual(statuses);
    expect((await server.control("config", { method: "PUT", body: '{"tools":[]}' })).status).toBe(statuses[0]);
    server.child.kill();
    await server.exited;
    expect(/control routes are (\w+)/.exec(server.lines.join())?.[1]).toBe(said);
  });

  test("a mock's stay open under --auth, and it says so", async () => {
    await using server = await httpServer(["mock", "--auth", "bearer"]);
    expect((await server.control("events")).status).toBe(200);
    expect(await server.next((line) => /control/.test(line))).toStartWith("The control routes are open");
  });

  test("off loopback they are closed unless there is a token", async () => {
    const { serveControl } = await import("../../../src/server/http/control.ts");
    const site = { options: { host: "0.0.0.0", control: {} } };
    expect((await serveControl(site, new Request("http://127.0.0.1/control/health"))).status).toBe(403);
  });
});
