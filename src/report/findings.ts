import { STDERR_UNREAD } from "../events/gap-line.ts";
import { count, plural, series } from "../system/words.ts";
import {
  type ClientActivity,
  countSearches,
  FAILURES,
  hasGap,
  onlyBreaksOff,
  type Tally,
  type Trouble,
} from "./client-activity.ts";
import { fetchedTokens } from "./cost.ts";
import { cutter, LONGEST_TOOL } from "./cut.ts";
import type { Level, Listing, Observation } from "./types.ts";

type Rule = (session: ClientActivity) => Observation | undefined;

const say = (level: Level, id: string, text: string, hint?: string): Observation => ({ id, level, text, hint });

/** Findings that rest on an event not being in the log, which a gap leaves without ground. */
const FROM_ABSENCE = new Set([
  "no_client",
  "no_handshake",
  "never_listed",
  "stopped_paging",
  "list_unanswered",
  "ignored_change",
  "never_searched",
  "called_nothing_found",
  "no_calls",
  "calls_ok",
  "unanswered",
  "input_not_given",
]);

/** What a session shows, in plain words. Each text omits its subject, which is the client or else the server. */
export function observe(session: ClientActivity): Observation[] {
  const all = RULES.flatMap((rule) => rule(session) ?? []);
  const observations = hasGap(session) && !onlyBreaksOff(session) ? all.filter(({ id }) => !FROM_ABSENCE.has(id)) : all;
  for (const [kind, tally] of session.troubles ?? []) {
    const [level, words] = TROUBLES[kind];
    observations.push(say(level, kind, `${words(sum(tally))}: ${namesIn(session, tally)}`));
  }
  return observations;
}

/** The finding for a client that stopped before the last page of tools. The live view says the same. */
export function stoppedPaging({ pages = 1, delivered_count, tool_count }: Listing): Observation {
  const stopped = `stopped after page ${pages}`;
  const hint = "The rest never reached the client. To serve every tool on one page, use --page-size all.";
  if (delivered_count === undefined) return say("problem", "stopped_paging", stopped, hint);
  const got =
    tool_count === undefined
      ? `${plural(delivered_count, "tool")}, and there were more`
      : `${count(delivered_count)} of ${plural(tool_count, "tool")}`;
  return say("problem", "stopped_paging", `${stopped}: got ${got}`, hint);
}

/** The finding for a `tools/list` request that the server did not answer. The client is not to blame for it. */
export function listUnanswered(latest?: Listing): Observation {
  const text =
    latest?.complete === false
      ? `asked for tools again after page ${latest.pages ?? 1}, and got no more`
      : `asked for the tool list${latest ? " again" : ""}, and did not get it`;
  return say("problem", "list_unanswered", text, "The request met a fault or was refused.");
}

const connection: Rule = (session) => {
  if (isUsed(session) || session.hasConnections || !session.sawStartup) return undefined;
  if (session.hadTroubledRequest) return say("problem", "no_handshake", "sent a request, but finished no handshake");
  const hint = "A client may start a spare copy of a server. If this is the only run, see the client's own log.";
  return say("note", "no_client", "started, but no client connected", hint);
};

const protocol: Rule = ({ requestedProtocol, protocol: agreed, isWhole }) =>
  requestedProtocol === undefined || requestedProtocol === agreed
    ? undefined
    : say(
        "note",
        "other_protocol",
        `asked for protocol ${cutter(isWhole)(requestedProtocol, 40)} and was offered ${agreed}`,
      );

const listing: Rule = (session) => {
  const { listing: latest, completeWalks } = session;
  if (session.listUnanswered && !latest?.complete) return listUnanswered(latest);
  if (!latest) {
    if (session.client === undefined) return undefined;
    return say("note", "never_listed", "connected, but never asked for the tool list");
  }
  if (latest.complete === false) {
    const stopped = stoppedPaging(latest);
    return completeWalks === 0 ? stopped : { ...stopped, hint: "This was its last listing; an earlier one was whole." };
  }
  const tools = latest.delivered_count ?? latest.tool_count;
  if (tools === undefined) return undefined;
  const tokens = fetchedTokens(latest);
  const cost = tokens === undefined ? "" : `, about ${plural(tokens, "token")}`;
  if (!latest.complete) {
    const hint = "This log has no pages, so it cannot show how many of them the client fetched.";
    return say("note", "listed", `asked for a list of ${plural(tools, "tool")}${cost}`, hint);
  }
  const all = `all ${plural(tools, "tool")} in ${plural(latest.pages ?? 1, "page")}`;
  return say("good", "listed_all", `got ${tools > 1 ? all : `the whole list of ${plural(tools, "tool")}`}${cost}`);
};

const relisting: Rule = ({ walks, changes, detailed }) =>
  // A log from `claude-desktop-mcp` has no page numbers, so a next page cannot be told from a new listing.
  detailed && walks > changes + 2
    ? say(
        "note",
        "listed_often",
        `asked for the tool list ${times(walks)}${changes ? "" : ", though it never changed"}`,
      )
    : undefined;

const changes: Rule = (session) => {
  if (session.changes === 0 || !session.listing) return undefined;
  if (!session.stale) return say("good", "followed_change", "fetched the tool list again after it changed");
  if (session.listUnanswered) return session.listing.complete ? listUnanswered(session.listing) : undefined;
  const hint =
    session.stale === "told"
      ? "It was told of the change, and still has the old list."
      : "It had not subscribed to changes, so it was never told.";
  return say("problem", "ignored_change", "did not fetch the tool list again after its last change", hint);
};

const searching: Rule = (session) => {
  const searches = countSearches(session);
  const { calls, callsAfterSearch, followedSearch } = session;
  if (searches === 0) {
    if (!session.searchOffered || calls === 0) return undefined;
    return say("note", "never_searched", `had the search tool, and made ${plural(calls, "call")} without a search`);
  }
  const searched = `searched ${times(searches)}`;
  if (followedSearch > 0) {
    const share =
      followedSearch === calls ? plural(calls, "call") : `${count(followedSearch)} of its ${count(calls)} calls`;
    const tools = followedSearch === 1 ? "a tool" : "tools";
    return say("good", "called_found", `${searched} and made ${share} to ${tools} that it found`);
  }
  if (session.searchEvents === 0 && callsAfterSearch > 0) {
    const hint = "This log does not say what the searches found.";
    return say("note", "called_after_search", `${searched}, then made ${plural(callsAfterSearch, "call")}`, hint);
  }
  if (session.found?.size === 0) return undefined; // Nothing was found, which is a finding of its own.
  const hint =
    session.mode === "search"
      ? "Many clients let the model call only listed tools. --mode dynamic lists what is found; --mode dispatch forwards to it."
      : undefined;
  return say("problem", "called_nothing_found", `${searched} and called nothing that it found`, hint);
};

const calling: Rule = ({ calls, searchCalls, searchEvents, results, troubles, listing: listed }) => {
  if (calls === 0)
    return listed && searchCalls + searchEvents === 0 ? say("note", "no_calls", "called no tool") : undefined;
  const failed = FAILURES.some((kind) => troubles?.has(kind));
  if (failed || results !== calls + searchCalls) return undefined;
  return say(
    "good",
    "calls_ok",
    calls === 1 ? "made 1 call, which succeeded" : `made ${count(calls)} calls, and all succeeded`,
  );
};

const hiddenCalls: Rule = (session) => {
  const { hidden, troubles } = session;
  const real = hidden && new Map([...hidden].filter(([name]) => !troubles?.get("unknown_tool")?.has(name)));
  if (!real?.size) return undefined;
  return say(
    "note",
    "hidden_calls",
    `called ${plural(real.size, "hidden tool")}, on no page that it fetched: ${namesIn(session, real)}`,
  );
};

const repeats: Rule = ({ longestStreak: streak, isWhole }) =>
  streak && streak.length >= 3
    ? say(
        "note",
        "repeated_call",
        `called ${cutter(isWhole)(streak.tool, LONGEST_TOOL)} ${times(streak.length)} in a row with the same arguments`,
      )
    : undefined;

const unanswered: Rule = ({ detailed, calls, searchCalls, results, awaitingInput, closed }) => {
  const open = calls + searchCalls - results - awaitingInput;
  if (!detailed || open <= 0) return undefined;
  const hint = closed ? undefined : "The log ends there: the server was killed, or is still at work.";
  return say("problem", "unanswered", `got no result for ${plural(open, "call")}`, hint);
};

const questions: Rule = ({ awaitingInput }) =>
  awaitingInput === 0
    ? undefined
    : say("problem", "input_not_given", `was asked for input and gave none in ${plural(awaitingInput, "call")}`);

const dropped: Rule = (session) => {
  if (!hasGap(session)) return undefined;
  const { lost, isCounted, reasons } = session.gaps;
  const events = lost === 0 ? "may lack events" : `lacks ${isCounted ? "" : "at least "}${plural(lost, "event")}`;
  const hint = "Counts and findings rest on what is left.";
  return reasons.every((reason) => reason === STDERR_UNREAD)
    ? say(
        "problem",
        "events_lost",
        `read stderr too slowly, so this log ${events}`,
        `${hint} The log file (--log-file) has every event.`,
      )
    : say("problem", "events_lost", `has a log that ${events} of the run: ${reasons.join("; ")}`, hint);
};

const RULES: readonly Rule[] = [
  connection,
  protocol,
  listing,
  relisting,
  changes,
  searching,
  calling,
  hiddenCalls,
  repeats,
  unanswered,
  questions,
  dropped,
];

const TROUBLES: Record<Trouble, [Level, (total: number) => string]> = {
  unknown_tool: ["problem", (total) => `made ${plural(total, "call")} to a tool that does not exist or is denied`],
  invalid_arguments: ["problem", (total) => `sent arguments that break the tool's schema in ${plural(total, "call")}`],
  error: ["problem", (total) => `got a JSON-RPC error for ${plural(total, "call")}`],
  no_reply: ["problem", (total) => `got no reply to ${plural(total, "call")}`],
  tool_error: ["note", (total) => `got an error from the tool in ${plural(total, "call")}`],
  cancelled: ["note", (total) => `cancelled ${plural(total, "call")}, or the connection ended before the reply`],
  empty_search: ["note", (total) => `found nothing in ${plural(total, "search", "searches")}`],
  protocol_error: ["problem", (total) => `met ${plural(total, "protocol error")}`],
  method_not_offered: ["note", () => "tried what the server does not offer"],
  fault: ["note", (total) => `met ${plural(total, "fault")} that the config ordered`],
  upstream: ["problem", () => "had to do without an upstream server, at least for a time"],
  warning: ["note", (total) => `met a server with ${plural(total, "doubtful setting")}`],
  auth: ["note", (total) => `was refused at sign-in ${times(total)}`],
};

/** Whether a client used the server. A process may also just start and stop. */
function isUsed(session: ClientActivity): boolean {
  const { client, listing: listed, calls, searchCalls, searchEvents } = session;
  return client !== undefined || listed !== undefined || calls + searchCalls + searchEvents > 0;
}

export function times(total: number): string {
  return total === 1 ? "once" : plural(total, "time");
}

function sum(tally: Tally): number {
  let total = 0;
  for (const each of tally.values()) total += each;
  return total;
}

function namesIn({ isWhole }: ClientActivity, tally: Tally): string {
  return names(tally, isWhole ? Infinity : undefined);
}

/** `a (3 times), b, c and 4 more`. */
export function names(tally: Tally, most = 3): string {
  const shown: string[] = [];
  for (const [name, total] of tally) {
    if (shown.length === most) break;
    shown.push(total > 1 ? `${name} (${times(total)})` : name);
  }
  return series(tally.size > most ? [...shown, `${count(tally.size - most)} more`] : shown, "and");
}
