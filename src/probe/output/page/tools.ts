/** The part of the page about the user's tools. */
import type { ToolFate } from "../../../fates/fate.ts";
import { type Answer, sampleRows, summarize, TERMS } from "../../../fates/summary/answer.ts";
import { type Finding, sampleCases } from "../../../fates/summary/findings.ts";
import {
  caseClients,
  commonFix,
  findingTitle,
  restText,
  shortName,
  toolNames,
  victimsText,
} from "../../../fates/summary/phrases.ts";
import type { Column, Row } from "../../../fates/summary/rows.ts";
import { type Content, type Html, html } from "../../../report/html/escape.ts";
import { badge, htmlTable, section } from "../../../report/html/page.ts";
import { clip, count, plural } from "../../../system/words.ts";
import { CHANGES } from "../../../toolset/treatment.ts";
import type { ClientResults } from "../../run-scenarios.ts";
import { COSTS_NOTE, clientCosts, heaviest } from "../costs.ts";
import { gapsText, OWN_TOOLS, type OwnTools, untriedText } from "../own-tools.ts";
import { cellId, type Definitions, exhibitSchema, outcomeBadge, TONES, toolPanel } from "./tool-panel.ts";

const MOST = { unfolded: 25, rows: 1000, soundPanels: 50, findings: 50, cases: 6, names: 6, heaviest: 10 };
/** The characters that all definitions share, and the least and most that one gets. The first rows get more. */
const ROOM = { page: 1_500_000, least: 500, leading: 8000, most: 60_000 };

export function toolSections(own: OwnTools, clients: readonly ClientResults[]): { sections: Content; panels: Content } {
  const answer = summarize(own.columns);
  const { victims, sound, findings } = answer;
  const { shown, rest: folded } = sampleRows(answer, MOST.unfolded);
  const opened = [...[...shown, ...folded, ...victims].slice(0, MOST.rows), ...sound.slice(0, MOST.soundPanels)];
  const numbers = new Map(opened.map((row, at) => [row, at]));
  const share = Math.floor(ROOM.page / (opened.length * (own.columns.length + 1)));
  const definitions = definitionsByFate(own.columns, clients);
  const roomOf = (at: number): number =>
    Math.min(ROOM.most, Math.max(at < MOST.unfolded ? ROOM.leading : ROOM.least, share));
  const hasTools = opened.length > 0;
  const failed = own.servers.filter(({ failure }) => failure);
  const rest = findings.length - MOST.findings;
  const costs = [clientCosts(own.columns), ...heaviest(own.columns, MOST.heaviest)];
  return {
    panels: opened.map((row, at) => toolPanel(row, at, { clients: answer.clients, definitions, room: roomOf(at) })),
    sections: [
      verdictCard(answer, own),
      hasTools && section("Tools by client", [toolTables(answer, numbers), terms()]),
      findings.length > 0 &&
        section(
          "What to change",
          html`<div class="stack">${findings.slice(0, MOST.findings).map(findingCard)}</div>`,
          rest > 0 && `${plural(rest, "more finding")}, which --json has.`,
        ),
      failed.length > 0 &&
        section(
          "Servers that could not be listed",
          html`<div class="stack">${failed.map(({ key, failure }) => html`<div class="card"><h3>${badge("bad", "error")} ${key}</h3><pre>${clip(failure ?? "", 4000)}</pre></div>`)}</div>`,
        ),
      hasTools &&
        section(
          "Costs",
          html`<div class="stack costs">${costs.map(({ headings, rows }) => htmlTable(headings, rows))}</div>`,
          COSTS_NOTE,
        ),
    ],
  };
}

function definitionsByFate(columns: readonly Column[], clients: readonly ClientResults[]): Map<ToolFate, Definitions> {
  return new Map(
    columns.flatMap(({ client, tools }) => {
      const result = clients
        .find((each) => each.client === client)
        ?.results.find(({ scenario }) => scenario === OWN_TOOLS);
      const pairs = exhibitSchema.safeParse(result?.exhibit).data?.tools ?? [];
      return tools.flatMap((fate, at) => (pairs[at] ? [[fate, pairs[at]] as const] : []));
    }),
  );
}

function verdictCard({ clients, verdict, severity, notes }: Answer, own: OwnTools): Html {
  const gaps = gapsText(own);
  const tone = severity ? TONES[severity] : gaps ? "warning" : "good";
  return html`<section class="card verdict ${tone}">${clients.length > 0 && html`<p class="lead">${verdict}</p>`}
${gaps && html`<p><b>${gaps}</b></p>`}${[notes, untriedText(own)].map((note) => note && html`<p class="muted">${note}</p>`)}</section>`;
}

function toolTables(answer: Answer, numbers: ReadonlyMap<Row, number>): Html {
  const { clients, victims, sound } = answer;
  const { shown, rest } = sampleRows(answer, MOST.unfolded);
  const line = (row: Row): Content[] => {
    const at = numbers.get(row);
    const name = shortName(row.label, 96);
    return [
      at === undefined ? html`<code>${name}</code>` : html`<code id="t${at}">${name}</code>`,
      ...row.cells.map((fate, column) =>
        fate && at !== undefined
          ? html`<a class="c${column}" href="#${cellId(at, column)}">${outcomeBadge(fate)}</a>`
          : html`<span class="c${column}">${outcomeBadge(fate)}</span>`,
      ),
    ];
  };
  const grid = (rows: readonly Row[]): Content => [
    htmlTable(["Tool", ...clients], rows.slice(0, MOST.rows).map(line)),
    rows.length > MOST.rows &&
      html`<p class="muted note">${count(rows.length - MOST.rows)} more, which --json has.</p>`,
  ];
  const folded = (rows: readonly Row[], what: string): Content => {
    const open = rows.filter((row) => numbers.has(row)).length;
    const limit = open < rows.length && html`<p class="muted note">The cells of the first ${count(open)} open.</p>`;
    return rows.length > 0 && html`<details><summary>${what}</summary>${limit}${grid(rows)}</details>`;
  };
  return html`<div class="stack tools">
${shown.length > 0 && [html`<p class="muted">Choose a cell to see what the model got.</p>`, grid(shown)]}
${folded(rest, `${plural(rest.length, "more tool")} to act on`)}
${folded(victims, `${plural(victims.length, "tool")} hit only because of another`)}
${folded(sound, `${plural(sound.length, "tool")} with no error or warning`)}</div>`;
}

function terms(): Html {
  const severities: Partial<Record<string, keyof typeof TONES>> = CHANGES;
  const entries = Object.entries(TERMS).map(
    ([term, meaning]) =>
      html`<dt>${badge(term === "ok" ? "good" : TONES[severities[term] ?? "note"], term)}</dt><dd>${meaning}</dd>`,
  );
  return html`<details class="terms"><summary>What the words mean</summary><div class="card">
<p>An error (red) loses a tool or a whole request. A warning (amber) loses meaning, or puts a request at risk. A note (grey) needs no action. A cell shows the worst.</p>
<dl>${entries}</dl></div></details>`;
}

function findingCard(finding: Finding): Html {
  const { change, rule, basis, victims } = finding;
  const { shown, rest } = sampleCases(finding, MOST.cases);
  const fix = commonFix(shown);
  const advice = (text: string | undefined): Content => text && html`<p><b>Fix:</b> ${clip(text, 1000)}</p>`;
  const cases = shown.map(
    (each) =>
      html`<li><code>${toolNames(each.tools, MOST.names)}</code>${caseClients(each, finding)}: ${clip(each.message, 1000)}${!fix && advice(each.fix)}</li>`,
  );
  return html`<article class="card finding">
<h3>${badge(TONES[CHANGES[change]], CHANGES[change])} ${findingTitle(finding)} <code class="muted">${rule}</code></h3>
<ul>${cases}${rest.length > 0 && html`<li class="muted">${restText(rest, MOST.names)}</li>`}</ul>
${victims.length > 0 && html`<p>${victimsText(finding, MOST.names)}</p>`}${advice(fix)}${basis && html`<p class="muted note">Basis: ${basis}</p>`}
</article>`;
}
