import { expect, test } from "bun:test";
import { connect } from "../../src/connect/connect.ts";

const INITIALIZED = { protocolVersion: "2025-11-25", capabilities: {}, serverInfo: { name: "s", version: "1" } };
const events = (text) => new Response(text, { headers: { "content-type": "text/event-stream" } });
const reply = (id, result) => JSON.stringify({ jsonrpc: "2.0", id, result });

/** A handshake server on loopback. `answer` goes first, and may leave a request to the defaults. */
function serverWith(answer) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const message = request.method === "POST" ? await request.json() : {};
      const own = answer(request, message);
      if (own || request.method !== "POST") return own || new Response(null, { status: 405 });
      if (message.id === undefined) return new Response(null, { status: 202 });
      return Response.json({
        jsonrpc: "2.0",
        id: message.id,
        result: message.method === "initialize" ? INITIALIZED : {},
      });
    },
  });
  return { url: `${server.url}mcp`, [Symbol.asyncDispose]: () => server.stop(true) };
}

async function open({ url }, options = {}) {
  const client = await connect({ url }, { sdk: "v2", prefer: "handshake", ...options });
  return { ...client, [Symbol.asyncDispose]: client.close };
}

test("a stream that the server closes early is resumed from its last event", async () => {
  let pingId = 0;
  await using server = serverWith(({ headers }, { id, method }) => {
    if (headers.get("last-event-id") === "e1") return events(`data: ${reply(pingId, { resumed: true })}\n\n`);
    if (method !== "ping") return undefined;
    pingId = id;
    return events("id: e1\nretry: 5\ndata:\n\n");
  });
  await using client = await open(server);
  expect(await client.request("ping")).toEqual({ resumed: true });
});

test("the standing stream is opened again when it ends", async () => {
  const { promise, resolve } = Promise.withResolvers();
  let opened = 0;
  const changed = 'data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed","params":null}\n\n';
  await using server = serverWith(
    ({ method }) => method === "GET" && events(++opened === 2 ? changed : "retry: 5\n\n"),
  );
  await using _client = await open(server, { onNotification: resolve });
  expect(await promise).toBe("notifications/tools/list_changed");
});

test("a redirect is followed within the origin, and named when it leaves it", async () => {
  await using server = serverWith(({ url }) => url.endsWith("/mcp") && Response.redirect(`${url}/`, 307));
  await using client = await open(server);
  expect(await client.request("ping")).toEqual({});
  await using moved = serverWith(() => Response.redirect(`${server.url}?key=secret`, 307));
  await expect(open(moved)).rejects.toThrow(`HTTP 307: It redirects to ${server.url}. If`);
});

test.each([
  [
    () => new Response("<html>", { headers: { "content-type": "text/html" } }),
    /Unexpected content type: text.html.*What arrived: <html>/,
  ],
  [() => Response.json({ hello: 1 }), 'holds no reply to the request. What arrived: {"hello":1}'],
  [() => events(": nothing\n\n"), "closed the stream before it answered"],
])("a response with no reply fails its request at once (%#)", async (respond, reason) => {
  await using server = serverWith((_, { method }) => method === "ping" && respond());
  await using client = await open(server);
  await expect(client.request("ping")).rejects.toThrow(reason);
});

test("cancelling a call to a server with no session also closes its POST", async () => {
  const [arrived, closed, told] = [Promise.withResolvers(), Promise.withResolvers(), Promise.withResolvers()];
  await using server = serverWith(({ signal }, { method }) => {
    if (method === "notifications/cancelled") told.resolve("told");
    if (method !== "tools/call") return undefined;
    signal.addEventListener("abort", () => closed.resolve("closed"));
    arrived.resolve();
    return events(new ReadableStream({ start: (stream) => stream.enqueue(": working\n\n") }));
  });
  await using client = await open(server);
  const cancel = new AbortController();
  const call = client.request("tools/call", { name: "slow" }, { signal: cancel.signal }).catch(() => "cancelled");
  await arrived.promise;
  cancel.abort();
  expect(await Promise.all([call, told.promise, closed.promise])).toEqual(["cancelled", "told", "closed"]);
});
