import { stringifyJson } from "./exact-number.ts";
import { LIMITS } from "./limits.ts";
import { codeOf, reasonOf, UserError } from "./user-error.ts";

export type Handler = (request: Request) => Promise<Response>;

export interface Listener {
  port: number;
  /** Stops listening, and drops every connection. */
  close(): Promise<void>;
}

/** `Response.json`, with numbers exact. */
export function jsonResponse(body: object, status = 200, headers?: Record<string, string>): Response {
  return new Response(stringifyJson(body), { status, headers: { "content-type": "application/json", ...headers } });
}

/** Serves a handler on Bun's server or Node's. Neither may time out a quiet connection: we would blame the client for it. */
export async function listen(host: string, port: number, handler: Handler, flag = "--http"): Promise<Listener> {
  try {
    return process.versions.bun ? listenOnBun(host, port, handler) : await listenOnNode(host, port, handler);
  } catch (error) {
    const reason =
      codeOf(error) === "EADDRINUSE" ? "the port is in use. Pick another, or 0 for any free one" : reasonOf(error);
    throw new UserError(`Cannot listen on ${host} port ${port} (${flag}): ${reason.replace(/\.$/, "")}.`, {
      cause: error,
    });
  }
}

function listenOnBun(hostname: string, port: number, fetch: Handler): Listener {
  // Our own limits answer first, with a message that names them.
  const maxRequestBodySize = 8 * LIMITS.configBytes;
  const server = Bun.serve({ hostname, port, fetch, idleTimeout: 0, maxRequestBodySize, development: false });
  return { port: server.port ?? port, close: async () => void server.stop(true) };
}

async function listenOnNode(host: string, port: number, handler: Handler): Promise<Listener> {
  const [{ createServer }, { getRequestListener }] = await Promise.all([
    import("node:http"),
    import("@hono/node-server"),
  ]);
  const server = createServer({ requestTimeout: 0 }, getRequestListener(handler, { overrideGlobalObjects: false }));
  server.keepAliveTimeout = 0;
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, host, resolve));
  const address = server.address();
  return {
    port: typeof address === "object" && address ? address.port : port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
