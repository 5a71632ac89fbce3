import type { Channel } from "../rpc/exchange.ts";
import { openSession } from "../session.ts";
import { openEventStream } from "./event-stream.ts";
import { servePost } from "./post.ts";
import { type Inbound, type Site, tooManySessions } from "./site.ts";

/**
 * Opens a session on the HTTP+SSE transport of revision 2024-11-05. It lasts as long as its stream.
 * https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
 */
export function openSse(site: Site, { request, user }: Inbound): Response {
  const { service, options, sessions } = site;
  if (!sessions.makeRoom()) return tooManySessions(options);
  const id = crypto.randomUUID();
  const stream = openEventStream(request, () => sessions.end(id, "the client closed its stream"));
  const channel: Channel = {
    isShared: true,
    write: stream.send,
    backlog: stream.backlog,
    end(frames) {
      for (const { text } of frames) stream.send(text);
    },
  };
  const emit = service.log.emitFor(site.nextConn());
  const session = openSession(service, { emit, host: options, inTurn: service.log.inTurn });
  const link = session.link({ protocols: service.handshakeProtocols, stream: () => channel });
  const expireSession = (): void => void sessions.end(id, "a fault expired the session");

  sessions.add(id, {
    transport: "sse",
    user,
    emit,
    isBusy: () => true,
    handle: (inbound) => servePost(link, inbound, { via: channel, expireSession }),
    async end(reason) {
      await link.close();
      stream.close();
      session.close();
      emit("disconnect", { reason });
    },
  });
  stream.send(`/messages?sessionId=${id}`, "endpoint");
  return stream.response;
}
