import { listen } from "../../system/listen.ts";
import { messageOf } from "../../system/user-error.ts";
import { INTERNAL_ERROR } from "../../toolset/errors.ts";
import type { Gate } from "../auth/gate.ts";
import { slowStart } from "../faults/slow-start.ts";
import { Refusal } from "../rpc/envelope.ts";
import type { Service, Serving } from "../service.ts";
import { messagesIn, readMessages } from "./body.ts";
import { serveControl } from "./control.ts";
import { corsHeaders, hostGuard, isEveryAddress, urlHost } from "./guard.ts";
import { serveMcp } from "./mcp-route.ts";
import type { HttpOptions } from "./options.ts";
import { logRefusal, refuse, sessionNotFound, withHeaders } from "./responses.ts";
import { sessionTable } from "./session-table.ts";
import type { Inbound, Site } from "./site.ts";
import { openSse } from "./sse.ts";
import { statelessEndpoint } from "./stateless.ts";

export interface HttpServing extends Serving {
  /** The address of `/mcp`. */
  readonly url: string;
}

/** Listens, and serves once `started` has been told the address. */
export async function serveHttp(
  service: Service,
  options: HttpOptions,
  started: (url: string) => void,
): Promise<HttpServing> {
  let connections = 0;
  const site: Site = {
    service,
    options,
    sessions: sessionTable(options.sessionTtlS * 1000, options.maxSessions),
    nextConn: () => `c${++connections}`,
  };
  const stateless = statelessEndpoint(site);
  const guard = hostGuard(options.host, options.allowedHosts);
  const gate: Gate | undefined =
    options.auth && (await import("../auth/gate.ts")).openGate(options.auth, options, service);
  let starting: Promise<void> | undefined;

  async function serveSse(path: string, inbound: Inbound): Promise<Response> {
    const { method, url } = inbound.request;
    if (options.stateless || service.handshakeProtocols.length === 0) {
      return refuse(
        404,
        "HTTP+SSE needs sessions and a handshake revision, which this server does not offer. Use /mcp.",
      );
    }
    const allow = path === "/sse" ? "GET" : "POST";
    if (method !== allow) return refuse(405, `${path} takes only ${allow}. Streamable HTTP is at /mcp.`, { allow });
    if (path === "/sse") return openSse(site, inbound);
    const client = site.sessions.use(new URL(url).searchParams.get("sessionId") ?? "");
    return client?.transport === "sse" && client.user === inbound.user ? client.handle(inbound) : sessionNotFound();
  }

  async function route(inbound: Inbound): Promise<Response> {
    const { request, trace } = inbound;
    const path = /^\w+:\/\/[^/]*([^?#]*?)\/?(?:[?#]|$)/.exec(request.url)?.[1] ?? "";
    if (request.method === "OPTIONS") return new Response(null, { status: 204 });
    if (!["/mcp", "/sse", "/messages"].includes(path)) {
      trace.explained = true;
      if (path.startsWith("/control")) return serveControl(site, request);
      return (
        (await gate?.serve(path, request)) ?? refuse(404, "Not found. MCP is served at /mcp, and HTTP+SSE at /sse.")
      );
    }
    if (starting) await starting;
    const user = await gate?.admit(request);
    if (user instanceof Response) {
      trace.explained = true;
      return user;
    }
    const body = request.method === "POST" ? await readMessages(request) : undefined;
    if (body instanceof Response) return body;
    Object.assign(inbound, { body, user, expireToken: gate && (() => gate.expire(request)) });
    const serve = async (): Promise<Response> =>
      path === "/mcp" ? serveMcp(site, stateless, inbound) : serveSse(path, inbound);
    return new Promise((resolve) => service.log.inTurn(() => resolve(serve())));
  }

  async function handle(request: Request): Promise<Response> {
    const inbound: Inbound = { request, trace: { emit: service.log.emit, explained: false } };
    const foreign = guard(request);
    const response =
      foreign ??
      (await route(inbound).catch((error: unknown) => refuse(500, new Refusal(INTERNAL_ERROR, messageOf(error)))));
    if (response.status >= 400 && !inbound.trace.explained && !request.signal.aborted) {
      const [message] = messagesIn(inbound.body);
      await logRefusal(inbound.trace.emit, response, message && "method" in message ? message.method : undefined);
    }
    const origin = request.headers.get("origin");
    return origin && !foreign ? withHeaders(response, corsHeaders(request, origin)) : response;
  }

  const listener = await listen(options.host, options.port, handle);
  const url = `http://${isEveryAddress(options.host) ? "127.0.0.1" : urlHost(options.host)}:${listener.port}/mcp`;
  started(url);
  starting = slowStart(service).then(() => {
    starting = undefined;
  });

  return {
    url,
    ended: new Promise(() => {}), // There may always be another client.
    async close() {
      await Promise.all([site.sessions.endAll("the server stopped"), stateless.close()]);
      await listener.close();
      return 0;
    },
  };
}
