/** The matrix as one offline page. The evidence is in it compressed, and is unpacked when a cell is first opened. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { resultBody, TONES } from "../../src/probe/output/page/scenarios.ts";
import { type Content, type Html, html } from "../../src/report/html/escape.ts";
import { badge, page, section, type Tone } from "../../src/report/html/page.ts";
import { clip, plural } from "../../src/system/words.ts";
import { KINDS } from "./columns.ts";
import type { Row } from "./measure.ts";
import { type Label, labelOf, type Outcome, runsOf } from "./records.ts";
import { isUsual, type Measured, provenance, summaryOf, type Table } from "./table.ts";

const LEGEND: Record<Label, string> = {
  pass: "the answer to the scenario's question is yes",
  fail: "it is no: something to design around, not always a bug",
  info: "a measurement, with no right answer",
  "cannot judge": "the run does not answer the question",
  skipped: "it does not apply",
  error: "something broke",
  varies: "repeated runs disagree",
  "not run": "there is no result yet",
};
const TONE: Record<Label, Tone> = { ...TONES, "cannot judge": "quiet", varies: "warning", "not run": "quiet" };

const asset = (name: string): string => readFileSync(join(import.meta.dir, "browser", name), "utf8");
const labelled = (label: Label): Html => badge(TONE[label], label);

export function matrixPage(table: Table): string {
  const { rows, columns } = table;
  // Row by row, since the cells of a scenario are much alike, and so compress well.
  const panels = rows.flatMap((row) =>
    columns.flatMap((column) => {
      const cell = column.cells[row.name];
      return cell ? [[`${column.id}/${row.name}`, panel(column, row, cell).source]] : [];
    }),
  );
  const packed = gzipSync(JSON.stringify(Object.fromEntries(panels)), { level: 9 }).toString("base64");
  const legend = Object.entries(LEGEND).map(
    ([label, meaning]) => html`<li>${labelled(label as Label)} ${meaning}</li>`,
  );
  return page({
    title: "What MCP clients really do",
    subtitle: `${provenance(table)} Choose a cell for its evidence.`,
    styles: asset("page.css"),
    script: asset("page.js"),
    body: [
      filters(table),
      html`<p id="nothing" class="card" hidden>No result matches. <a href="#">Show everything</a></p>`,
      section("Clients and scenarios", grid(rows, columns.filter(isUsual))),
      ...(["setting", "older"] as const).map((kind) =>
        section(KINDS[kind], list(columns.filter((each) => each.kind === kind))),
      ),
      html`<dialog aria-labelledby="evidence-title" data-panels="${packed}"><div></div></dialog>`,
    ],
    footer: html`<ul class="legend">${legend}</ul><p>A framework's version is that of its MCP package, where it has one.</p><p>A scripted model played each conversation, so this shows what a client sends, not what a real model would choose. What an API would refuse comes from its known rules.</p>`,
  });
}

function filters({ rows, columns }: Table): Html {
  const box = ({ id, title, kind, version }: Measured): Html =>
    html`<label><input type="checkbox" name="client" value="${id}">${title}${kind === "older" && ` ${version}`}</label>`;
  const groups = [...Map.groupBy(columns, ({ kind }) => kind)].map(
    ([kind, members]) => html`<fieldset><legend>${KINDS[kind]}</legend>${members.map(box)}</fieldset>`,
  );
  return html`<form class="card filters">
<label>Scenario <input type="search" name="scenario" list="scenarios" placeholder="Names or words" autocomplete="off"></label>
<datalist id="scenarios">${rows.map(({ name }) => html`<option value="${name}">`)}</datalist>
<a href="#">Clear</a>
<details><summary>Clients: <span id="chosen">all</span></summary>${groups}</details>
</form>`;
}

function cellLink({ id, title }: Measured, scenario: string, cell: readonly Outcome[] | undefined): Content {
  if (!cell) return html`<span class="muted" data-title="${title}">not run</span>`;
  const summary = clip(summaryOf(cell), 160);
  return html`<button type="button" value="${id}/${scenario}" data-title="${title}" title="${summary}">${labelled(labelOf(cell))} <span class="summary">${summary}</span></button>`;
}

function grid(rows: readonly Row[], columns: readonly Measured[]): Html {
  const heads = columns.map(
    ({ id, title, version }) => html`<th scope="col" data-client="${id}">${title}<small>${version}</small></th>`,
  );
  const lines = rows.map(({ name, question }) => {
    const cells = columns.map(
      (column) =>
        html`<td data-client="${column.id}">${cellLink({ ...column, title: `${column.title} ${column.version ?? ""}` }, name, column.cells[name])}</td>`,
    );
    return html`<tr data-scenario="${name}" data-question="${question}"><th scope="row" title="${question}"><code>${name}</code><small>${question}</small></th>${cells}</tr>\n`;
  });
  return html`<div class="card grid" tabindex="0"><table><thead><tr><th>Scenario</th>${heads}</tr></thead><tbody>${lines}</tbody></table></div>`;
}

function list(columns: readonly Measured[]): Html {
  const lines = columns.flatMap((column) =>
    Object.entries(column.cells).map(
      ([name, cell]) =>
        html`<tr data-scenario="${name}" data-question="${cell[0]?.question}"><th scope="row">${column.title}<small>${column.version}</small></th><td><code>${name}</code></td><td data-client="${column.id}">${cellLink(column, name, cell)}</td></tr>\n`,
    ),
  );
  return html`<div class="card list"><table><tbody>${lines}</tbody></table></div>`;
}

function panel(column: Measured, { name, question, needs }: Row, cell: readonly Outcome[]): Html {
  const { title, version, model, packages, flags, platform } = column;
  const installed = Object.entries(packages).map((pin) => pin.join(" "));
  const command = ["mcp-rig probe --client", column.origin ?? column.client, "--scenario", name, needs ?? [], flags];
  const outcomes = cell.map(
    (outcome) => html`<div class="outcome">
<h3>${cell.length > 1 && labelled(labelOf([outcome]))} In ${outcome.days.length} of ${plural(runsOf(cell), "run")}, last on ${outcome.days.at(-1)}</h3>
${resultBody(outcome)}</div>`,
  );
  return html`<header><h3 id="evidence-title">${labelled(labelOf(cell))} ${name} in ${title} ${version}</h3><form method="dialog"><button>Close</button></form></header>
<p>${question}</p>
<p class="muted">${[...installed, ...(model ? [`model name ${model}`] : []), platform].join(", ")}</p>
<pre>${command.flat().join(" ")}</pre>
${outcomes}`;
}
