/** `bun run matrix`: probes every client, and publishes the results. docs/clients.md is its manual. */
import { join, relative, resolve } from "node:path";
import { Command, CommanderError } from "commander";
import { listed, wholeNumber } from "../../src/cli/options/parsers.ts";
import { makeHome } from "../../src/clients/launch/isolation.ts";
import { writeFileSafely } from "../../src/system/fs/write-file.ts";
import { handleSignals } from "../../src/system/process/exit.ts";
import { didYouMean } from "../../src/system/suggest.ts";
import { messageOf, UserError } from "../../src/system/user-error.ts";
import { compile, ROOT } from "../compile.ts";
import { loopbackOnly } from "../real-clients.ts";
import { changeReport, isNews } from "./changes.ts";
import { allColumns, KINDS, rowsOf } from "./columns.ts";
import { fill, type Round } from "./fill.ts";
import { clientsPage } from "./markdown.ts";
import { listRows } from "./measure.ts";
import { matrixPage } from "./page.ts";
import { LABELS, labelOf } from "./records.ts";
import { asData, pairsIn, provenance, readTable, type Table } from "./table.ts";

interface Flags {
  client?: string[];
  scenario?: string[];
  runs: number;
  redo: string[];
  latest?: true;
  out?: string;
  binary?: string;
  jobs: number;
}

const DOCS = join(ROOT, "docs");

const command = new Command("bun run matrix")
  .description("Probes every client, and writes the results as data, as Markdown and as a page.")
  .option("--client <names>", `only these columns, or these kinds: ${Object.keys(KINDS).join(", ")}`, listed)
  .option("--scenario <names>", "only these scenarios, or these groups: default, http, slow", listed)
  .option(
    "--runs <n>",
    "how many runs each cell should have; 0 only writes the outputs",
    wholeNumber("--runs", 0, 100),
    3,
  )
  .option("--redo <labels>", "start again on the chosen cells that are, say, error or varies; or on all", listed, [])
  .option("--latest", "run the latest versions, and report how they differ from the published results")
  .option("--out <folder>", "where to write (default: docs; with --latest, logs/latest)")
  .option("--binary <path>", "the mcp-rig to probe with (default: one built for this run)")
  .option("--jobs <n>", "scenarios at once", wholeNumber("--jobs", 1, 64), 2)
  .exitOverride();

/** The items that any of the typed names means, or all if none was typed. */
function chosen<T>(
  flag: string,
  typed: string[] | undefined,
  items: readonly T[],
  namesOf: (item: T) => string[],
): T[] {
  const known = [...new Set(items.flatMap(namesOf))];
  const odd = typed?.find((name) => !known.includes(name));
  if (odd !== undefined)
    throw new UserError(
      `${flag} has no ${JSON.stringify(odd)}.${didYouMean(odd, known) || ` Use ${known.join(", ")}.`}`,
    );
  return items.filter((item) => !typed || namesOf(item).some((name) => typed.includes(name)));
}

function publish(folder: string, table: Table): void {
  writeFileSafely(join(folder, "matrix", "results.json"), `${JSON.stringify(asData(table), null, 1)}\n`);
  writeFileSafely(join(folder, "matrix", "index.html"), matrixPage(table));
  writeFileSafely(join(folder, "clients.md"), clientsPage(table));
  console.log(`${provenance(table)}\nWrote clients.md and matrix/ in ${relative(".", folder) || "."}`);
}

/** Says whether all is well. */
async function run(flags: Flags): Promise<boolean> {
  const folder = resolve(flags.out ?? (flags.latest ? join(ROOT, "logs", "latest") : DOCS));
  if (flags.latest && folder === DOCS)
    throw new UserError(
      "--latest compares with the results in docs, so it cannot write there. To publish a version, pin it.",
    );
  const all = (await allColumns()).filter(({ kind }) => !flags.latest || kind !== "older");
  const columns = chosen("--client", flags.client, all, ({ id, kind }) => [id, kind]);
  chosen("--redo", flags.redo, ["all", ...LABELS], (label) => [label]);
  const home = makeHome();
  const binary = resolve(flags.binary ?? join(home, "mcp-rig"));
  if (!flags.binary) compile({ outfile: binary });
  const allRows = await listRows(binary);
  const rows = chosen("--scenario", flags.scenario, allRows, ({ name, needs }) => [
    name,
    needs?.split(/\W/).at(-1) ?? "default",
  ]);
  if (columns.every((column) => rowsOf(column, rows).length === 0))
    throw new UserError("None of these clients is run in any of these scenarios.");

  const out = join(folder, "matrix");
  // A damaged record is better found now than hours later.
  readTable(out, all, allRows);
  const published = flags.latest && readTable(join(DOCS, "matrix"), all, allRows);
  const wanted =
    (round: number): Round["wanted"] =>
    ({ id }, { name }, cell) => {
      const before = published?.columns.find((column) => column.id === id)?.cells[name];
      // Of the latest versions' results, only those that differ need to be confirmed.
      return !published || isNews(before, cell) ? round : 1;
    };
  const installs = resolve(process.env.RIG_MATRIX || join(ROOT, ".matrix"));
  const bench = { folder: installs, home, offline: flags.runs > 0 ? loopbackOnly() : [], binary, jobs: flags.jobs };
  const failures = new Map<string, string>();
  for (let round = 1; round <= flags.runs; round++) {
    const plan = { out, rows, isLatest: !!flags.latest, wanted: wanted(round), redo: round === 1 ? flags.redo : [] };
    for (const column of columns.filter(({ id }) => !failures.has(id))) {
      await fill(column, plan, bench).catch((error: unknown) => {
        failures.set(column.id, messageOf(error));
        console.error(`${column.id} could not be run: ${messageOf(error)}`);
      });
    }
  }

  const table = readTable(out, all, allRows);
  publish(folder, table);
  if (published) {
    const { markdown, verdicts } = changeReport(published, table, failures);
    writeFileSafely(join(folder, "changes.md"), markdown);
    console.log(`\n${markdown}`);
    return failures.size + verdicts === 0;
  }
  const faults = [
    ...[...failures.keys()].map((id) => `${id} could not be run.`),
    ...pairsIn(table).flatMap(({ holds, scenario, fails, passes }) =>
      holds ? [] : `${scenario} should fail in ${fails.id} and pass in ${passes.id}.`,
    ),
    ...table.columns
      .filter(({ id }) => columns.some((column) => column.id === id))
      .flatMap(({ id, cells }) =>
        rows.flatMap(({ name }) => (labelOf(cells[name]) === "error" ? `${id}: ${name} is an error.` : [])),
      ),
  ];
  for (const fault of faults) console.error(fault);
  return faults.length === 0;
}

handleSignals();
try {
  if (!(await run(command.parse().opts<Flags>()))) process.exitCode = 1;
} catch (error) {
  if (error instanceof UserError) console.error(`matrix: ${error.message}`);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
