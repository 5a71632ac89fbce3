import { count, plural } from "../../system/words.ts";
import { fetchedTokens, listedTokens } from "../cost.ts";
import * as phrase from "../phrases.ts";
import type { FootprintRow, Report } from "../types.ts";
import { type Content, type Html, html } from "./escape.ts";
import { badge, percent } from "./page.ts";

type Part = "fetched" | "found" | "missed";

const LEGEND: Record<Part, string> = { fetched: "listing", found: "found by searches", missed: "never fetched" };

/** A bar for each footprint, all to one scale, under the words that compare the modes. */
export function footprintChart(report: Report, view: phrase.View): Html {
  const { footprints: rows, comparisons } = report;
  const widest = rows.reduce((most, row) => Math.max(most, ...Object.values(barEnds(row))), 1);
  const words = [
    comparisons.map(
      ({ text, caveats }) =>
        html`<p><b>${text}</b></p>${caveats.map((caveat) => html`<p class="muted">${caveat}</p>`)}`,
    ),
    phrase.footprintNotes(report).map((note) => html`<p class="muted">${note}</p>`),
  ];
  return html`<div class="card cost">${words}<div class="chart">${rows.map((row) => chartRow(row, widest, view))}</div></div>`;
}

/** The key to the kinds of bar that the chart has. */
export function chartLegend({ footprints }: Report): Content {
  const used = new Set(footprints.flatMap((row) => Object.keys(barEnds(row))));
  return Object.entries(LEGEND).map(
    ([part, text]) => used.has(part) && html`<span class="legend"><i class="key ${part}"></i>${text}</span> `,
  );
}

/** Where each bar of a row ends, in tokens. All start at zero, and each is drawn over the one before. */
function barEnds(row: FootprintRow): Partial<Record<Part, number>> {
  const [listed, found = 0] = [listedTokens(row), row.found_est_tokens];
  const total = (listed ?? 0) + found;
  const missed = row.complete === false ? (row.est_tokens ?? 0) - (fetchedTokens(row) ?? 0) : 0;
  return {
    ...(missed > 0 && { missed: total + missed }),
    ...(found > 0 && { found: total }),
    ...(listed !== undefined && { fetched: listed }),
  };
}

function chartRow(row: FootprintRow, widest: number, { withServer, cut }: phrase.View): Html {
  const bytes = row.delivered_bytes ?? row.bytes;
  const isShort = row.complete === false;
  const tools = `${phrase.toolsText(row)} ${phrase.toolsText(row) === "1" ? "tool" : "tools"}`;
  const details = [
    withServer && cut(row.server_name ?? "", 60),
    phrase.clientText(row, cut),
    row.run_count > 1 && plural(row.run_count, "run"),
  ];
  const bars = Object.entries(barEnds(row)).map(
    ([part, tokens]) => html`<i class="${part}" style="width:${percent(tokens, widest)}"></i>`,
  );
  const figure = (tokens: number | undefined): string => (tokens === undefined ? "?" : count(tokens));
  const parts = [
    row.searches > 0 &&
      `${figure(listedTokens(row))} listed + ${figure(row.found_est_tokens)} found in ${plural(row.searches, "search", "searches")}`,
    isShort && row.est_tokens !== undefined && `whole list: ${count(row.est_tokens)}`,
  ].filter(Boolean);
  return html`<div><span><b>${cut(row.mode, 20)}</b> <span class="muted">${details.filter(Boolean).join(", ")}</span></span>\
<span class="track" title="${bytes !== undefined && `${plural(bytes, "byte")} listed`}">${bars}</span>\
<span class="number"><b>${phrase.totalText(row)}</b> <span class="muted">tokens</span></span>\
<span class="muted parts">${parts.join("; ")}</span>\
<span class="number">${badge(isShort ? "bad" : "quiet", tools)}</span></div>\n`;
}
