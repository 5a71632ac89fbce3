import { type LogEvent, troubledMethod } from "../events/log-event.ts";
import type { Outcome } from "../events/schema.ts";
import { isObject } from "../system/json.ts";
import { METHOD_NOT_FOUND } from "../toolset/errors.ts";
import { DEFAULT_SEARCH_TOOL } from "../toolset/names.ts";
import { type CostCount, countCost, startCostCount } from "./cost.ts";
import { type Cut, cutter } from "./cut.ts";
import { addHits, type Found } from "./found.ts";
import type { Listing, Subject } from "./types.ts";

const LONGEST_NAME = 200;
const MOST_REASONS = 3;

/** How often each name occurred, in order of first occurrence. */
export type Tally = Map<string, number>;

export type Trouble =
  | Exclude<Outcome, "ok">
  | "fault"
  | "protocol_error"
  | "method_not_offered"
  | "upstream"
  | "warning"
  | "auth"
  | "empty_search"
  | "no_reply";

/** What one client did with one process. Events of an HTTP server that belong to no connection have a session too. */
export interface ClientActivity extends Subject {
  run: string;
  conn?: string;
  pid?: number;
  /** Whether this log has results and page numbers, which a log from `claude-desktop-mcp` lacks. */
  detailed: boolean;
  /** Whether nothing is to be cut short, as with `--all`. */
  isWhole: boolean;
  /** Shared by the sessions of one process. */
  served: Served;
  started?: string;
  ended?: string;
  sawStartup: boolean;
  closed: boolean;
  hasConnections: boolean;
  protocol?: string | null;
  requestedProtocol?: string;
  searchTool: string;

  /** Whether a request met a fault or was refused, which shows that a client connected. */
  hadTroubledRequest?: boolean;
  /** Whether the latest request for tools got no page. */
  listUnanswered?: boolean;
  listing?: Listing;
  heaviest?: Map<string, number>;
  searchOffered: boolean;
  walks: number;
  completeWalks: number;
  changes: number;
  /** Whether the tools changed after the latest listing began, and if so, whether the client was told. */
  stale?: "told" | "untold";

  searchCalls: number;
  searchEvents: number;
  calls: number;
  results: number;
  /** Calls that the server answered with a question, and that the client has not yet resumed. */
  awaitingInput: number;
  callsAfterSearch: number;
  /** Calls of a tool that an earlier search had returned. */
  followedSearch: number;
  found?: Found;
  cost: CostCount;
  hidden?: Tally;
  troubles?: Map<Trouble, Tally>;
  streak?: Streak;
  longestStreak?: Streak;
  /** Shared by the sessions of one process. */
  gaps: Gaps;
  /** How many of those came before its handshake, and before its end. Only the others can hide what it did. */
  gapsBefore: number;
  gapsAtEnd?: number;
  steps: number;
}

/** Where a process had its tools from. */
interface Served {
  catalogSize?: number;
  upstreams: Set<string>;
}

/** What a run's log lacks. */
interface Gaps {
  count: number;
  /** How many of them no event has followed. */
  trailing: number;
  lost: number;
  /** Whether `lost` has them all. */
  isCounted: boolean;
  reasons: string[];
}

/** Whether the log may lack something that this client did. */
export function hasGap({ gaps, gapsBefore, gapsAtEnd }: ClientActivity): boolean {
  return (gapsAtEnd ?? gaps.count) > gapsBefore;
}

/** Whether its only gap is that the log breaks off, which is no worse than reading the log of a server at work. */
export function onlyBreaksOff({ gaps, gapsBefore }: ClientActivity): boolean {
  return gaps.count - gaps.trailing <= gapsBefore;
}

/** Calls in a row of one tool with the same arguments. */
interface Streak {
  tool: string;
  json: string;
  length: number;
}

/** `server` is the session of the process, for a client that shares it with others. */
export function startActivity(event: LogEvent, isWhole: boolean, server?: ClientActivity): ClientActivity {
  return {
    run: event.run,
    conn: event.conn,
    pid: event.pid,
    mode: event.mode,
    server_name: server?.server_name,
    searchTool: server?.searchTool ?? DEFAULT_SEARCH_TOOL,
    detailed: event.v !== undefined,
    isWhole,
    served: server?.served ?? { upstreams: new Set() },
    cost: startCostCount(),
    started: event.ts,
    sawStartup: false,
    closed: false,
    hasConnections: false,
    searchOffered: false,
    walks: 0,
    completeWalks: 0,
    changes: 0,
    searchCalls: 0,
    searchEvents: 0,
    calls: 0,
    results: 0,
    awaitingInput: 0,
    callsAfterSearch: 0,
    followedSearch: 0,
    gaps: server?.gaps ?? { count: 0, trailing: 0, lost: 0, isCounted: true, reasons: [] },
    gapsBefore: event.event === "initialize" ? (server?.gaps.count ?? 0) : 0,
    steps: 0,
  };
}

/** How many searches ran. A log without `search` events shows them only as calls of the search tool. */
export function countSearches(session: ClientActivity): number {
  if (session.searchEvents > 0) return session.searchEvents;
  const failed = FAILURES.reduce((sum, kind) => sum + (session.troubles?.get(kind)?.get(session.searchTool) ?? 0), 0);
  return Math.max(0, session.searchCalls - failed);
}

export const FAILURES = ["tool_error", "invalid_arguments", "unknown_tool", "error", "no_reply", "cancelled"] as const;

export function searchQuery(args: unknown): string | undefined {
  return isObject(args) && typeof args.query === "string" ? args.query : undefined;
}

/** Counts any event except a call, which goes to `countCall`. A search's place in the timeline is `step`. */
export function countEvent(session: ClientActivity, event: LogEvent, step: number): void {
  const cut = cutter(session.isWhole);
  const method = troubledMethod(event);
  if (method !== undefined) session.hadTroubledRequest = true;
  if (method === "tools/list") session.listUnanswered = true;
  countCost(session, event);
  switch (event.event) {
    case "startup":
      session.sawStartup = true;
      session.server_name = event.server_name;
      session.served.catalogSize = event.catalog_size;
      session.searchTool = event.search_tool_name ?? session.searchTool;
      break;
    case "initialize":
      session.client = event.client ?? null;
      session.client_version = event.client_version ?? null;
      session.protocol = event.protocol;
      session.requestedProtocol = event.requested_protocol;
      break;
    case "list_tools":
      countPage(session, event);
      break;
    case "tool_result":
      if (event.input_required) session.awaitingInput++;
      else session.results++;
      if (event.outcome === "error" && event.bytes === 0) trouble(session, "no_reply", event.tool ?? "a tool");
      else if (event.outcome !== "ok") trouble(session, event.outcome, event.tool ?? "a tool");
      break;
    case "search":
      session.searchEvents++;
      session.found ??= new Map();
      addHits(session.found, event.results, step, session.isWhole);
      if (event.results.length === 0) trouble(session, "empty_search", JSON.stringify(cut(event.query, 60)));
      break;
    case "list_changed":
      if ((event.list ?? "tools") !== "tools") break;
      session.changes++;
      session.stale = event.notified === false ? (session.stale ?? "untold") : "told";
      break;
    case "fault":
      trouble(session, "fault", event.do ?? "unnamed");
      break;
    case "protocol_error":
      // Clients try methods to learn what a server has, and the refusal is the answer that they expect.
      if (event.code === METHOD_NOT_FOUND && event.method) trouble(session, "method_not_offered", event.method);
      else trouble(session, "protocol_error", event.reason ?? "no reason given");
      break;
    case "upstream":
      // A server is skipped on purpose: it is disabled, or it is this front.
      if (event.state === "skipped") break;
      session.served.upstreams.add(event.server);
      if (event.state === "ready") break;
      trouble(session, "upstream", withReason(`${event.server} ${event.state}`, event));
      break;
    case "warning":
      trouble(session, "warning", event.reason);
      break;
    case "auth":
      if (!event.ok) trouble(session, "auth", withReason(event.step, event));
      break;
    case "disconnect":
    case "shutdown":
      session.closed = true;
      session.gapsAtEnd = session.gaps.count;
      break;
    case "gap": {
      const { gaps } = session;
      gaps.count++;
      if (event.lost === undefined) gaps.trailing++;
      gaps.lost += event.lost ?? 0;
      gaps.isCounted &&= event.lost !== undefined;
      const hasRoom = session.isWhole || gaps.reasons.length < MOST_REASONS;
      if (hasRoom && !gaps.reasons.includes(event.reason)) gaps.reasons.push(event.reason);
      break;
    }
  }
}

/** Notes a call, and says whether it is a new one. `json` is the arguments as text. */
export function countCall(session: ClientActivity, event: LogEvent<"call_tool">, json: string): boolean {
  const { tool, hidden, via } = event;
  if (event.resumed && session.awaitingInput > 0) {
    session.awaitingInput--;
    return false;
  }
  if (session.streak?.tool === tool && session.streak.json === json) session.streak.length++;
  else session.streak = { tool, json, length: 1 };
  if (session.streak.length > (session.longestStreak?.length ?? 1)) session.longestStreak = session.streak;

  if (tool === session.searchTool) {
    session.searchCalls++;
    return true;
  }
  session.calls++;
  if (session.searchCalls + session.searchEvents > 0) session.callsAfterSearch++;
  if (session.found?.has(tool)) session.followedSearch++;
  // A forwarded call is always to an unlisted tool: that is what forwarding is for.
  if (hidden && via === undefined) session.hidden = tallied(session.hidden, tool, cutter(session.isWhole));
  return true;
}

function countPage(session: ClientActivity, event: LogEvent<"list_tools">): void {
  const { tool_count, bytes, est_tokens, page, delivered_count, delivered_bytes, delivered_est_tokens, complete } =
    event;
  session.listUnanswered = false;
  session.listing = {
    tool_count,
    bytes,
    est_tokens,
    pages: page,
    delivered_count,
    delivered_bytes,
    delivered_est_tokens,
    complete,
  };
  if ((page ?? 1) === 1) {
    session.walks++;
    session.stale = undefined;
  }
  if (complete) session.completeWalks++;
  session.searchOffered ||= event.tools?.includes(session.searchTool) ?? false;
  for (const { name, bytes: size } of event.heaviest ?? []) {
    session.heaviest ??= new Map();
    session.heaviest.set(name, size);
  }
}

function trouble(session: ClientActivity, kind: Trouble, name: string): void {
  session.troubles ??= new Map();
  session.troubles.set(kind, tallied(session.troubles.get(kind), name, cutter(session.isWhole)));
}

function tallied(tally: Tally = new Map(), name: string, cut: Cut): Tally {
  const key = cut(name, LONGEST_NAME);
  return tally.set(key, (tally.get(key) ?? 0) + 1);
}

function withReason(what: string, { reason }: { reason?: string }): string {
  return reason ? `${what} (${reason})` : what;
}
