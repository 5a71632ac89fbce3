import { jsonText, OUTCOME_WORDS } from "../../events/describe.ts";
import { clientKey, type LogEvent, troubledMethod } from "../../events/log-event.ts";
import { openCalls } from "../../events/open-calls.ts";
import { distanceFrom, explain } from "../../match/explain.ts";
import { REDACTED } from "../../secrets/values.ts";
import { Budget, LimitError } from "../../system/budget.ts";
import { didYouMean } from "../../system/suggest.ts";
import { clip, count, plural, series } from "../../system/words.ts";
import { aliasesOf, isGlob } from "../../toolset/glob.ts";
import { withoutTarget } from "../../toolset/names.ts";
import type { Tally } from "../client-activity.ts";
import { listUnanswered, names, stoppedPaging, times } from "../findings.ts";
import type { CallCount, CallPattern, Expectation } from "./expectations.ts";
import { matchesLogged, type Truth } from "./hidden-match.ts";
import type { Missing } from "./missing.ts";

export interface CheckResult {
  name: string;
  ok: boolean;
  /** It neither holds nor fails for sure: what the log lacks or hides could decide it, or a matcher gave up. */
  unknown?: true;
  /** It is `unknown`, and redacted arguments are a reason. */
  hidden?: true;
  expected: string;
  happened: string;
  details: string[];
}

export interface Page {
  tools: readonly string[];
}

/** What all the checks of one judgement share. */
export interface Seen {
  called: Tally;
  pages: Set<Page>;
  /** Whether those pages hold every tool that the server has. */
  listedAll: boolean;
  missing: Missing;
}

/** Tests one expectation against events as they come. */
export interface Check {
  add(event: LogEvent): void;
  result(seen: Seen): CheckResult;
}

/** What happened, for a check whose matcher gave up. */
export const NOT_MATCHED = "a call that could not be matched";
const NO_RESULTS = "This log does not say what came of its calls.";
const SHUFFLED =
  "The log has a run's calls in another order than they were made. Name the parts of a rotated log, in place of joining them.";

/** Measuring how near a call's arguments came is far slower than matching them, so only this many are measured. */
const MOST_MISSES_WEIGHED = 1000;

export function startCheck(expectation: Expectation): Check {
  if (expectation.kind === "listed_all") return listedAll();
  return unsureAtLimit(expectation.kind === "order" ? inOrder(expectation.calls) : counted(expectation));
}

/** A call that a matcher gave up on may or may not count, so the check is not judged. */
function unsureAtLimit(check: Check): Check {
  let reason: string | undefined;
  return {
    add(event) {
      try {
        if (reason === undefined) check.add(event);
      } catch (error) {
        if (!(error instanceof LimitError) || event.event !== "call_tool") throw error;
        reason = `${error.message} The call: ${callText(event)}`;
      }
    },
    result(seen) {
      const result = check.result(seen);
      if (reason === undefined) return result;
      return { ...result, ok: false, unknown: true, happened: NOT_MATCHED, details: [reason] };
    },
  };
}

function counted(wanted: CallCount): Check {
  const { tools, arguments: matcher, outcome, least, most } = wanted;
  let ofTool = 0;
  let matching = 0;
  let first: string | undefined;
  let nearest: { far: number; lines: string[] } | undefined;
  /** For each open call of the tool, whether its arguments match. */
  const waiting = openCalls<"yes" | "no" | "perhaps">();
  /** The calls that match or not by what is redacted in them, and those of them that had the wanted outcome. */
  let [doubtful, doubtfulWithOutcome] = [0, 0];
  let firstDoubtful: string | undefined;
  /** The calls that may match and are from a log with no results, such as that of `claude-desktop-mcp`. */
  let resultless = 0;
  const outcomes: Tally = new Map();
  const weighing = new Budget();

  function addCall(call: LogEvent<"call_tool">): void {
    if (!isCallOf(wanted, call)) return;
    const args = call.arguments ?? {};
    const isMatch = hasArguments(wanted, call);
    if (call.v !== undefined) waiting.open(call, isMatch ? "yes" : isMatch === false ? "no" : "perhaps");
    else if (outcome !== undefined && isMatch !== false) resultless++;
    if (call.resumed) return;
    ofTool++;
    if (isMatch) {
      matching++;
      first ??= callText(call);
    } else if (isMatch === undefined) {
      doubtful++;
      firstDoubtful ??= callText(call);
    } else if (ofTool - matching <= MOST_MISSES_WEIGHED) {
      const far = distanceFrom(matcher, args, weighing);
      if (!nearest || far < nearest.far)
        nearest = { far, lines: [`nearest: ${callText(call)}`, ...explain(matcher, args).slice(0, 10)] };
    }
  }

  return {
    add(event) {
      if (event.event === "call_tool") addCall(event);
      if (event.event !== "tool_result") return;
      const matched = waiting.close(event);
      if (event.input_required) return;
      if (matched === "perhaps" && event.outcome === outcome) doubtfulWithOutcome++;
      if (matched !== "yes") return;
      const ended = OUTCOME_WORDS[event.outcome];
      outcomes.set(ended, (outcomes.get(ended) ?? 0) + 1);
    },
    result(seen) {
      const total = outcome === undefined ? matching : (outcomes.get(OUTCOME_WORDS[outcome]) ?? 0);
      const perhaps = outcome === undefined ? doubtful : doubtfulWithOutcome;
      // Each event that is missing could be one more call, or one more result.
      const utmost = total + perhaps + resultless + seen.missing.most;
      const holds = total >= least && utmost <= most;
      const isUnsure = !holds && total <= most && utmost >= least;
      const ending = outcome === undefined ? "" : `, with the outcome ${outcome}`;
      const made = ofTool === 0 ? "never called" : `called ${times(ofTool)}`;
      const often = [
        matching > 0 && times(matching),
        doubtful > 0 && `perhaps ${times(doubtful)}${matching > 0 ? " more" : ""}`,
      ];
      const share =
        matcher && ofTool > 0 ? `, ${often.filter(Boolean).join(" and ") || "never"} with such arguments` : "";
      const isNotable = matching > 0 && (outcome !== undefined || [...outcomes.keys()].some((word) => word !== "ok"));
      const details = [
        ...(total > most && first ? [`first: ${first}`] : []),
        ...(total < least && matching < least ? (nearest?.lines ?? []) : []),
        ...(ofTool === 0 ? absence(tools, seen, least > 0) : []),
      ];
      return {
        name: wanted.name ?? `${most === 0 ? "never called" : "called"} ${patternText(wanted)}${boundsSuffix(wanted)}`,
        ok: holds,
        expected: `${boundsText(least, most)} of ${patternText(wanted)}${ending}`,
        happened: `${made}${share}${isNotable ? `; result: ${names(outcomes, 6) || "none in the log"}` : ""}`,
        details,
        ...(isUnsure && unsure(seen, perhaps > 0 ? firstDoubtful : undefined)),
        ...(isUnsure && resultless > 0 && { details: [NO_RESULTS, ...seen.missing.lines] }),
      };
    },
  };
}

function unsure({ missing }: Seen, hiddenCall?: string): Pick<CheckResult, "ok" | "unknown" | "hidden" | "details"> {
  if (hiddenCall === undefined) return { ok: false, unknown: true, details: missing.lines };
  const reason = `What the log hides as ${REDACTED} could decide it, as in ${hiddenCall}`;
  return { ok: false, unknown: true, hidden: true, details: [reason, ...missing.lines] };
}

/** Hints for a tool that was never called: the calls that were made, and whether the tool was listed at all. */
function absence(tools: readonly string[], { called, pages, listedAll: isWhole }: Seen, wasWanted: boolean): string[] {
  const served = [...pages].flatMap(({ tools: page }) => page);
  const listed = new Set(served.flatMap(aliasesOf));
  // Only names that every flag takes are suggested.
  const suggested = served.flatMap((tool) => [tool, withoutTarget(tool) ?? tool]);
  const unlisted = tools.filter((tool) => !listed.has(tool) && !isGlob(tool));
  const notes = isWhole
    ? unlisted.map((tool) => `The server lists no ${tool}.${didYouMean(tool, new Set(suggested))}`)
    : unlisted.flatMap((tool) =>
        wasWanted && listed.size > 0 ? `${tool} was on no page that the client fetched.` : [],
      );
  return wasWanted ? [`calls made: ${names(called, 12) || "none"}`, ...notes] : notes;
}

function inOrder(wanted: readonly CallPattern[]): Check {
  let reached = 0;
  /** How far it gets if all that is redacted turns out to match. */
  let hoped = 0;
  let firstDoubtful: string | undefined;
  const sequence: { tool: string; length: number }[] = [];
  const texts = wanted.map(patternText);
  /** The `seq` of the latest call that counts here, in each run. */
  const latest = new Map<string, number>();
  let isShuffled = false;
  return {
    add(event) {
      if (event.event !== "call_tool" || event.resumed || !wanted.some((pattern) => isCallOf(pattern, event))) return;
      if (event.seq !== undefined) {
        isShuffled ||= event.seq < (latest.get(event.run) ?? 0);
        latest.set(event.run, event.seq);
      }
      const next = wanted[reached];
      if (!next) return;
      const fits = (step?: CallPattern): Truth =>
        step !== undefined && isCallOf(step, event) && hasArguments(step, event);
      const isNext = fits(next);
      const isHoped = hoped === reached ? isNext : fits(wanted[hoped]);
      if (isHoped === undefined) firstDoubtful ??= callText(event);
      if (isHoped !== false) hoped++;
      if (isNext) reached++;
      const last = sequence.at(-1);
      if (last?.tool === event.tool) last.length++;
      else if (sequence.length <= 20) sequence.push({ tool: event.tool, length: 1 });
    },
    result(seen) {
      const steps = sequence.map(({ tool, length }, at) =>
        at === 20 ? "…" : length > 1 ? `${tool} (${times(length)})` : tool,
      );
      const missing = `no call of ${texts[reached]}${reached > 0 ? ` came after ${texts[reached - 1]}` : ""}`;
      return {
        name: `in order: ${texts.join(", ")}`,
        ok: reached === wanted.length,
        expected: texts.join(", then "),
        happened: steps.join(", then ") || "none of them was called",
        details: reached === wanted.length ? [] : [missing],
        ...(seen.missing.most >= wanted.length - hoped &&
          reached < wanted.length &&
          unsure(seen, hoped > reached ? firstDoubtful : undefined)),
        ...(isShuffled && { ok: false, unknown: true, details: [SHUFFLED] }),
      };
    },
  };
}

function listedAll(): Check {
  /** Each client's latest page, or null for one that has called or asked for tools, and got no page. */
  const latest = new Map<string, LogEvent<"list_tools"> | null>();
  /** The clients whose latest request for tools got no page. */
  const unanswered = new Set<string>();
  /** The runs in which a gap may hide a later listing, or over HTTP another client. */
  const inDoubt = new Set<string | undefined>();
  return {
    add(event) {
      if (event.event === "gap") inDoubt.add(event.stray ? undefined : event.run);
      if (event.event === "list_tools" && event.conn === undefined) inDoubt.delete(event.run);
      const client = clientKey(event);
      const isTroubled = troubledMethod(event) === "tools/list";
      if (isTroubled) unanswered.add(client);
      if (event.event === "list_tools") {
        latest.set(client, { ...event, tools: undefined, heaviest: undefined });
        unanswered.delete(client);
      } else if ((isTroubled || event.event === "call_tool") && !latest.has(client)) latest.set(client, null);
    },
    result(seen) {
      const short = [...latest].filter(([, page]) => !page?.complete);
      const [client, page] = short[0] ?? [...latest][0] ?? [];
      const isUnanswered = client !== undefined && unanswered.has(client) && !page?.complete;
      const isDoubted = ([key]: [string, unknown]): boolean => inDoubt.has(undefined) || inDoubt.has(key.split("/")[0]);
      const isUnsure = inDoubt.size > 0 && short.every(isDoubted);
      const isOfMany = latest.size > 1 && short.length > 0;
      return {
        name: "listed every tool",
        ok: latest.size > 0 && short.length === 0,
        expected: "a listing that reaches the last page",
        happened: isUnanswered ? listUnanswered(page ? { ...page, pages: page.page } : undefined).text : walkText(page),
        details: isOfMany ? [`in ${client}; ${count(short.length)} of ${count(latest.size)} clients fell short`] : [],
        ...(isUnsure && unsure(seen)),
      };
    },
  };
}

function walkText(page: LogEvent<"list_tools"> | null | undefined): string {
  if (!page) return "never asked for the tool list";
  if (page.complete === undefined) return "this log has no pages, so it cannot show that";
  if (!page.complete) return stoppedPaging({ ...page, pages: page.page }).text;
  return `got ${plural(page.delivered_count ?? page.tool_count ?? 0, "tool")} in ${plural(page.page ?? 1, "page")}`;
}

/** A forwarded call counts both for the real tool and for the one that forwarded it. */
function isCallOf({ fits }: CallPattern, { tool, aliases = [], via }: LogEvent<"call_tool">): boolean {
  return fits([tool, ...aliases].concat(via ?? []));
}

function hasArguments({ arguments: matcher }: CallPattern, call: LogEvent<"call_tool">): Truth {
  return !matcher || matchesLogged(matcher, call.arguments ?? {});
}

function callText({ tool, arguments: args, ts }: LogEvent<"call_tool">): string {
  return `${clip(tool, 200)} ${jsonText(args ?? {}, 300)}${ts ? ` at ${ts}` : ""}`;
}

function patternText({ tools, arguments: matcher }: CallPattern): string {
  return `${series(tools, "or")}${matcher ? ` with ${jsonText(matcher, 300)}` : ""}`;
}

function boundsText(least: number, most: number): string {
  if (least === most) return most === 0 ? "no call" : `exactly ${plural(most, "call")}`;
  if (most === Infinity) return `at least ${plural(least, "call")}`;
  return least === 0 ? `at most ${plural(most, "call")}` : `${count(least)} to ${plural(most, "call")}`;
}

function boundsSuffix({ least, most, outcome }: CallCount): string {
  const parts = [most !== 0 && (least !== 1 || most !== Infinity) && boundsText(least, most), outcome].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(", ")})` : "";
}
