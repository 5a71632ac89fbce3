import { CLIENT_INFO_META_KEY, type InboundClassificationOutcome } from "@modelcontextprotocol/server";
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";
import { MODERN_PROTOCOL } from "../../toolset/protocols.ts";
import type { Source } from "../../toolset/types.ts";
import { peerIn } from "../carry/peer.ts";
import type { TrafficLog } from "../logging/traffic-log.ts";
import { openSession, type Session, type SessionLink } from "../session.ts";
import { messagesIn } from "./body.ts";
import { modernRefusal, modernStatus } from "./modern-checks.ts";
import { needsStreams, type PostOptions, servePost } from "./post.ts";
import type { Inbound, Site } from "./site.ts";

/** Requests that belong to no session. They share one toolset, but for clients that real servers can ask something. */
export interface Stateless {
  /** Revision 2026-07-28. */
  modern(inbound: Inbound, era: InboundClassificationOutcome): Response | Promise<Response>;
  /** A handshake revision, under `--stateless`. `opens` says that it is an `initialize`. */
  handshake(inbound: Inbound, opens: boolean): Promise<Response>;
  close(): Promise<void>;
}

interface ModernClient {
  session: Session;
  log: TrafficLog;
  link: SessionLink;
  /** The source that the link's capabilities were taken from. */
  source: Source;
}

const MOST_CLIENTS = 1000;

export function statelessEndpoint(site: Site): Stateless {
  const { service, options } = site;
  const emit = service.log.emitFor("stateless");
  const clients = new Map<string, ModernClient>();
  /** The links with a request in flight, which may be a subscription. An idle one holds nothing that needs closing. */
  const busy = new Map<SessionLink, Session>();
  let shared: Session | undefined;

  function open(): Session {
    const opened = openSession(service, {
      emit,
      host: options,
      inTurn: service.log.inTurn,
      publish(change) {
        for (const [link, owner] of busy) if (owner === opened) void link.announce(change);
      },
    });
    return opened;
  }

  function session(): Session {
    shared ??= open();
    return shared;
  }

  /** 2026-07-28 tells clients apart only by what they say of themselves, and by who signed in. */
  function modernClient({ body, user }: Inbound): ModernClient {
    const [message] = messagesIn(body);
    const request = message && "method" in message ? message : undefined;
    const info = request?.params?._meta?.[CLIENT_INFO_META_KEY];
    const { front } = session().toolset();
    const capabilities = front && request ? peerIn(request, true).capabilities : {};
    const isApart = Object.keys(capabilities).length > 0;
    const name = isObject(info) ? `${user}\n${info.name}\n${info.version}` : `${user}`;
    const key = (isApart ? `${stringifyJson(capabilities).slice(0, 500)}\n${name}` : name).slice(0, 1000);
    let client = clients.get(key);
    // Real servers come and go, so each opening gives what they offer and instruct at that time.
    if (client?.source !== service.source || (front && request?.method === "server/discover")) {
      const own = client?.session ?? (isApart ? open() : session());
      const log = client?.log ?? own.logFor(service.log.emitFor(site.nextConn()));
      client = { session: own, log, link: own.link({ log, protocols: [MODERN_PROTOCOL] }), source: service.source };
    }
    clients.delete(key);
    clients.set(key, client);
    for (const [oldest, { session: its }] of clients) {
      if (clients.size <= MOST_CLIENTS) break;
      clients.delete(oldest);
      if (its !== shared) its.close();
    }
    return client;
  }

  function post(link: SessionLink, owner: Session, inbound: Inbound, how: PostOptions): Promise<Response> {
    busy.set(link, owner);
    return servePost(link, inbound, { ...how, onDone: () => link.inFlight().size === 0 && busy.delete(link) });
  }

  return {
    modern(inbound, era) {
      const { log, link, session } = modernClient(inbound);
      inbound.trace.emit = log.emit;
      const refusal = modernRefusal(inbound, era, session.toolset());
      return refusal ?? post(link, session, inbound, { via: "auto", statusFor: modernStatus });
    },
    handshake(inbound, opens) {
      // Each request gets an SDK server of its own, which would otherwise remember another client's handshake.
      const log = opens ? session().logFor(emit) : session().log;
      const link = session().link({ log, protocols: service.handshakeProtocols });
      const isStreamed = needsStreams(service) && inbound.request.headers.get("accept")?.includes("text/event-stream");
      return post(link, session(), inbound, { via: isStreamed ? "stream" : "json" });
    },
    async close() {
      await Promise.all([...busy.keys()].map((link) => link.close()));
      for (const client of clients.values()) client.session.close();
      shared?.close();
    },
  };
}
