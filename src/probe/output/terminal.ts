import { fatesText } from "../../fates/summary/fates-text.ts";
import { paint, plain, type Style } from "../../system/terminal/print.ts";
import { type Cell, table } from "../../system/terminal/table.ts";
import { clip, count, plural } from "../../system/words.ts";
import type { Verdict } from "../scenario.ts";
import type { Baseline, Client, Result } from "./baseline.ts";
import type { Comparison } from "./comparison.ts";
import { COSTS_NOTE, clientCosts, heaviest } from "./costs.ts";
import { gapsText, OWN_TOOLS, type OwnTools, ownToolsOf, probedText, subjectOf, untriedText } from "./own-tools.ts";
import { clientTitle, footprintRows, type Rows } from "./tables.ts";

const STYLES: Record<Verdict, Style> = { pass: "green", fail: "red", info: "cyan", skipped: "dim", error: "yellow" };
const MODES_NOTE = "If mcp-rig stood in front of these tools, in each of its modes (no fault of the server):";
const HEAVIEST = 5;
const MOST_DIFFERENCES = 20;

/** `file` is the one that named the user's tools. */
export function resultsText({ clients }: Baseline, file: string | undefined): string {
  const own = ownToolsOf(clients);
  const footprint = tableText(footprintRows(clients));
  const scenarios = scenariosText(clients, own !== undefined);
  const probed = plain(`${probedText(clients, subjectOf(own, file))}.`);
  const gaps = own && gapsText(own);
  return [
    gaps ? `${probed}\n${paint("red", plain(gaps))}` : probed,
    ...(own
      ? [...ownToolsText(own), footprint && `${MODES_NOTE}\n${footprint}`, ...scenarios]
      : [...scenarios, footprint]),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function tableText({ headings, rows }: Rows): string {
  return rows.length > 0 ? table(headings, rows) : "";
}

function indented(text: string): string {
  return text.split("\n").map(plain).join("\n  ");
}

function ownToolsText(own: OwnTools): string[] {
  const { columns, servers } = own;
  const hasTools = columns.some(({ tools }) => tools.length > 0);
  return [
    columns.length > 0 ? fatesText(columns) : "",
    plain(untriedText(own) ?? ""),
    ...servers.map(({ key, failure }) =>
      failure ? `${paint("red", "error")} ${plain(key)} could not be listed\n  ${indented(clip(failure, 1000))}` : "",
    ),
    ...(hasTools
      ? [
          `${paint("dim", COSTS_NOTE)}\n${tableText(clientCosts(columns))}`,
          ...heaviest(columns, HEAVIEST).map(tableText),
        ]
      : []),
  ];
}

function verdictCell(verdict: Verdict): Cell {
  return { text: verdict, style: STYLES[verdict] };
}

/** With several clients an overview comes first, and each client's part then has only what that cannot say. */
function scenariosText(clients: readonly Client[], hasAnswer: boolean): string[] {
  const isOneOfMany = clients.length > 1;
  const isTold = ({ scenario, verdict }: Result): boolean =>
    hasAnswer &&
    (scenario === OWN_TOOLS
      ? verdict === "pass" || verdict === "fail"
      : scenario === "footprint" && verdict === "info");
  if (clients.every(({ results }) => results.every(isTold))) return [];
  return [
    isOneOfMany ? overview(clients) : "",
    ...clients.map((client) =>
      clientText(
        client,
        client.results.filter((result) => !isTold(result) && !(isOneOfMany && result.verdict === "pass")),
      ),
    ),
  ];
}

function overview(clients: readonly Client[]): string {
  const rows = (clients[0]?.results ?? []).map(({ scenario }, at) => [
    scenario,
    ...clients.map(({ results }) => verdictCell(results[at]?.verdict ?? "skipped")),
  ]);
  return table(["Scenario", ...clients.map(({ client }) => client)], rows);
}

/** A repeated error is shown once. */
function clientText(client: Client, results: readonly Result[]): string {
  if (results.length === 0) return "";
  const rows = results.map(({ scenario, verdict, summary }) => [
    scenario,
    verdictCell(verdict),
    summary.replace(/:?\n.*/s, ""),
  ]);
  const errors = results.flatMap(({ summary }) => (summary.includes("\n") ? [summary] : []));
  const told = [...new Map(errors.map((summary) => [summary.split("\n")[0], summary])).values()];
  return [
    `${paint("bold", plain(clientTitle(client)))}\n${table(["Scenario", "Verdict", "Observed"], rows)}`,
    ...told.map(indented),
  ].join("\n\n");
}

/** What got worse comes first in each result, so that a long list never cuts it off. */
export function comparisonText({ changes, compared, not_in_baseline, not_run }: Comparison): string {
  const worsened = changes.filter(({ worse }) => worse.length > 0).length;
  const heading = `${changes.length} of ${plural(compared, "result")} changed from the baseline, ${worsened || "none"} for the worse:`;
  return [
    changes.length === 0
      ? `No change from the baseline in ${plural(compared, "result")}.`
      : paint(worsened ? "red" : "yellow", heading),
    ...changes.flatMap(({ client, scenario, differences, worse }) => {
      const isWorse = new Set(worse);
      const lines = [...worse.map((each) => `${each} [worse]`), ...differences.filter((each) => !isWorse.has(each))];
      const left = lines.length - MOST_DIFFERENCES;
      return [
        ...lines.slice(0, MOST_DIFFERENCES),
        ...(left > 0 ? [`and ${count(left)} more, which --json has`] : []),
      ].map((each) => plain(`  ${client}/${scenario}: ${each}`));
    }),
    ...(not_in_baseline.length > 0 ? [plain(clip(`Not in the baseline: ${not_in_baseline.join(", ")}`, 300))] : []),
    ...(not_run.length > 0 ? [plain(clip(`In the baseline, but not run: ${not_run.join(", ")}`, 300))] : []),
  ].join("\n");
}
