import { basename } from "node:path";
import { duration } from "../../events/describe.ts";
import { groups } from "../../system/groups.ts";
import { count, plural } from "../../system/words.ts";
import { type Cut, LONGEST_TOOL } from "../cut.ts";
import * as phrase from "../phrases.ts";
import { subjectKey } from "../summary.ts";
import type { Level, Report, ReportFinding } from "../types.ts";
import { chartLegend, footprintChart } from "./chart.ts";
import { type Content, type Html, html } from "./escape.ts";
import { htmlTable, page, section, type Tone } from "./page.ts";
import { REPORT_STYLES } from "./report-styles.ts";
import { runTimeline, stepAnchor } from "./timeline.ts";

const MARKS: Record<Level, [string, Tone]> = { problem: ["!", "bad"], good: ["✓", "good"], note: ["i", "quiet"] };
const MOST_TOOLS = 5;
const MOST_OPEN_RUNS = 6;

/** The report as one file that works offline. Unless `whole` is set, long parts are cut. */
export function reportPage(report: Report, { whole = false } = {}): string {
  const view = phrase.viewOf(report, whole);
  const open = new Set(phrase.runsToShow(report, MOST_OPEN_RUNS).filter((run) => run.calls + run.searches > 0));
  const runs = report.runs.map((run, at) => runTimeline(run, at, view, open.has(run) || report.runs.length === 1));
  const bySubject = groups(report.findings, subjectKey);
  const omitted = (total: number, what: string): Content =>
    total > 0 && `${plural(total, `earlier ${what}`)} not shown; see --all. `;

  return page({
    title: "mcp-rig report",
    subtitle: [phrase.totalsText(report), view.cut(report.logs.map(({ path }) => basename(path)).join(", "), 200)].join(
      " · ",
    ),
    styles: REPORT_STYLES,
    body: [
      report.totals.events === 0 && section("Findings", html`<p class="card">${phrase.noEventsText(report)}</p>`),
      bySubject.length > 0 &&
        section(
          "Findings",
          html`<div class="cards findings">${bySubject.map((group) => findingsCard(group, view))}</div>`,
          [omitted(report.omitted.findings, "finding"), phrase.unendedText(report)].filter(Boolean).join(" "),
        ),
      report.footprints.length > 0 &&
        section("Footprints", footprintChart(report, view), [
          chartLegend(report),
          omitted(report.omitted.footprints, "row"),
          phrase.FOOTPRINT_NOTE,
        ]),
      html`<div class="beside">${heaviest(report, view)}${mostCalled(report, view)}</div>`,
      runs.length > 0 && section("Timeline", runs, omitted(report.omitted.runs, "run")),
    ],
    footer: report.logs.flatMap((log) => phrase.skippedText(log) ?? []).map((text) => html`<p>${text}</p>`),
  });
}

function findingsCard(group: [ReportFinding, ...ReportFinding[]], view: phrase.View): Html {
  const items = group.map((finding) => {
    const [mark, tone] = MARKS[finding.level];
    return html`<li class="${tone}"><span class="mark" role="img" aria-label="${finding.level}">${mark}</span>\
<p>${finding.text} <span class="muted">${stepLinks(finding, view)}${phrase.shareText(finding, view.cut)}</span></p>\
${finding.hint && html`<p class="muted">${withFlags(finding.hint)}</p>`}</li>\n`;
  });
  return html`<div class="card"><h3>${phrase.subjectText(group[0], view.withServer, view.cut)}</h3><ul>${items}</ul></div>\n`;
}

function stepLinks(finding: ReportFinding, view: phrase.View): Content {
  const { steps, more } = phrase.firstSteps(finding, view);
  const { run_index: run } = finding;
  if (run === undefined) return undefined;
  const links = steps.map((step) => html`<a href="#${stepAnchor(run, step)}">#${step}</a> `);
  return [links, more > 0 && html`<span class="more">+${count(more)}</span> `];
}

function withFlags(hint: string): Content {
  return hint.split(/(--[\w-]+(?: \w+)?)/).map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
}

function heaviest({ heaviest: tools }: Report, { cut }: phrase.View): Content {
  const rows = tools.map(({ name, bytes, modes }) => [toolName(name, cut), cut(modes.join(", "), 60), bytes]);
  return rows.length > 0 && section("Heaviest tools", htmlTable(["Tool", "Modes", "Bytes"], rows));
}

function mostCalled({ tools }: Report, { whole, cut }: phrase.View): Content {
  const rows = tools
    .slice(0, whole ? Infinity : MOST_TOOLS)
    .map(({ name, calls, failed, slowest_ms: ms }) => [
      toolName(name, cut),
      ms !== undefined && duration(ms),
      failed,
      calls,
    ]);
  return rows.length > 0 && section("Most called", htmlTable(["Tool", "Slowest", "Failed", "Calls"], rows));
}

function toolName(name: string, cut: Cut): Html {
  return html`<code>${cut(name, LONGEST_TOOL)}</code>`;
}
