import { type Content, type Html, html } from "../../../report/html/escape.ts";
import { badge, htmlTable, section, type Tone } from "../../../report/html/page.ts";
import { stringifyJson } from "../../../system/exact-number.ts";
import { clip, plural } from "../../../system/words.ts";
import { abridged, type Evidence } from "../../harness/evidence.ts";
import type { ClientResults, ScenarioResult } from "../../run-scenarios.ts";
import type { Verdict } from "../../scenario.ts";
import { OWN_TOOLS } from "../own-tools.ts";
import { clientTitle } from "../tables.ts";

export const TONES: Record<Verdict, Tone> = {
  pass: "good",
  fail: "bad",
  info: "accent",
  skipped: "quiet",
  error: "warning",
};

/** The table of clients and scenarios. Each cell links to the runs behind it. */
export function scenariosSection(clients: readonly ClientResults[]): Html {
  return section(
    "Scenarios",
    html`<div class="matrix" id="scenarios">${matrix(clients)}</div>`,
    "Each scenario asks one question of a client. Choose a cell for the question, and for the runs behind its answer.",
  );
}

export function evidencePanels(clients: readonly ClientResults[]): Content {
  return clients.map((client, at) => client.results.map((result) => resultCard(client, result, anchorId(at, result))));
}

function anchorId(client: number, { scenario }: ScenarioResult): string {
  return `${scenario}-${client}`;
}

function matrix(clients: readonly ClientResults[]): Html {
  const cell = (result: ScenarioResult | undefined, at: number): Content =>
    result &&
    html`<a href="#${anchorId(at, result)}" data-client="${clients[at]?.client}">${badge(TONES[result.verdict], result.verdict)} ${clip(result.summary, 110)}</a>`;
  const rows = (clients[0]?.results ?? []).map(({ scenario, question }, row) => [
    html`<code id="s-${scenario}" title="${question}">${scenario}</code>`,
    ...clients.map(({ results }, at) => cell(results[row], at)),
  ]);
  return htmlTable(["Scenario", ...clients.map(clientTitle)], rows);
}

function resultCard(client: ClientResults, result: ScenarioResult, id: string): Html {
  const { scenario, question, verdict } = result;
  return html`<article class="panel result" id="${id}">
<header><h3>${badge(TONES[verdict], verdict)} ${scenario} in ${clientTitle(client)}</h3><a href="#s-${scenario}">Close</a></header>
<p class="muted">${question}</p>
${resultBody(result)}
</article>\n`;
}

/** What was seen, and the runs in which it was. */
export function resultBody({ scenario, summary, measured, exhibit, evidence }: ScenarioResult): Html {
  // The table of tools shows these in full.
  const isInToolTable = scenario === OWN_TOOLS;
  return html`<pre>${summary}</pre>
${folded("Measured", jsonBlock(isInToolTable ? { ...measured, tools: undefined } : measured), true)}
${exhibit !== undefined && !isInToolTable && folded("What the model was shown", jsonBlock(exhibit), true)}
${evidence.map(runBlock)}`;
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
  return abridged(stringifyJson(value, 2), 6000);
}
