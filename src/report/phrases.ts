import { clientName, duration, jsonText, outcomeWords } from "../events/describe.ts";
import type { LogFile } from "../events/log-decoder.ts";
import { clip, count, plural, series } from "../system/words.ts";
import { listedTokens } from "./cost.ts";
import { type Cut, cutter } from "./cut.ts";
import type {
  Answered,
  CallStep,
  FootprintRow,
  Hit,
  Listing,
  Report,
  ReportFinding,
  RunReport,
  Step,
  Subject,
} from "./types.ts";

/** The words that the terminal and the page share. They hold text from logs, and are not yet escaped. */

const MOST_CITED = 3;

/** How a report is shown. */
export interface View {
  whole: boolean;
  cut: Cut;
  /** Whether it is about more than one server, so that their names are worth showing. */
  withServer: boolean;
}

export function viewOf({ findings }: Report, whole: boolean): View {
  const servers = new Set(findings.flatMap(({ server_name }) => server_name ?? []));
  return { whole, cut: cutter(whole), withServer: servers.size > 1 };
}

export function clientText(subject: Subject, cut: Cut): string {
  return subject.client === undefined ? "no handshake" : cut(clientName(subject), 60);
}

/** `claude-ai 0.1.0, full mode`. */
export function subjectText(subject: Subject, withServer: boolean, cut: Cut = clip): string {
  const server = withServer && subject.server_name ? `, ${cut(subject.server_name, 60)}` : "";
  return `${subject.client === undefined ? "" : `${clientText(subject, cut)}, `}${cut(subject.mode, 20)} mode${server}`;
}

/** In which of a subject's runs a finding held. Nothing when there was only one. */
export function shareText({ run_count, of_runs, runs }: ReportFinding, cut: Cut): string {
  if (of_runs === 1) return "";
  if (run_count === 1) return `run ${cut(runs[0] ?? "", 60)}`;
  return run_count === of_runs ? `all ${count(of_runs)} runs` : `${count(run_count)} of ${count(of_runs)} runs`;
}

/** `50 of 108`, or `108` when that is all of them. */
export function toolsText({ delivered_count: got, tool_count: all, complete }: Listing): string {
  if (got === undefined) return all === undefined ? "?" : count(all);
  if (complete) return count(got);
  return `${count(got)} of ${all === undefined ? "more" : count(all)}`;
}

/** `run k3x9, pid 4242, 2026-03-01 10:00:00 UTC, 12 s`. */
export function runText(
  { run, conn, pid, started, ended }: Pick<RunReport, "run" | "conn" | "pid" | "started" | "ended">,
  cut: Cut = clip,
): string {
  return [
    `run ${cut(run, 60)}`,
    conn !== undefined && `connection ${cut(conn, 40)}`,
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

/** The reply's JSON, where a debug log has it. */
export function replyText({ reply, reply_start }: Answered, most: number): string {
  return reply_start === undefined ? jsonText(reply, most) : clip(reply_start, most);
}

export function outcomeText({ outcome, input_required, ms, bytes }: Answered): string {
  if (outcome === undefined) return "";
  const words = outcomeWords({ outcome, input_required, bytes });
  return ms === undefined || input_required ? words : `${words}, ${duration(ms)}`;
}

export function hasFailed({ outcome }: Answered): boolean {
  return outcome !== undefined && outcome !== "ok";
}

/** `hit 2 of #4`. A step's number is a label, so it has no comma. */
export function hitText({ rank, step }: Hit): string {
  return `hit ${rank} of #${step}`;
}

/** The latest searches that found a call's tool, and how many earlier ones there were. */
export function latestHits(call: CallStep, most: number): { hits: Hit[]; earlier: number } {
  const { found_by_all: all = [], found_by_omitted: omitted = 0 } = call;
  const hits = all.slice(-most);
  return { hits, earlier: omitted + all.length - hits.length };
}

export function earlierHitsText(earlier: number): string {
  return plural(earlier, "earlier hit");
}

/** The first steps that show a finding, and how many more there are. */
export function firstSteps({ steps = [] }: ReportFinding, { whole }: View): { steps: number[]; more: number } {
  const first = whole ? steps : steps.slice(0, MOST_CITED);
  return { steps: first, more: steps.length - first.length };
}

/** A run's whole cost. Where a part is unknown, what is known of it: `118+`. */
export function totalText(row: FootprintRow): string {
  if (row.total_est_tokens !== undefined) return count(row.total_est_tokens);
  const known = (listedTokens(row) ?? 0) + (row.found_est_tokens ?? 0);
  return known > 0 ? `${count(known)}+` : "?";
}

/** What a reader must know of the footprints, beside the comparison of the modes. */
export function footprintNotes({ footprints, comparisons }: Report): string[] {
  const isUnknown = footprints.some((row) => row.found_est_tokens === undefined);
  const isUncompared = comparisons.length === 0 && new Set(footprints.map(({ mode }) => mode)).size > 1;
  return [
    isUncompared && "These modes served different tools, so their costs are not comparable.",
    isUnknown && "An older log does not say what its searches returned, so its total is only a part of the cost.",
    footprints.some((row) => row.overlap_est_tokens) &&
      "Tools that a search added to the listing count once, as found.",
  ].filter((note) => note !== false);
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
    repeated > 0 && `left out ${plural(repeated, "event")} that had been read before`,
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
