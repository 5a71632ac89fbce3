import { STDERR_UNREAD } from "../events/gap-line.ts";
import { UNKNOWN_RUN } from "../events/gaps.ts";
import type { LogFile } from "../events/log-decoder.ts";
import { clientKey, type LogEvent } from "../events/log-event.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { type ClientActivity, countCall, countEvent, countSearches, startActivity } from "./client-activity.ts";
import { countLateFound } from "./cost.ts";
import { stepsShowing } from "./finding-steps.ts";
import { replyJoiner } from "./replies.ts";
import { pickSubject, startSummary } from "./summary.ts";
import { startTimeline } from "./timeline.ts";
import type { Report, RunReport, Step, ToolUse } from "./types.ts";

export const DEFAULT_STEPS = 2000;
const MOST_RUNS_LISTED = 1000;
/** Sessions that never logged their end may still get events, so they are summed up only past this many. */
const MOST_OPEN = 3000;

export interface AnalysisOptions {
  /** How many of the latest steps to keep for the timeline. */
  steps?: number;
  /** Keeps every run, step and text whole, in memory that grows with the log. */
  whole?: boolean;
  /** An ISO time. Earlier events only say who the client is and what it had listed. */
  since?: string;
}

export interface Analysis {
  add(event: LogEvent): void;
  /** Ends the analysis. */
  report(logs?: readonly LogFile[]): Report;
}

/** Events that describe lasting state, and so are read even from before `since`. */
const LASTING = new Set<LogEvent["event"]>(["startup", "initialize", "list_tools", "list_changed"]);

function isLasting(event: LogEvent): boolean {
  return LASTING.has(event.event) || (event.event === "upstream" && event.state === "ready");
}

/**
 * Turns events into a report as they come, in memory that does not grow with their number.
 *
 * @example
 * const analysis = startAnalysis();
 * print(reportText(analysis.report(await readLogs(paths, analysis.add))));
 */
export function startAnalysis(options: AnalysisOptions = {}): Analysis {
  const { whole = false, steps = whole ? Infinity : DEFAULT_STEPS, since } = options;
  const mostRuns = whole ? Infinity : MOST_RUNS_LISTED;
  /** The session that each client's next event belongs to, and every session not yet summed up. */
  const current = new Map<string, ClientActivity>();
  let sessions: ClientActivity[] = [];
  let tidyAt = 2 * mostRuns;
  const timeline = startTimeline(steps, whole);
  const summary = startSummary(whole);
  const tools = new Map<string, ToolUse>();
  let events = 0;
  let wasGap = false;
  const replyTo = replyJoiner();

  const isWanted = ({ ended }: ClientActivity): boolean => since === undefined || (ended ?? "") >= since;

  function findOrStartSession(event: LogEvent): ClientActivity {
    const key = clientKey(event);
    const known = current.get(key);
    // Stateless HTTP clients share one key, so a new client name starts a new session.
    const isAnother = event.event === "initialize" && known?.client && event.client && known.client !== event.client;
    if (known && !isAnother) return known;
    if (sessions.length >= tidyAt) tidy();
    const server = event.conn === undefined ? undefined : current.get(event.run);
    if (server) server.hasConnections = true;
    if (known) known.closed = true;
    const session = startActivity(event, whole, server ?? known);
    current.set(key, session);
    sessions.push(session);
    return session;
  }

  /** Adds the oldest sessions to the summary, and frees them. */
  function tidy(): void {
    let open = sessions.filter(({ closed }) => !closed).length;
    const stays = ({ closed, hasConnections }: ClientActivity, at: number): boolean =>
      closed ? sessions.length - at <= MOST_RUNS_LISTED : open-- <= MOST_OPEN || hasConnections;
    sessions = sessions.filter((session, at) => {
      if (stays(session, at)) return true;
      if (current.get(clientKey(session)) === session) current.delete(clientKey(session));
      if (isWanted(session)) summary.add(session);
      return false;
    });
    tidyAt = sessions.length + MOST_RUNS_LISTED;
  }

  function toolUse(name: string): ToolUse {
    const use = tools.get(name) ?? { name, calls: 0, failed: 0 };
    if (use.calls === 0) tools.set(name, use);
    return use;
  }

  return {
    add(event) {
      const isGap = event.event === "gap";
      const isEarly = since !== undefined && (isGap ? (event.until ?? since) : (event.ts ?? "")) < since;
      if (isEarly && !isLasting(event)) return;
      // Damage that no run can be blamed for is left to the count of skipped lines.
      if (isGap && (event.run === UNKNOWN_RUN || (event.stray && current.get(event.run)?.closed))) return;
      if (!isEarly && !isGap) events++;
      const session = findOrStartSession(event);
      session.started ??= event.ts;
      session.ended = event.ts ?? session.ended;
      if (!isGap) session.gaps.trailing = 0;
      // A reader that looks for gaps has just told of these events.
      if (event.stderr_dropped && !wasGap) {
        countEvent(session, { ...event, event: "gap", reason: STDERR_UNREAD, lost: event.stderr_dropped }, 0);
      }
      wasGap = isGap;

      const reply = replyTo(session, event);
      if (reply) {
        timeline.addReply(session, reply);
        if (reply.found !== undefined) countLateFound(session, reply.found);
      }
      if (event.event === "call_tool") {
        const json = stringifyJson(event.arguments) ?? "";
        timeline.addCall(session, event, json);
        if (countCall(session, event, json)) toolUse(event.tool).calls++;
      } else if (event.event !== "message") countEvent(session, event, isEarly ? 0 : timeline.add(session, event));

      const use = event.event === "tool_result" && event.tool !== undefined && tools.get(event.tool);
      if (!use) return;
      if (event.outcome !== "ok") use.failed++;
      if (event.ms !== undefined) use.slowest_ms = Math.max(use.slowest_ms ?? 0, event.ms);
    },

    report(logs = []) {
      const latest = sessions.filter(isWanted).sort(byStart);
      for (const session of latest) summary.add(session);
      const stepsBySession = timeline.steps();
      const listed = latest.filter((session) => !session.hasConnections).slice(-mostRuns);
      const runs = listed.map((session) => runReport(session, stepsBySession.get(session) ?? []));
      const { totals, omitted, ...summed } = summary.result();
      const places = new Map<ClientActivity | undefined, number>(listed.map((session, at) => [session, at]));
      for (const finding of summed.findings) {
        finding.run_index = places.get(summary.sessionOf(finding));
        const run = runs[finding.run_index ?? -1];
        finding.steps = run && stepsShowing(finding.id, run);
      }
      const skipped = logs.flatMap((log) => Object.values(log.skipped)).reduce((sum, lines) => sum + lines, 0);
      return {
        v: 1,
        ...summed,
        tools: [...tools.values()].sort((a, b) => b.calls - a.calls),
        runs,
        totals: { events, ...totals, skipped_lines: skipped },
        omitted: { runs: totals.runs - runs.length, ...omitted },
        logs: [...logs],
      };
    },
  };
}

function byStart({ started: a = "" }: ClientActivity, { started: b = "" }: ClientActivity): number {
  return a < b ? -1 : Number(a > b);
}

function runReport(session: ClientActivity, timeline: Step[]): RunReport {
  const { run, conn, pid, protocol, started, ended, listing, calls, steps } = session;
  const searches = countSearches(session);
  const subject = pickSubject(session);
  return {
    run,
    conn,
    pid,
    ...subject,
    protocol,
    started,
    ended,
    listing,
    searches,
    calls,
    step_count: steps,
    timeline,
  };
}
