import { openSession } from "../session.ts";
import { type EventStream, openEventStream } from "./event-stream.ts";
import { needsStreams, servePost } from "./post.ts";
import { refuse } from "./responses.ts";
import { type Inbound, type Site, tooManySessions } from "./site.ts";

/**
 * Opens a Streamable HTTP session for an `initialize` request, and answers it.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
 */
export async function openStreamable(site: Site, first: Inbound): Promise<Response> {
  const { service, options, sessions } = site;
  if (!sessions.makeRoom()) return tooManySessions(options);
  const id = crypto.randomUUID();
  const headers = { "mcp-session-id": id };
  const emit = service.log.emitFor(site.nextConn());
  const session = openSession(service, { emit, host: options, inTurn: service.log.inTurn });
  let stream: EventStream | undefined;
  let isKnownToClient = false;
  const link = session.link({
    protocols: service.handshakeProtocols,
    stream: () => stream && { write: stream.send, backlog: stream.backlog },
  });
  const expireSession = (): void => void sessions.end(id, "a fault expired the session");
  const onVanished = (): void => sessions.suspect(id);
  const post = (inbound: Inbound): Promise<Response> =>
    servePost(link, inbound, { via: needsStreams(service) ? "stream" : "auto", headers, expireSession, onVanished });

  /** https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#listening-for-messages-from-the-server */
  function listen({ request }: Inbound): Response {
    if (stream) return refuse(409, "Conflict: Only one SSE stream is allowed per session");
    const forget = (): void => {
      stream = undefined;
    };
    stream = openEventStream(request, forget, headers);
    stream.comment("open"); // Without a first chunk, a server may hold back the headers.
    link.streamOpened();
    return stream.response;
  }

  sessions.add(id, {
    transport: "streamable",
    user: first.user,
    emit,
    isBusy: () => stream !== undefined || link.inFlight().size > 0,
    handle(inbound) {
      const { method } = inbound.request;
      if (method === "POST") return post(inbound);
      if (method === "GET") return listen(inbound);
      if (method !== "DELETE") return refuse(405, "Method not allowed.", { allow: "GET, POST, DELETE" });
      return sessions.end(id, "the client ended the session").then(() => new Response(null));
    },
    async end(reason) {
      await link.close();
      stream?.close();
      session.close();
      if (isKnownToClient) emit("disconnect", { reason });
    },
  });

  const response = await post(first);
  isKnownToClient = response.headers.has("mcp-session-id");
  if (!isKnownToClient) await sessions.end(id, "initialize was refused");
  return response;
}
