/** Decides which cells still need a run, and runs them. */
import { type Column, rowsOf } from "./columns.ts";
import { install } from "./install.ts";
import { type Bench, batches, measure, type Row } from "./measure.ts";
import { type ColumnRecord, labelOf, type Outcome, readRecord, runsOf, withRun, writeRecord } from "./records.ts";

export interface Round {
  out: string;
  rows: readonly Row[];
  isLatest: boolean;
  /** How many runs the cell should have once the round is over. */
  wanted(column: Column, row: Row, cell: readonly Outcome[]): number;
  /** Cells with these labels, or `all`, start again. */
  redo: readonly string[];
}

/** Gives one more run to each cell of a column that lacks one, and saves after every batch. */
export async function fill(column: Column, { out, rows, isLatest, wanted, redo }: Round, bench: Bench): Promise<void> {
  if (rowsOf(column, rows).length === 0) return;
  const installed = column.source && (await install(column.source, isLatest, bench));
  const setup = {
    packages: installed?.packages ?? {},
    flags: column.flags ?? [],
    platform: `${process.platform} ${process.arch}`,
  };
  const empty = (): ColumnRecord => ({ version: null, model: null, ...setup, cells: {} });
  const load = (): ColumnRecord => {
    const saved = readRecord(out, column.id);
    // Runs of another version say nothing of this one.
    return saved && Bun.deepEquals(saved, { ...saved, ...setup }) ? saved : empty();
  };
  let record = load();
  const kept = ({ name, question }: Row): Outcome[] => {
    const cell = record.cells[name] ?? [];
    return cell[0]?.question !== question || redo.includes("all") || redo.includes(labelOf(cell)) ? [] : cell;
  };
  const due = rowsOf(column, rows).filter((row) => runsOf(kept(row)) < wanted(column, row, kept(row)));
  for (const batch of batches(due)) {
    const start = performance.now();
    const { version, model, results } = await measure(column, installed, batch, bench);
    // Another command may have added to it meanwhile.
    record = load();
    // The built-in SDKs have no package of their own to show that they changed.
    if (!installed && record.version !== version) record = empty();
    const day = new Date().toISOString().slice(0, 10);
    for (const result of results) {
      const row = { name: result.scenario, question: result.question, needs: null };
      record.cells[row.name] = withRun(kept(row), result, day);
    }
    record = { ...record, version: version ?? record.version, model: record.model ?? model };
    writeRecord(out, column.id, record);
    const labels = Map.groupBy(results, (result) => labelOf([result]));
    const tally = [...labels].map(([label, { length }]) => `${length} ${label}`).join(", ");
    console.error(`${column.id}: ${tally} (${Math.round((performance.now() - start) / 1000)} s)`);
  }
}
