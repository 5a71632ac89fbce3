import { join } from "node:path";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { ROOT } from "./binary.ts";
import { newState, sdkServer } from "./sdk-server.mjs";

/** The entry of test/support/raw-server.mjs, with these quirks. */
export function rawServer(quirks = "", env = {}) {
  return { command: process.execPath, args: [join(import.meta.dir, "raw-server.mjs"), quirks], env };
}

/** The entry of a reference server from npm: `everything`, `filesystem` or `memory`. It runs on Node where there is one. */
export function referenceServer(name, args = [], env = {}) {
  const script = join(ROOT, "node_modules", "@modelcontextprotocol", `server-${name}`, "dist", "index.js");
  return { command: Bun.which("node") ?? process.execPath, args: [script, ...args], env };
}

/** The entry of a stdio server that speaks only 2026-07-28. */
export function modernServer() {
  return { command: process.execPath, args: [join(import.meta.dir, "sdk-server.mjs")] };
}

/** The entry of test/support/asking-server.mjs, in the era `handshake` or `modern`. */
export function askingEntry(era = "handshake", env = {}) {
  return { command: process.execPath, args: [join(import.meta.dir, "asking-server.mjs"), era], env };
}

/**
 * The server of sdk-server.mjs, or the one that `make` makes of `state`, on loopback:
 * `handshake` (with sessions), `modern` (2026-07-28 only) or `sse`.
 * With `token` it wants that bearer token. Use it with `await using`.
 */
export function httpServer(kind, { port = 0, token, make = sdkServer, state = newState() } = {}) {
  const sessions = new Map();
  const modern = createMcpHandler(() => make(state), { legacy: "reject" });
  if (kind === "modern")
    state.announce = (uri) => (uri ? modern.notify.resourceUpdated(uri) : modern.notify.toolsChanged());

  const handlers = {
    modern: (request) => modern.fetch(request),
    async handshake(request) {
      const id = request.headers.get("mcp-session-id");
      if (id)
        return (
          sessions.get(id)?.handleRequest(request) ??
          Response.json({ error: { code: -32001, message: "Session not found" } }, { status: 404 })
        );
      const transport = new WebStandardStreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (id) => void sessions.set(id, transport),
        onsessionclosed: (id) => void sessions.delete(id),
      });
      await make(state).connect(transport);
      return transport.handleRequest(request);
    },
    async sse(request) {
      const id = new URL(request.url).searchParams.get("session");
      if (id) {
        sessions.get(id).onmessage(await request.json(), { request });
        return new Response(null, { status: 202 });
      }
      if (request.method !== "GET") return new Response(null, { status: 405 });
      const start = async (stream) => {
        const send = async (message) => stream.enqueue(`data: ${JSON.stringify(message)}\n\n`);
        const transport = { start: async () => {}, close: async () => {}, send };
        const id = crypto.randomUUID();
        sessions.set(id, transport);
        await make(state).connect(transport);
        stream.enqueue(`event: endpoint\ndata: /mcp?session=${id}\n\n`);
      };
      return new Response(new ReadableStream({ start }), { headers: { "content-type": "text/event-stream" } });
    },
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port,
    idleTimeout: 0,
    fetch(request) {
      const given = request.headers.get("authorization");
      if (token && given !== `Bearer ${token}`) return new Response(`Bad credentials: ${given}`, { status: 401 });
      return handlers[kind](request);
    },
  });
  const stop = () => server.stop(true);
  return {
    url: `http://127.0.0.1:${server.port}/mcp`,
    port: server.port,
    state,
    sessions,
    stop,
    [Symbol.asyncDispose]: stop,
  };
}
