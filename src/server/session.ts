import type { Emit } from "../events/schema.ts";
import { within } from "../system/time.ts";
import type { Change, Connection, Toolset } from "../toolset/types.ts";
import { openCalls } from "./carry/open-calls.ts";
import { type FaultHost, injectFaults } from "./faults/inject.ts";
import { openTrafficLog, type TrafficLog } from "./logging/traffic-log.ts";
import { replayListing } from "./replay-listing.ts";
import { type Link, type LinkOptions, openLink } from "./rpc/link.ts";
import { type SdkResponder, type SdkResponderOptions, sdkResponder } from "./sdk-server.ts";
import type { ClientState, Service } from "./service.ts";

export interface SessionOptions extends Pick<LinkOptions, "inTurn"> {
  emit: Emit;
  host: FaultHost;
  /** For stateless HTTP, where no one link stands for the client: how changes are announced instead. */
  publish?(change: Change): void;
}

export type SessionLink = Link & Pick<SdkResponder, "announce" | "streamOpened">;

/** One client's state: its toolset, its walk through the pages and its fault counters. */
export interface Session {
  toolset(): Toolset;
  readonly log: TrafficLog;
  /** A log for another client that shares this stateless session, so that its events are told apart. */
  logFor(emit: Emit): TrafficLog;
  /** A new SDK server for this session, behind the log and the faults. */
  link(options: Partial<SdkResponderOptions>): SessionLink;
  /** Starts sequences, found tools and fault counters afresh, from the service's present source. */
  reset(): void;
  close(): void;
}

/** How long a client that has had one page gets to ask for the next before it counts as done. */
const NEXT_PAGE_MS = 25;

export function openSession(service: Service, { emit, host, publish, inTurn }: SessionOptions): Session {
  const { protocols } = service;
  const isStateless = publish !== undefined;
  let latest: SdkResponder | undefined;

  const connection: Connection = {
    emit,
    async notify(change) {
      publish?.(change);
      const notified = publish ? undefined : ((await latest?.announce(change)) ?? false);
      if ("list" in change) emit("list_changed", { ...change, notified });
    },
    carrier: () => latest?.carrier(),
    listedAgain: (ms) => listedAgain(ownLog, ms),
  };
  const client: ClientState = {
    service,
    toolset: service.source.open(connection),
    walked: [],
    subscriptions: new Map(),
    openCalls: openCalls(),
  };
  const logFor = (emit: Emit): TrafficLog =>
    openTrafficLog({
      emit,
      debug: service.log.debug,
      protocols,
      searchTool: service.searchTool,
      served: client,
      isStateless,
    });
  const ownLog = logFor(emit);

  const session: Session = {
    toolset: () => client.toolset,
    log: ownLog,
    logFor,
    link({ log = ownLog, ...options }) {
      const responder = sdkResponder(client, { log, protocols, isStateless, ...options });
      latest = responder;
      const { replays } = service.source;
      const answering = replays ? { ...responder, handle: replayListing(replays)(responder.handle) } : responder;
      const link = openLink({
        log,
        responder: answering,
        faults: injectFaults(client, host, log.emit),
        isStateless,
        inTurn,
      });
      return { ...link, announce: responder.announce, streamOpened: responder.streamOpened };
    },
    reset() {
      const before = client.toolset;
      const lists = ({ list, resources, prompts }: Toolset): unknown[] => [list(), resources?.list(), prompts?.list()];
      const listed = lists(before);
      before.close?.();
      client.toolset = service.source.open(connection);
      client.faults = undefined;
      const now = lists(client.toolset);
      for (const [at, list] of (["tools", "resources", "prompts"] as const).entries()) {
        if (listed[at] && now[at] !== listed[at]) void connection.notify({ list, reason: "the server was reset" });
      }
    },
    close() {
      client.openCalls.close();
      if (service.sessions.delete(session)) client.toolset.close?.();
    },
  };
  service.sessions.add(session);
  return session;
}

async function listedAgain({ onListed }: TrafficLog, ms: number): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let listener = (_complete: boolean): void => {};
  const listed = new Promise<void>((resolve) => {
    listener = (complete) => {
      clearTimeout(timer);
      if (complete) resolve();
      else timer = setTimeout(resolve, NEXT_PAGE_MS);
    };
  });
  onListed.add(listener);
  await within(ms, listed);
  onListed.delete(listener);
  clearTimeout(timer);
}
