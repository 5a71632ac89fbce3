import { duration, failureText, TONE_STYLES } from "../events/describe.ts";
import { groups } from "../system/groups.ts";
import { paint, plain, type Style } from "../system/terminal/print.ts";
import { type Cell, table } from "../system/terminal/table.ts";
import { count, plural, series } from "../system/words.ts";
import { listedTokens } from "./cost.ts";
import { LONGEST_TOOL } from "./cut.ts";
import * as phrase from "./phrases.ts";
import { subjectKey } from "./summary.ts";
import type { CallStep, Level, Observation, Report, ReportFinding, RunReport, SearchStep, Step } from "./types.ts";

const MARKS: Record<Level, [string, Style]> = { problem: ["✗", "red"], good: ["✓", "green"], note: ["•", "yellow"] };
const BRIEF = { subjects: 12, findings: 12, footprints: 20, runs: 6, steps: 30, hits: 4, line: 110 };

interface View extends phrase.View {
  most(part: keyof typeof BRIEF): number;
}

/** The report for a terminal. Unless `whole` is set, long parts are cut, and say so. */
export function reportText(report: Report, { whole = false } = {}): string {
  const view: View = { ...phrase.viewOf(report, whole), most: (part) => (whole ? Infinity : BRIEF[part]) };
  const skipped = report.logs.flatMap((log) => phrase.skippedText(log) ?? []).map(plain);
  if (report.totals.events === 0) return [phrase.noEventsText(report), ...skipped].join("\n");
  return [
    section("Findings", findings(report, view)),
    section("Footprints", footprints(report, view)),
    section("Heaviest tools", heaviest(report, view)),
    section("Timeline", timelines(report, view)),
    [`${phrase.totalsText(report)}.`, ...skipped].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A finding and its hint, behind the mark of its level. */
export function observationLines({ level, text, hint }: Observation, after = ""): string[] {
  const [mark, style] = MARKS[level];
  const line = `${paint(style, mark)} ${plain(text)}${after && paint("dim", `  (${plain(after)})`)}`;
  return hint ? [line, `  ${paint("dim", hint)}`] : [line];
}

function section(heading: string, lines: readonly string[]): string {
  return lines.length === 0 ? "" : [paint("bold", heading), ...indented(lines)].join("\n");
}

function indented(lines: readonly string[]): string[] {
  return lines.flatMap((text) => text.split("\n")).map((line) => line && `  ${line}`);
}

function leftOut(total: number, what: string): string[] {
  return total > 0 ? [paint("dim", `… ${plural(total, what)} not shown; see --all`)] : [];
}

function findings(report: Report, view: View): string[] {
  const { most, withServer, cut } = view;
  const bySubject = groups(report.findings, subjectKey).slice(0, most("subjects"));
  const unended = phrase.unendedText(report);
  const shown = bySubject.reduce((sum, group) => sum + Math.min(group.length, most("findings")), 0);
  const lines = (finding: ReportFinding): string[] => {
    const place = plain(placeText(finding, report, view));
    return observationLines(finding, phrase.shareText(finding, cut)).concat(place ? `  ${paint("dim", place)}` : []);
  };
  return [
    ...bySubject.flatMap((group) => [
      paint("cyan", plain(phrase.subjectText(group[0], withServer, cut))),
      ...indented(group.slice(0, most("findings")).flatMap(lines)),
    ]),
    ...leftOut(report.findings.length - shown, "finding"),
    ...leftOut(report.omitted.findings, "earlier finding"),
    ...(unended === undefined ? [] : [paint("yellow", unended)]),
  ];
}

/** The steps that a finding points to. What went well needs no looking up. */
function citedSteps(finding: ReportFinding, view: View): ReturnType<typeof phrase.firstSteps> {
  return finding.level === "good" ? { steps: [], more: 0 } : phrase.firstSteps(finding, view);
}

/** `See #5 and #9 of run k3x9.` */
function placeText(finding: ReportFinding, { runs }: Report, view: View): string {
  const { steps, more } = citedSteps(finding, view);
  const run = runs[finding.run_index ?? -1];
  if (!run || steps.length === 0) return "";
  const places = [...steps.map((step) => `#${step}`), ...(more > 0 ? [`${count(more)} more`] : [])];
  const where = finding.run_count > 1 ? ` of ${phrase.runText({ run: run.run, conn: run.conn }, view.cut)}` : "";
  return `See ${series(places, "and")}${where}.`;
}

function footprints(report: Report, { most, withServer, cut }: View): string[] {
  if (report.footprints.length === 0) return [];
  const figure = (value: number | undefined): Cell => value ?? { text: "?", right: true };
  const shown = report.footprints.slice(-most("footprints"));
  const hasSearches = shown.some(({ searches }) => searches > 0);
  const rows = shown.map((row): Cell[] => [
    cut(row.mode, 20),
    ...(withServer ? [cut(row.server_name ?? "?", 40)] : []),
    phrase.clientText(row, cut),
    { text: phrase.toolsText(row), right: true, style: row.complete === false ? "red" : undefined },
    figure(row.pages),
    figure(row.delivered_bytes ?? row.bytes),
    ...(hasSearches ? [row.searches, figure(listedTokens(row)), figure(row.found_est_tokens)] : []),
    { text: phrase.totalText(row), right: true, style: "bold" },
    figure(row.est_tokens),
    row.run_count,
  ]);
  const headings = [
    ...["Mode", ...(withServer ? ["Server"] : []), "Client", "Tools", "Pages", "Bytes"],
    ...(hasSearches ? ["Searches", "Listing", "+ Found", "= Tokens"] : ["Tokens"]),
    ...["Whole list", "Runs"],
  ];
  return [
    table(headings, rows),
    ...leftOut(report.footprints.length - rows.length + report.omitted.footprints, "earlier row"),
    ...report.comparisons.flatMap(({ text, caveats }) => [
      paint("bold", plain(text)),
      ...caveats.map((caveat) => `  ${paint("yellow", plain(caveat))}`),
    ]),
    ...phrase.footprintNotes(report),
    paint("dim", phrase.FOOTPRINT_NOTE),
  ];
}

function heaviest({ heaviest: tools }: Report, { cut }: View): string[] {
  const rows = tools.map(({ name, bytes, modes }) => [cut(name, LONGEST_TOOL), bytes, cut(modes.join(", "), 60)]);
  return rows.length === 0 ? [] : [table(["Tool", "Bytes", "Modes"], rows)];
}

function timelines(report: Report, view: View): string[] {
  const { most, withServer, cut } = view;
  const runs = phrase.runsToShow(report, most("runs"));
  const cited = new Map<RunReport | undefined, number[]>();
  for (const finding of report.findings) {
    const run = report.runs[finding.run_index ?? -1];
    cited.set(run, [...(cited.get(run) ?? []), ...citedSteps(finding, view).steps]);
  }
  return [
    ...leftOut(report.runs.length - runs.length + report.omitted.runs, "other run"),
    ...runs.flatMap((run, at) => {
      const from = run.timeline.length - most("steps");
      const steps = run.timeline.filter(({ step }, place) => place >= from || cited.get(run)?.includes(step));
      const rows = steps.flatMap((step) => stepRows(step, run, view));
      const heading = paint("cyan", plain(phrase.subjectText(run, withServer, cut)));
      return [
        ...(at > 0 ? [""] : []),
        `${heading}  ${paint("dim", plain(phrase.runText(run, cut)))}`,
        ...indented(leftOut(run.step_count - steps.length, "earlier step")),
        ...indented(rows.length > 0 ? [table(["#", "At", "Step", "Result", "Bytes", "What"], rows)] : []),
      ];
    }),
  ];
}

/** A step's row, and under it one for its error and one for its reply. */
function stepRows(step: Step, run: RunReport, view: View): Cell[][] {
  const { most, cut } = view;
  const offset = phrase.msSinceRunStart(step, run);
  const start: Cell[] = [
    { text: String(step.step), right: true },
    { text: offset === undefined ? "" : duration(offset), right: true, style: "dim" },
  ];
  if (step.kind !== "call" && step.kind !== "search") {
    return [[...start, { text: step.label, style: TONE_STYLES[step.tone] }, "", "", cut(step.text, BRIEF.line)]];
  }
  const result: Cell = { text: phrase.outcomeText(step), style: phrase.hasFailed(step) ? "red" : "dim" };
  const [label, what]: [Cell, string] =
    step.kind === "search"
      ? [{ text: "search", style: "green" }, searchText(step, view)]
      : ["call", callText(step, view)];
  const below = (text: string | undefined, style: Style): Cell[][] =>
    (text ? text.split(/\r?\n/) : []).map((line, at) => [
      ...Array<Cell>(5).fill(""),
      { text: `${at === 0 ? "↳" : " "} ${line}`, style },
    ]);
  const error = view.whole ? step.error : step.error && cut(step.error.replace(/\s+/g, " "), 3 * BRIEF.line);
  const failure = failureText({ ...step, error });
  return [
    [...start, label, result, step.bytes || "", what],
    ...below(failure, "red"),
    ...below(failure && !view.whole ? undefined : phrase.replyText(step, most("line")), "dim"),
  ];
}

function searchText({ query, results, found_est_tokens: tokens }: SearchStep, { most, cut }: View): string {
  const asked = JSON.stringify(cut(query, 60));
  if (!results) return asked;
  // Names are left out whole, since two long ones may differ only at their ends.
  let room = most("line") - asked.length;
  const shown = results.filter((name, at) => {
    room -= name.length + 2;
    return at === 0 || room >= 0;
  });
  const found = shown.map((name) => cut(name, LONGEST_TOOL)).join(", ") || "nothing";
  const more = results.length > shown.length ? ` and ${count(results.length - shown.length)} more` : "";
  return `${asked} found ${found}${more}${tokens ? ` (${plural(tokens, "token")})` : ""}`;
}

function callText(call: CallStep, { most, cut }: View): string {
  const { hits, earlier } = phrase.latestHits(call, most("hits"));
  const notes = [
    call.resumed && "resumed",
    call.via !== undefined && `via ${cut(call.via, 40)}`,
    call.hidden && call.via === undefined && "hidden",
    earlier > 0 && phrase.earlierHitsText(earlier),
    ...hits.map(phrase.hitText),
  ].filter(Boolean);
  const tool = `${cut(call.tool, LONGEST_TOOL)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
  return `${tool} ${phrase.argumentsText(call, Math.max(30, most("line") - 1 - tool.length))}`;
}
