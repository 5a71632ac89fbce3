/** The records of all columns side by side, which each output is a view of. */
import { VERSION } from "../../src/system/self.ts";
import { count, plural } from "../../src/system/words.ts";
import { type Column, KNOWN_PAIRS, rowsOf } from "./columns.ts";
import type { Row } from "./measure.ts";
import { type ColumnRecord, differences, type Label, labelOf, type Outcome, readRecord, runsOf } from "./records.ts";

export type Measured = Column & ColumnRecord;

export interface Table {
  rows: readonly Row[];
  /** Those with at least one result. */
  columns: Measured[];
  unmeasured: Column[];
}

export function readTable(out: string, all: readonly Column[], rows: readonly Row[]): Table {
  const columns = all.flatMap((column) => {
    const record = readRecord(out, column.id);
    const current = rowsOf(column, rows).filter(
      ({ name, question }) => record?.cells[name]?.[0]?.question === question,
    );
    const cells = Object.fromEntries(current.map(({ name }) => [name, record?.cells[name] ?? []]));
    return record && current.length > 0 ? { ...column, ...record, cells } : [];
  });
  return { rows, columns, unmeasured: all.filter(({ id }) => !columns.some((column) => column.id === id)) };
}

/** Whether a column stands for a client as it comes, and not for a setting or an old version of one. */
export function isUsual({ kind }: Column): boolean {
  return kind !== "setting" && kind !== "older";
}

/** A cell's result, or each of them with its share of the runs. */
export function summaryOf(cell: readonly Outcome[]): string {
  const [first, ...others] = cell;
  if (!first || others.length === 0) return first?.summary ?? "";
  if (others.every(({ verdict, summary }) => verdict === first.verdict && summary === first.summary)) {
    const figures = others.flatMap((other) => differences(first, other)).map((text) => text.replace(/^~ /, ""));
    return `${first.verdict} in all ${runsOf(cell)} runs: ${first.summary}; ${figures.join("; ") || "the figures differ"}`;
  }
  const shares = cell.map(
    (outcome) => `${outcome.days.length} of ${runsOf(cell)} runs, ${labelOf([outcome])}: ${outcome.summary}`,
  );
  return shares.join("; ");
}

/** When and where it was measured, and how often. */
export function provenance({ columns, rows, unmeasured }: Table): string {
  const cells = columns.flatMap((column) => Object.values(column.cells));
  const days = [...new Set(cells.flat().flatMap((outcome) => outcome.days))].sort();
  if (days.length === 0) return "Nothing has been measured yet.";
  const when = days.length === 1 ? `on ${days[0]}` : `from ${days[0]} to ${days.at(-1)}`;
  const where = [...new Set(columns.map(({ platform }) => platform))].join(" and ");
  const shares = [...Map.groupBy(cells, (cell) => runsOf(cell))]
    .sort(([a], [b]) => b - a)
    .map(([runs, { length }]) => `${count(length)} with ${plural(runs, "run")}`);
  const all = [...columns, ...unmeasured].flatMap((column) => rowsOf(column, rows)).length;
  if (all > cells.length) shares.push(`${count(all - cells.length)} not run`);
  return `Measured ${when}, on ${where}, headless and with no account. Of ${plural(all, "cell")}: ${shares.join(", ")}.`;
}

export interface PairResult {
  scenario: string;
  fails: Measured;
  passes: Measured;
  holds: boolean;
}

/** The known pairs of which both sides have run. */
export function pairsIn({ columns }: Table): PairResult[] {
  return KNOWN_PAIRS.flatMap(({ scenario, ...ids }) => {
    const [fails, passes] = [ids.fails, ids.passes].map((id) =>
      columns.find((each) => each.id === id && each.cells[scenario]),
    );
    if (!fails || !passes) return [];
    const is = (column: Measured, label: Label): boolean =>
      (column.cells[scenario] ?? []).every((outcome) => labelOf([outcome]) === label);
    return { scenario, fails, passes, holds: is(fails, "fail") && is(passes, "pass") };
  });
}

/** results.json: everything but the evidence. */
export function asData(table: Table): object {
  const clients = table.columns.map(({ id, title, kind, version, model, packages, flags, platform, cells }) => ({
    ...{ client: id, title, kind, version, model, packages, flags, platform },
    results: Object.entries(cells).map(([scenario, cell]) => ({
      ...{ scenario, label: labelOf(cell), runs: runsOf(cell) },
      outcomes: cell.map(({ verdict, summary, measured, days }) => ({ verdict, summary, measured, days })),
    })),
  }));
  const pairs = pairsIn(table).map((pair) => ({ ...pair, fails: pair.fails.id, passes: pair.passes.id }));
  return { mcp_rig: VERSION, scenarios: table.rows, clients, known_pairs: pairs };
}
