import { CLIENT_INFO_META_KEY, type InboundClassificationOutcome } from "@modelcontextprotocol/server";
import { isObject } from "../../system/json.ts";
import { MODERN_PROTOCOL } from "../../toolset/protocols.ts";
import type { Source } from "../../toolset/types.ts";
import type { TrafficLog } from "../logging/traffic-log.ts";
import { openSession, type Session, type SessionLink } from "../session.ts";
import { messagesIn } from "./body.ts";
import { modernRefusal, modernStatus } from "./modern-checks.ts";
import { needsStreams, type PostOptions, servePost } from "./post.ts";
import type { Inbound, Site } from "./site.ts";

/** Requests that belong to no session. They share one toolset. */
export interface Stateless {
  /** Revision 2026-07-28. */
  modern(inbound: Inbound, era: InboundClassificationOutcome): Response | Promise<Response>;
  /** A handshake revision, under `--stateless`. `opens` says that it is an `initialize`. */
  handshake(inbound: Inbound, opens: boolean): Promise<Response>;
  close(): Promise<void>;
}

interface ModernClient {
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
  const busy = new Set<SessionLink>();
  let shared: Session | undefined;

  function session(): Session {
    shared ??= openSession(service, {
      emit,
      host: options,
      inTurn: service.log.inTurn,
      publish(change) {
        for (const link of busy) void link.announce(change);
      },
    });
    return shared;
  }

  /** 2026-07-28 tells clients apart only by what they say of themselves, and by who signed in. */
  function modernClient({ body, user }: Inbound): ModernClient {
    const [message] = messagesIn(body);
    const info = message && "method" in message ? message.params?._meta?.[CLIENT_INFO_META_KEY] : undefined;
    const key = (isObject(info) ? `${user}\n${info.name}\n${info.version}` : `${user}`).slice(0, 1000);
    let client = clients.get(key);
    if (client?.source !== service.source) {
      const log = client?.log ?? session().logFor(service.log.emitFor(site.nextConn()));
      client = { log, link: session().link({ log, protocols: [MODERN_PROTOCOL] }), source: service.source };
    }
    clients.delete(key);
    clients.set(key, client);
    if (clients.size > MOST_CLIENTS) clients.delete(clients.keys().next().value ?? "");
    return client;
  }

  function post(link: SessionLink, inbound: Inbound, how: PostOptions): Promise<Response> {
    busy.add(link);
    return servePost(link, inbound, { ...how, onDone: () => link.inFlight().size === 0 && busy.delete(link) });
  }

  return {
    modern(inbound, era) {
      const { log, link } = modernClient(inbound);
      inbound.trace.emit = log.emit;
      const refusal = modernRefusal(inbound, era, session().toolset());
      return refusal ?? post(link, inbound, { via: "auto", statusFor: modernStatus });
    },
    handshake(inbound, opens) {
      // Each request gets an SDK server of its own, which would otherwise remember another client's handshake.
      const log = opens ? session().logFor(emit) : session().log;
      const link = session().link({ log, protocols: service.handshakeProtocols });
      const isStreamed = needsStreams(service) && inbound.request.headers.get("accept")?.includes("text/event-stream");
      return post(link, inbound, { via: isStreamed ? "stream" : "json" });
    },
    async close() {
      await Promise.all([...busy].map((link) => link.close()));
      shared?.close();
    },
  };
}
