/** Made-up tables, for the tests of the matrix's outputs. */
import { withRun } from "../../scripts/matrix/records.ts";

export const result = (verdict, measured = {}, summary = "Seen", evidence = []) => ({
  ...{ scenario: "any", question: "Does it?" },
  ...{ verdict, summary, measured, evidence },
});

export const cellOf = (...runs) => runs.reduce((cell, run) => withRun(cell, run, "2026-01-01"), []);

export const columnOf = (id, runs, kind = "cli") => ({
  ...{ id, title: id.toUpperCase(), kind, client: id, version: "1.0", model: null },
  ...{ packages: {}, flags: [], platform: "linux x64" },
  cells: Object.fromEntries(Object.entries(runs).map(([name, each]) => [name, cellOf(...each)])),
});

export function tableOf(...columns) {
  const names = new Set(columns.flatMap(({ cells }) => Object.keys(cells)));
  return {
    rows: [...names].map((name) => ({ name, question: `Is ${name} kept?`, needs: null })),
    columns,
    unmeasured: [],
  };
}
