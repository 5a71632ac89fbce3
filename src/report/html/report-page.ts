import { basename } from "node:path";
import { duration } from "../../events/describe.ts";
import { groups } from "../../system/groups.ts";
import { clip, count, plural } from "../../system/words.ts";
import * as phrase from "../phrases.ts";
import { subjectKey } from "../summary.ts";
import type { FootprintRow, Level, Report, ReportFinding } from "../types.ts";
import { type Content, type Html, html } from "./escape.ts";
import { badge, htmlTable, page, percent, section, type Tone } from "./page.ts";
import { REPORT_STYLES } from "./report-styles.ts";
import { runTimeline } from "./timeline.ts";

const MARKS: Record<Level, [string, Tone]> = { problem: ["!", "bad"], good: ["✓", "good"], note: ["i", "quiet"] };
const MOST_TOOLS = 5;
const MOST_OPEN_RUNS = 6;

/** The report as one file that works offline. */
export function reportPage(report: Report): string {
  const withServer = phrase.hasManyServers(report);
  const open = new Set(phrase.runsToShow(report, MOST_OPEN_RUNS).filter((run) => run.calls + run.searches > 0));
  const runs = report.runs.map((run, at) =>
    runTimeline(run, { id: `run${at + 1}`, withServer, open: open.has(run) || report.runs.length === 1 }),
  );
  const bySubject = groups(report.findings, subjectKey);
  const omitted = (total: number, what: string): Content =>
    total > 0 && `${plural(total, `earlier ${what}`)} not shown. `;

  return page({
    title: "mcp-rig report",
    subtitle: [phrase.totalsText(report), clip(report.logs.map(({ path }) => basename(path)).join(", "), 200)].join(
      " · ",
    ),
    styles: REPORT_STYLES,
    body: [
      report.totals.events === 0 && section("Findings", html`<p class="card">${phrase.noEventsText(report)}</p>`),
      bySubject.length > 0 &&
        section(
          "Findings",
          html`<div class="cards findings">${bySubject.map((group) => findingsCard(group, withServer))}</div>`,
          [omitted(report.omitted.findings, "finding"), phrase.unendedText(report)].filter(Boolean).join(" "),
        ),
      report.footprints.length > 0 &&
        section("Footprints", chart(report.footprints, withServer), [
          html`<i class="key fetched"></i>fetched &ensp; <i class="key missed"></i>never fetched &ensp; `,
          omitted(report.omitted.footprints, "row"),
          phrase.FOOTPRINT_NOTE,
        ]),
      html`<div class="beside">${heaviest(report)}${mostCalled(report)}</div>`,
      runs.length > 0 && section("Timeline", runs, omitted(report.omitted.runs, "run")),
    ],
    footer: report.logs.flatMap((log) => phrase.skippedText(log) ?? []).map((text) => html`<p>${text}</p>`),
  });
}

function findingsCard(group: [ReportFinding, ...ReportFinding[]], withServer: boolean): Html {
  const items = group.map((finding) => {
    const [mark, tone] = MARKS[finding.level];
    return html`<li class="${tone}"><span class="mark" role="img" aria-label="${finding.level}">${mark}</span>\
<p>${finding.text} <span class="muted">${phrase.shareText(finding)}</span></p>\
${finding.hint && html`<p class="muted">${withFlags(finding.hint)}</p>`}</li>\n`;
  });
  return html`<div class="card"><h3>${phrase.subjectText(group[0], withServer)}</h3><ul>${items}</ul></div>\n`;
}

function withFlags(hint: string): Content {
  return hint.split(/(--[\w-]+(?: \w+)?)/).map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
}

function chart(rows: readonly FootprintRow[], withServer: boolean): Html {
  const fetchedTokens = (row: FootprintRow): number | undefined => row.delivered_est_tokens ?? row.est_tokens;
  const widest = rows.reduce((most, row) => Math.max(most, row.est_tokens ?? 0, fetchedTokens(row) ?? 0), 1);
  const bar = (kind: string, tokens: number | undefined): Content =>
    tokens !== undefined && html`<i class="${kind}" style="width:${percent(tokens, widest)}"></i>`;

  return html`<div class="card chart">${rows.map((row) => {
    const fetched = fetchedTokens(row);
    const bytes = row.delivered_bytes ?? row.bytes;
    const isShort = row.complete === false;
    const tools = `${phrase.toolsText(row)} ${phrase.toolsText(row) === "1" ? "tool" : "tools"}`;
    const details = [
      withServer && clip(row.server_name ?? "", 60),
      phrase.clientText(row),
      row.run_count > 1 && plural(row.run_count, "run"),
    ];
    return html`<div><span><b>${clip(row.mode, 20)}</b> <span class="muted">${details.filter(Boolean).join(", ")}</span></span>\
<span class="track" title="${bytes !== undefined && plural(bytes, "byte")}">\
${isShort && bar("missed", row.est_tokens)}${bar("fetched", fetched)}</span>\
<span class="number"><b>${fetched === undefined ? "?" : count(fetched)}</b> <span class="muted">\
${isShort && row.est_tokens !== undefined && `of ${count(row.est_tokens)} `}tokens</span></span>\
<span class="number">${badge(isShort ? "bad" : "quiet", tools)}</span></div>\n`;
  })}</div>`;
}

function heaviest({ heaviest: tools }: Report): Content {
  const rows = tools.map(({ name, bytes, modes }) => [toolName(name), clip(modes.join(", "), 60), bytes]);
  return rows.length > 0 && section("Heaviest tools", htmlTable(["Tool", "Modes", "Bytes"], rows));
}

function mostCalled({ tools }: Report): Content {
  const rows = tools
    .slice(0, MOST_TOOLS)
    .map(({ name, calls, failed, slowest_ms: ms }) => [
      toolName(name),
      ms !== undefined && duration(ms),
      failed,
      calls,
    ]);
  return rows.length > 0 && section("Most called", htmlTable(["Tool", "Slowest", "Failed", "Calls"], rows));
}

function toolName(name: string): Html {
  return html`<code>${clip(name, 100)}</code>`;
}
