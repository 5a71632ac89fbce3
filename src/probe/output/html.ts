import { type Content, type Html, html } from "../../report/html/escape.ts";
import { badge, htmlTable, page, section, type Tone } from "../../report/html/page.ts";
import { clip, plural } from "../../system/words.ts";
import { abridged, type Evidence } from "../harness/evidence.ts";
import type { ClientResults, ScenarioResult } from "../run-scenarios.ts";
import type { Verdict } from "../scenario.ts";
import { clientTitle, footprintRows, ownToolRows } from "./tables.ts";

const TONES: Record<Verdict, Tone> = { pass: "good", fail: "bad", info: "accent", skipped: "quiet", error: "warning" };

const STYLES = `
.matrix table { table-layout: fixed; min-width: 640px; }
.matrix td { font-size: 12.5px; }
.matrix a { display: block; color: inherit; text-decoration: none; }
.matrix a:is(:hover, :focus-visible) { text-decoration: underline; }
.result { display: none; scroll-margin-top: 16px; }
.result:target { display: block; }
.result > * + *, .run > * + * { margin-top: 10px; }
.result pre { padding: 8px 10px; border-radius: 6px; background: var(--page); }
.run { padding-top: 10px; border-top: 1px solid var(--line); }
.evidence:has(:target) .hint { display: none; }
@media print { .result { display: block; margin-top: 12px; } }
`;

/** The table of clients and scenarios. Each cell links to the runs behind it. */
export function probePage(clients: readonly ClientResults[], subtitle: string): string {
  const footprint = footprintRows(clients);
  const evidence = clients.flatMap((client, at) =>
    client.results.map((result) => resultCard(client, result, anchorId(at, result))),
  );
  return page({
    title: "What each client hands its model",
    subtitle,
    styles: STYLES,
    body: [
      section("Scenarios", html`<div class="matrix" id="scenarios">${matrix(clients)}</div>`),
      footprint.rows.length > 0 &&
        section(
          "Footprint",
          htmlTable(footprint.headings, footprint.rows),
          "Prompt bytes are the growth of the first model request over a run with no server.",
        ),
      clients.map(ownTools),
      section(
        "Evidence",
        html`<div class="evidence"><p class="hint muted">Choose a cell of the first table.</p>${evidence}</div>`,
      ),
    ],
    footer: html`<p>This shows what a client sends. It does not show what a real model would choose, or a real API accept.</p>`,
  });
}

function anchorId(client: number, { scenario }: ScenarioResult): string {
  return `${scenario}-${client}`;
}

function matrix(clients: readonly ClientResults[]): Html {
  const cell = (result: ScenarioResult | undefined, at: number): Content =>
    result &&
    html`<a href="#${anchorId(at, result)}">${badge(TONES[result.verdict], result.verdict)} ${clip(result.summary, 110)}</a>`;
  const rows = (clients[0]?.results ?? []).map(({ scenario, question }, row) => [
    html`<code title="${question}">${scenario}</code>`,
    ...clients.map(({ results }, at) => cell(results[row], at)),
  ]);
  return htmlTable(["Scenario", ...clients.map(clientTitle)], rows);
}

function ownTools(client: ClientResults): Content {
  const own = ownToolRows(client);
  if (!own) return undefined;
  const rows = own.rows.map(([name, bytes, fate, differences]) => [
    html`<code>${name}</code>`,
    bytes,
    fate,
    html`<pre>${differences}</pre>`,
  ]);
  const note = [own.shared.map((difference) => html`Every tool: <code>${difference}</code><br>`), `Cost: ${own.cost}.`];
  return section(`Your tools in ${client.client}`, htmlTable(own.headings, rows), note);
}

function resultCard(client: ClientResults, result: ScenarioResult, id: string): Html {
  const { scenario, question, verdict, summary, measured, exhibit, evidence } = result;
  return html`<article class="card result" id="${id}">
<h3>${badge(TONES[verdict], verdict)} ${scenario} in ${clientTitle(client)}</h3>
<p class="muted">${question} <a href="#scenarios">Back to the table</a></p>
<pre>${summary}</pre>
${folded("Measured", jsonBlock(measured), true)}
${exhibit !== undefined && folded("What the model was shown", jsonBlock(exhibit), true)}
${evidence.map(runBlock)}
</article>\n`;
}

function runBlock({ label, server, config, request, steps, wire, ending, stderr }: Evidence, at: number): Html {
  const rows = steps.map(({ model, client }) => [html`<pre>${model}</pre>`, html`<pre>${client}</pre>`]);
  return html`<div class="run">
<h3>Run ${at + 1}${label && `: ${label}`}</h3>
<p class="muted">Server: <code>${server}</code>. ${request && `First model request: ${request}.`} The client ${ending}.</p>
${rows.length > 0 && htmlTable(["The model", "The client answers"], rows)}
${wire.length > 0 && folded(`The server's log (${plural(wire.length, "line")})`, wire.join("\n"))}
${config && folded("The server's config", config)}
${stderr && folded("The client's stderr", stderr)}
</div>`;
}

function folded(heading: string, text: string, isOpen = false): Html {
  return html`<details${isOpen && " open"}><summary>${heading}</summary><pre>${text}</pre></details>`;
}

function jsonBlock(value: unknown): string {
  return abridged(JSON.stringify(value, null, 2), 6000);
}
