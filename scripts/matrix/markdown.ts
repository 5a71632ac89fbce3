/** docs/clients.md, and the pieces of Markdown that the report of changes shares with it. */
import { footprintRows } from "../../src/probe/output/tables.ts";
import { count, series } from "../../src/system/words.ts";
import { labelOf, type Outcome } from "./records.ts";
import { isUsual, type Measured, pairsIn, provenance, summaryOf, type Table } from "./table.ts";

/** A client's words stay text: they make no tag, emphasis or table cell. */
export function text(words: string): string {
  return words.replace(/\s+/g, " ").replace(/[\\`*[\]<|&~]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

export function markdownTable(headings: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const rule = headings.map((_, at) => (typeof rows[0]?.[at] === "number" ? "--:" : "---"));
  const cell = (value: string | number): string => (typeof value === "number" ? count(value) : value);
  return [headings, rule, ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

/** Keeps the end of a long message too, since that is where its cause is. */
function shortened(words: string): string {
  return words.length <= 240 ? words : words.replace(/^(.{70,}?) .{30,} (.{70,})$/, "$1 … $2");
}

export function observed(cell: readonly Outcome[]): string {
  const label = labelOf(cell);
  // The vendor's error text and a client's stderr are on the page.
  const brief = cell.map((outcome) => ({
    ...outcome,
    summary: shortened(outcome.summary.replace(/ the whole request, .*/s, " the request").replace(/:?\n.*/s, "")),
  }));
  const summary = text(summaryOf(brief));
  if (label === "info" || label === "cannot judge") return summary;
  return `${label === "pass" || label === "skipped" ? label : `**${label}**`}: ${summary}`;
}

/** The scenarios whose measurements a server's author designs around. The page has the others. */
const LIMITS = ["client_search", "large_results", "timeout", "page_cap", "tool_cap"];

/** What a cell showed, less the details that would keep alike clients apart. */
function gist(cell: readonly Outcome[]): string {
  const [outcome] = cell;
  if (!outcome || cell.length > 1 || labelOf(cell) === "error") return observed(cell);
  const summary = outcome.summary
    .replace(/(; (the client exited|refused:|at risk:)| \(https:|:?\n).*/s, "")
    .replace(/^Before it asked the model, the client exited.*/, "The client exits")
    .replace(/^Refused: .*/, "Refused by the model's API")
    .replace(/ refused: .*/, " refused");
  return text(shortened(summary));
}

/** Names some of `all`, by the others if they are far fewer. */
function namesOf(some: readonly Measured[], all: readonly Measured[]): string {
  const others = all.filter((column) => !some.includes(column));
  const titles = (columns: readonly Measured[]): string => columns.map(({ title }) => title).join(", ");
  if (others.length === 0) return "All";
  return others.length * 2 < some.length ? `All but ${titles(others)}` : titles(some);
}

/** An item for each scenario that has a wanted cell: each thing observed, with the clients in which it was. */
function findings(
  columns: readonly Measured[],
  scenarios: readonly string[],
  isWanted: (cell: readonly Outcome[]) => boolean,
): string {
  const items = scenarios.flatMap((name) => {
    const shown = columns.filter(({ cells }) => cells[name] && isWanted(cells[name]));
    const parts = [...Map.groupBy(shown, ({ cells }) => gist(cells[name] ?? []))]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([seen, alike]) => `\n  - ${seen}. _${namesOf(alike, columns)}_`);
    return parts.length > 0 ? `- \`${name}\`${parts.join("")}` : [];
  });
  return items.join("\n") || "None.";
}

function clientsTable(columns: readonly Measured[]): string {
  const lines = columns.map(({ title, version, model, cells: { footprint = [] } }) => {
    const { rows } = footprintRows([{ client: title, results: footprint.length === 1 ? footprint : [] }]);
    const [full, dispatch] = ["full", "dispatch"].map((mode) => rows.find((row) => row[1] === mode));
    const figure = (value: string | number | undefined): string => (value === undefined ? "" : count(Number(value)));
    const last = dispatch && dispatch[7] !== "called" ? `: ${dispatch[7]}` : "";
    const about = [title, text(version ?? ""), text(model ?? "")];
    return [...about, figure(full?.[5]), figure(full?.[6]), figure(dispatch?.[6]) + last];
  });
  return markdownTable(["Client", "Version", "Model", "Reachable", "`full`", "`dispatch`"], lines);
}

export function clientsPage(table: Table): string {
  const usual = table.columns.filter(isUsual);
  const scenarios = table.rows.map(({ name }) => name);
  const weighed = table.columns.filter((column) => isUsual(column) || column.cells.footprint);
  const commandLine = usual.filter(({ kind }) => kind === "cli");
  const isFaulty = (cell: readonly Outcome[]): boolean => ["fail", "error", "varies"].includes(labelOf(cell));
  const pairs = pairsIn(table).map(({ scenario, fails, passes }) => {
    const sides = [fails, passes].map(
      ({ version, cells }) => `In ${text(version ?? "")}, ${observed(cells[scenario] ?? [])}.`,
    );
    return `- ${passes.title}, \`${scenario}\`. ${sides.join(" ")}`;
  });
  const missing = table.unmeasured.filter(isUsual).map(({ title }) => title);
  return `# What real clients do

This is what [\`probe\`](probe.md) saw in real clients and agent frameworks. [The full matrix](matrix/index.html) is a page for the
browser with every result, other settings and the evidence, and [results.json](matrix/results.json) has the same results as data.
It also names the package that each version is of.

${provenance(table)}${missing.length > 0 ? ` There are no results for ${series(missing, "or")}.` : ""}

## What 108 tools cost

The server lists 50 tools a page; where a row says 10,000, they are on one page. "Reachable" is how many the model can get at in
\`full\` mode. Under each mode are the bytes that the server adds to the first model request, and a client that defers definitions
pays more when it looks one up. In \`dispatch\` mode the model found and called the last tool, unless the cell says otherwise. A cell
is empty where the run gave no figure.

${clientsTable(weighed)}

## What fails

A failure is something to design around, not always a bug. \`probe --list\` gives each scenario's question. A refusal is what
[the vendors' rules](model.md#the-vendors-rules) say of the request that the client sent.

${findings(usual, scenarios, isFaulty)}

In Codex's code mode a script chooses what the model reads of a result, and the probe's script passes on all of it. The probe marks its
server as \`required\` there, so a listing that Codex refuses stops it from starting.

## Limits of the command-line clients

${findings(commandLine, LIMITS, (cell) => !isFaulty(cell))}

## Known pairs

The probe must tell apart the versions on either side of a published fix.

${pairs.join("\n") || "None."}

## Running the matrix

\`bun run matrix\` installs the pinned clients into \`.matrix/\` or \`RIG_MATRIX\`, probes them and writes this page; \`--help\` has its
options. It needs Linux and micromamba. A whole run takes hours, and goes on where it stopped. It exits 1 on an \`error\`, a client
that cannot be installed, or a pair that is not told apart. A cell whose runs disagree is labelled \`varies\`.

\`--latest\` writes what the newest releases do differently to \`changes.md\`, and exits 1 on a changed verdict;
[a workflow](../.github/workflows/matrix.yml) is set to do that weekly. To publish a new version, change its pin in
[columns.ts](../scripts/matrix/columns.ts), [real-clients.ts](../scripts/real-clients.ts) or its agent's folder. Only the named
packages are pinned, not their dependencies.
`;
}
