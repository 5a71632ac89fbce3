import { paint, plain, type Style } from "../../system/terminal/print.ts";
import { type Cell, table } from "../../system/terminal/table.ts";
import { clip, plural } from "../../system/words.ts";
import type { Verdict } from "../scenario.ts";
import type { Baseline, Client, Comparison } from "./baseline.ts";
import { clientTitle, footprintRows, type OwnTools, ownToolRows } from "./tables.ts";

const STYLES: Record<Verdict, Style> = { pass: "green", fail: "red", info: "cyan", skipped: "dim", error: "yellow" };
const MOST_DIFFERENCES = 6;
const MOST_CHANGED = 25;
const HEAVIEST = 5;

export function resultsText({ clients }: Baseline): string {
  const footprint = footprintRows(clients);
  return [
    ...clients.map((client) => clientText(client, clients.length > 1)),
    ...(footprint.rows.length > 0 ? [table(footprint.headings, footprint.rows)] : []),
    ...(clients.length > 1 ? [overview(clients)] : []),
  ].join("\n\n");
}

function verdictCell(verdict: Verdict): Cell {
  return { text: verdict, style: STYLES[verdict] };
}

function overview(clients: readonly Client[]): string {
  const rows = (clients[0]?.results ?? []).map(({ scenario }, at) => [
    scenario,
    ...clients.map(({ results }) => verdictCell(results[at]?.verdict ?? "skipped")),
  ]);
  return table(["Scenario", ...clients.map(({ client }) => client)], rows);
}

/** One client's details. With several clients, passes appear only in the overview. A repeated error is shown once. */
function clientText(client: Client, isOneOfMany: boolean): string {
  const results = client.results.filter(({ verdict }) => !isOneOfMany || verdict !== "pass");
  const rows = results.map(({ scenario, verdict, summary }) => [
    scenario,
    verdictCell(verdict),
    summary.replace(/:?\n.*/s, ""),
  ]);
  const errors = results.flatMap(({ verdict, summary }) =>
    verdict === "error" && summary.includes("\n") ? [summary] : [],
  );
  const told = [...new Map(errors.map((summary) => [summary.split("\n")[0], summary])).values()];
  const own = ownToolRows(client);
  return [
    `${paint("bold", plain(clientTitle(client)))}\n${rows.length > 0 ? table(["Scenario", "Verdict", "Observed"], rows) : "All passed."}`,
    ...told.map((summary) => summary.split("\n").map(plain).join("\n  ")),
    ...(own ? [ownToolsText(own)] : []),
  ].join("\n\n");
}

function ownToolsText({ headings, rows, shared, cost }: OwnTools): string {
  const isAlike = ([, , , differences]: (typeof rows)[number]): boolean => differences === "";
  const alike = rows.filter(isAlike);
  const changed = rows.filter((row) => !isAlike(row));
  const lines = [...changed.slice(0, MOST_CHANGED), ...alike.slice(0, HEAVIEST)].flatMap(
    ([name = "", bytes = 0, fate = "", text]): Cell[][] => {
      const [first = "", ...rest] = String(text).split("\n");
      const more = rest.length > MOST_DIFFERENCES ? [`and ${rest.length - MOST_DIFFERENCES} more`] : [];
      const below = [...rest.slice(0, MOST_DIFFERENCES), ...more].map((line) => ["", "", "", line]);
      return [[clip(String(name), 48), bytes, fate, first], ...below];
    },
  );
  return [
    table(headings, lines),
    ...(changed.length > MOST_CHANGED
      ? [`${plural(changed.length - MOST_CHANGED, "more tool")} changed: --html and --json have them all.`]
      : []),
    ...(alike.length > HEAVIEST
      ? [`${plural(alike.length - HEAVIEST, "lighter tool")} with no difference of their own.`]
      : []),
    ...shared.map((difference) => `Every tool: ${plain(difference)}`),
    `Cost: ${cost}.`,
  ].join("\n");
}

export function comparisonText({ changes, compared, not_in_baseline, not_run }: Comparison): string {
  return [
    changes.length === 0
      ? `No change from the baseline in ${plural(compared, "result")}.`
      : paint("red", `${changes.length} of ${plural(compared, "result")} changed from the baseline:`),
    ...changes.flatMap(({ client, scenario, differences }) =>
      differences.map((each) => plain(`  ${client}/${scenario}: ${each}`)),
    ),
    ...(not_in_baseline.length > 0 ? [plain(clip(`Not in the baseline: ${not_in_baseline.join(", ")}`, 300))] : []),
    ...(not_run.length > 0 ? [plain(clip(`In the baseline, but not run: ${not_run.join(", ")}`, 300))] : []),
  ].join("\n");
}
