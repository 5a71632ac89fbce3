/** docs/clients.md, and the pieces of Markdown that the report of changes shares with it. */
import { MODE_NAMES } from "../../src/modes/modes.ts";
import { footprintRows } from "../../src/probe/output/tables.ts";
import { count, series } from "../../src/system/words.ts";
import { KINDS } from "./columns.ts";
import { type Label, labelOf, type Outcome } from "./records.ts";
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
  // The vendor's error text and its source are in docs/model.md, and a client's stderr is on the page.
  const brief = cell.map((outcome) => ({
    ...outcome,
    summary: shortened(outcome.summary.replace(/ the whole request, .*/s, " the request").replace(/:?\n.*/s, "")),
  }));
  const summary = text(summaryOf(brief));
  if (label === "info" || label === "cannot judge") return summary;
  return `${label === "pass" || label === "skipped" ? label : `**${label}**`}: ${summary}`;
}

/** A framework has several packages, so this says whose version it is. */
function release({ version, packages }: Measured): string {
  const [name] = Object.entries(packages).find(([, each]) => each === version) ?? [];
  return [name && `\`${name}\``, text(version ?? "")].filter(Boolean).join(" ");
}

const TALLIED: readonly Label[] = ["pass", "fail", "cannot judge", "error", "varies", "not run"];

function clientsTable(columns: readonly Measured[], { rows }: Table): string {
  const tally = ({ cells }: Measured): number[] =>
    TALLIED.map((label) => rows.filter(({ name }) => labelOf(cells[name]) === label).length);
  return markdownTable(
    ["Client", "Version", "Model name", ...TALLIED],
    columns.map((column) => [column.title, release(column), text(column.model ?? ""), ...tally(column)]),
  );
}

/** A row for each thing observed, with the clients in which it was. */
function scenarioTable(columns: readonly Measured[], { rows }: Table, needs: string | null): string {
  const lines = rows
    .filter((row) => row.needs === needs && row.name !== "footprint")
    .flatMap(({ name }) => {
      const ran = columns.filter(({ cells }) => cells[name]);
      return [...Map.groupBy(ran, ({ cells }) => observed(cells[name] ?? []))]
        .sort(([, a], [, b]) => b.length - a.length)
        .map(([seen, alike], at) => [
          at === 0 ? `\`${name}\`` : "",
          seen,
          alike.length === columns.length ? "All" : alike.map(({ title }) => title).join(", "),
        ]);
    });
  return lines.length > 0 ? markdownTable(["Scenario", "Observed", "Clients"], lines) : "Not run.";
}

function modeTable(columns: readonly Measured[]): string {
  const lines = columns.flatMap(({ title, cells: { footprint } }) => {
    if (!footprint) return [];
    const { rows } = footprintRows([{ client: title, results: footprint.length === 1 ? footprint : [] }]);
    const modes = MODE_NAMES.map((mode) => {
      const [, , , , , , bytes, last] = rows.find((row) => row[1] === mode) ?? [];
      return bytes === undefined ? "" : `${count(Number(bytes))}: ${last}`;
    });
    return [[title, observed(footprint), ...modes]];
  });
  return markdownTable(["Client", "Observed", ...MODE_NAMES.map((mode) => `\`${mode}\``)], lines);
}

export function clientsPage(table: Table): string {
  const usual = table.columns.filter(isUsual);
  const settings = table.columns.filter(({ kind }) => kind === "setting");
  const others = settings.flatMap(({ client, flags, cells: { footprint, ...cells } }) =>
    Object.entries(cells).map(([name, cell]) => [client, `\`${flags.join(" ")}\``, `\`${name}\``, observed(cell)]),
  );
  const pairs = pairsIn(table).flatMap(({ scenario, fails, passes }) =>
    [fails, passes].map((column) => [
      column.title,
      release(column),
      `\`${scenario}\``,
      observed(column.cells[scenario] ?? []),
    ]),
  );
  const missing = table.unmeasured.filter(isUsual).map(({ title }) => title);
  const groups = [...Map.groupBy(usual, ({ kind }) => kind)];
  return `# What real clients do

${provenance(table)}${missing.length > 0 ? ` There are no results for ${series(missing, "or")}.` : ""}

[\`bun run matrix\`](probe.md#the-matrix-of-clients) writes this page, the same results [as data](matrix/results.json), and
[a page for the browser](matrix/index.html) with the evidence behind each. [Probing a client](probe.md) says what each scenario
asks. A \`fail\` is something to design around, not always a bug, so the counts are no ranking. "Refused" and "at risk" come from
[the vendors' rules](model.md#the-vendors-rules), applied to the request that the client sent.

${groups.map(([kind, columns]) => `## ${KINDS[kind]}\n\n${clientsTable(columns, table)}`).join("\n\n")}

## Default scenarios

${scenarioTable(usual, table, null)}

In Codex's code mode a script gets the whole result of a call and chooses what the model reads; the probe's script passes on all
of it. The probe marks its server as \`required\` in Codex, so a listing that Codex refuses stops it from starting.

## The five modes

\`mcp-rig probe --scenario footprint\`: 108 tools at 50 a page, unless the row says 10,000, which are on one page. Under each mode
are the bytes that the server adds to the first model request, and whether the model could find the catalog's last tool by its
name and call it. A client that defers definitions pays for them when it looks one up. An empty cell has no figure.

${modeTable([...usual, ...settings])}

## Over HTTP

\`mcp-rig probe --transport http\`

${scenarioTable(usual, table, "--transport http")}

## Slow scenarios

\`mcp-rig probe --slow\`

${scenarioTable(usual, table, "--slow")}

## With other settings

${markdownTable(["Client", "Flags", "Scenario", "Observed"], others)}

## Known pairs

Versions on either side of a published fix, which the probe must tell apart.

${markdownTable(["Client", "Version", "Scenario", "Observed"], pairs)}
`;
}
