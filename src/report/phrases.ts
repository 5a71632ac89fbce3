import { clientName, duration, jsonText, OUTCOME_WORDS } from "../events/describe.ts";
import type { LogFile } from "../events/log-decoder.ts";
import { clip, count, plural, series } from "../system/words.ts";
import type { CallStep, Listing, Report, ReportFinding, RunReport, SearchStep, Step, Subject } from "./types.ts";

/** The words that the terminal and the page share. They hold text from logs, and are not yet escaped. */

export function clientText(subject: Subject): string {
  return subject.client === undefined ? "no handshake" : clip(clientName(subject), 60);
}

/** Whether a report is about more than one server, so that their names are worth showing. */
export function hasManyServers({ findings }: Report): boolean {
  return new Set(findings.flatMap(({ server_name }) => server_name ?? [])).size > 1;
}

/** `claude-ai 0.1.0, full mode`. */
export function subjectText(subject: Subject, withServer: boolean): string {
  const server = withServer && subject.server_name ? `, ${clip(subject.server_name, 60)}` : "";
  return `${subject.client === undefined ? "" : `${clientText(subject)}, `}${clip(subject.mode, 20)} mode${server}`;
}

/** In which of a subject's runs a finding held. Nothing when there was only one. */
export function shareText({ run_count, of_runs, runs }: ReportFinding): string {
  if (of_runs === 1) return "";
  if (run_count === 1) return `run ${clip(runs[0] ?? "", 60)}`;
  return run_count === of_runs ? `all ${count(of_runs)} runs` : `${count(run_count)} of ${count(of_runs)} runs`;
}

/** `50 of 108`, or `108` when that is all of them. */
export function toolsText({ delivered_count: got, tool_count: all, complete }: Listing): string {
  if (got === undefined) return all === undefined ? "?" : count(all);
  if (complete) return count(got);
  return `${count(got)} of ${all === undefined ? "more" : count(all)}`;
}

/** `run k3x9, pid 4242, 2026-03-01 10:00:00 UTC, 12 s`. */
export function runText({
  run,
  conn,
  pid,
  started,
  ended,
}: Pick<RunReport, "run" | "conn" | "pid" | "started" | "ended">): string {
  return [
    `run ${clip(run, 60)}`,
    conn !== undefined && `connection ${clip(conn, 40)}`,
    pid !== undefined && `pid ${pid}`,
    started && `${started.slice(0, 19).replace("T", " ")} UTC`,
    started && ended && duration(Math.max(0, Date.parse(ended) - Date.parse(started))),
  ]
    .filter(Boolean)
    .join(", ");
}

/** How long after the start of its run a step came. */
export function msSinceRunStart(step: Step, run: RunReport): number | undefined {
  return step.ts && run.started ? Math.max(0, Date.parse(step.ts) - Date.parse(run.started)) : undefined;
}

export function argumentsText(step: CallStep, most: number): string {
  return step.arguments_start === undefined ? jsonText(step.arguments, most) : clip(step.arguments_start, most);
}

export function outcomeText({ outcome, input_required, ms }: CallStep | SearchStep): string {
  if (outcome === undefined) return "";
  if (input_required) return "asks for input";
  return ms === undefined ? OUTCOME_WORDS[outcome] : `${OUTCOME_WORDS[outcome]}, ${duration(ms)}`;
}

export function totalsText({ totals }: Report): string {
  const { events, runs, searches, calls } = totals;
  return [
    plural(runs, "run"),
    plural(searches, "search", "searches"),
    plural(calls, "call"),
    plural(events, "event"),
  ].join(", ");
}

/** What was left out of a log, or nothing when all of it was read. */
export function skippedText({ path, skipped, repeated, first_damaged_line: line }: LogFile): string | undefined {
  const { foreign, damaged, newer } = skipped;
  const kinds = [
    foreign > 0 && `${count(foreign)} not from mcp-rig`,
    damaged > 0 && `${count(damaged)} torn or damaged (${damaged > 1 ? "the first is " : ""}line ${line})`,
    newer > 0 && `${count(newer)} from a newer mcp-rig`,
  ].filter((kind) => kind !== false);
  const parts = [
    kinds.length > 0 && `skipped ${plural(foreign + damaged + newer, "line")}: ${series(kinds, "and")}`,
    repeated > 0 && `left out ${plural(repeated, "event")} that another log has too`,
  ].filter(Boolean);
  return parts.length > 0 ? `${path}: ${parts.join("; ")}.` : undefined;
}

export function unendedText({ unended_runs: runs }: Report): string | undefined {
  if (runs === 0) return undefined;
  return `For ${plural(runs, "run")} with no end in the logs (still running, killed, or cut short), findings hold only up to the last event.`;
}

export function noEventsText({ totals }: Report): string {
  return totals.skipped_lines > 0 ? "No events could be read." : "No events: no server has logged anything.";
}

export const FOOTPRINT_NOTE =
  "Tokens are estimated as characters over 4. They show what the client fetched, which may be more than it gave its model.";

/** The latest runs, in order. When there are too many, those with no search or call are left out first. */
export function runsToShow({ runs }: Report, most: number): RunReport[] {
  const isBusy = (run: RunReport): number => Number(run.calls + run.searches > 0);
  const chosen = new Set(runs.toSorted((a, b) => isBusy(a) - isBusy(b)).slice(-most));
  return runs.filter((run) => chosen.has(run));
}
