import { duration, TONE_STYLES } from "../events/describe.ts";
import { groups } from "../system/groups.ts";
import { paint, plain, type Style } from "../system/terminal/print.ts";
import { type Cell, table } from "../system/terminal/table.ts";
import { clip, count, plural } from "../system/words.ts";
import * as phrase from "./phrases.ts";
import { subjectKey } from "./summary.ts";
import type { Level, Observation, Report, RunReport, Step } from "./types.ts";

const MARKS: Record<Level, [string, Style]> = { problem: ["✗", "red"], good: ["✓", "green"], note: ["•", "yellow"] };
const BRIEF = { subjects: 12, findings: 12, footprints: 20, runs: 6, steps: 30 };
const WHOLE = { subjects: Infinity, findings: Infinity, footprints: Infinity, runs: Infinity, steps: Infinity };
type Bounds = typeof BRIEF;

/** The report for a terminal. Unless `whole` is set, long parts are cut, and say so. */
export function reportText(report: Report, { whole = false } = {}): string {
  const most = whole ? WHOLE : BRIEF;
  const skipped = report.logs.flatMap((log) => phrase.skippedText(log) ?? []).map(plain);
  if (report.totals.events === 0) return [phrase.noEventsText(report), ...skipped].join("\n");
  return [
    section("Findings", findings(report, most)),
    section("Footprints", footprints(report, most)),
    section("Heaviest tools", heaviest(report)),
    section("Timeline", timelines(report, most)),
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

function leftOut(total: number, what: string, isKept = true): string[] {
  return total > 0 ? [paint("dim", `… ${plural(total, what)} not shown${isKept ? "; see --all" : ""}`)] : [];
}

function findings(report: Report, most: Bounds): string[] {
  const withServer = phrase.hasManyServers(report);
  const bySubject = groups(report.findings, subjectKey).slice(0, most.subjects);
  const unended = phrase.unendedText(report);
  const shown = bySubject.reduce((sum, group) => sum + Math.min(group.length, most.findings), 0);
  return [
    ...bySubject.flatMap((group) => [
      paint("cyan", plain(phrase.subjectText(group[0], withServer))),
      ...indented(group.slice(0, most.findings).flatMap((each) => observationLines(each, phrase.shareText(each)))),
    ]),
    ...leftOut(report.findings.length - shown, "finding"),
    ...leftOut(report.omitted.findings, "earlier finding", false),
    ...(unended === undefined ? [] : [paint("yellow", unended)]),
  ];
}

function footprints(report: Report, most: Bounds): string[] {
  if (report.footprints.length === 0) return [];
  const withServer = phrase.hasManyServers(report);
  const figure = (value: number | undefined): Cell => value ?? { text: "?", right: true };
  const rows = report.footprints
    .slice(-most.footprints)
    .map((row): Cell[] => [
      clip(row.mode, 20),
      ...(withServer ? [clip(row.server_name ?? "?", 40)] : []),
      phrase.clientText(row),
      { text: phrase.toolsText(row), right: true, style: row.complete === false ? "red" : undefined },
      figure(row.pages),
      figure(row.delivered_bytes ?? row.bytes),
      figure(row.delivered_est_tokens ?? row.est_tokens),
      figure(row.est_tokens),
      row.run_count,
    ]);
  const headings = ["Mode", ...(withServer ? ["Server"] : []), "Client", "Tools", "Pages", "Bytes", "Tokens"];
  return [
    table([...headings, "Whole list", "Runs"], rows),
    ...leftOut(report.footprints.length - rows.length, "earlier row"),
    ...leftOut(report.omitted.footprints, "earlier row", false),
    paint("dim", phrase.FOOTPRINT_NOTE),
  ];
}

function heaviest({ heaviest: tools }: Report): string[] {
  const rows = tools.map(({ name, bytes, modes }) => [clip(name, 80), bytes, clip(modes.join(", "), 60)]);
  return rows.length === 0 ? [] : [table(["Tool", "Bytes", "Modes"], rows)];
}

function timelines(report: Report, most: Bounds): string[] {
  const withServer = phrase.hasManyServers(report);
  const runs = phrase.runsToShow(report, most.runs);
  return [
    ...leftOut(report.runs.length - runs.length, "other run"),
    ...leftOut(report.omitted.runs, "earlier run", false),
    ...runs.flatMap((run, at) => {
      const steps = run.timeline.slice(-most.steps);
      const heading = paint("cyan", plain(phrase.subjectText(run, withServer)));
      return [
        ...(at > 0 ? [""] : []),
        `${heading}  ${paint("dim", plain(phrase.runText(run)))}`,
        ...indented(leftOut(run.step_count - steps.length, "earlier step", most !== WHOLE)),
        ...indented(
          steps.length > 0
            ? [
                table(
                  ["#", "At", "Step", "Result", "What"],
                  steps.map((step) => stepRow(step, run)),
                ),
              ]
            : [],
        ),
      ];
    }),
  ];
}

function stepRow(step: Step, run: RunReport): Cell[] {
  const offset = phrase.msSinceRunStart(step, run);
  const start: Cell[] = [step.step, { text: offset === undefined ? "" : duration(offset), right: true, style: "dim" }];
  if (step.kind !== "call" && step.kind !== "search") {
    return [...start, { text: step.label, style: TONE_STYLES[step.tone] }, "", clip(step.text, 110)];
  }
  const result: Cell = { text: phrase.outcomeText(step), style: step.outcome === "ok" ? "dim" : "red" };
  if (step.kind === "search") {
    const found = step.results ? ` found ${step.results.join(", ") || "nothing"}` : "";
    return [
      ...start,
      { text: "search", style: "green" },
      result,
      clip(`${JSON.stringify(clip(step.query, 60))}${found}`, 110),
    ];
  }
  const notes = [
    step.resumed && "resumed",
    step.via !== undefined && `via ${clip(step.via, 40)}`,
    step.hidden && step.via === undefined && "hidden",
    step.found_by && `hit ${step.found_by.rank} of #${count(step.found_by.step)}`,
  ].filter(Boolean);
  const tool = `${clip(step.tool, 80)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
  return [...start, "call", result, `${tool} ${phrase.argumentsText(step, Math.max(30, 109 - tool.length))}`];
}
