/**
 * `bun scripts/weak-searches.ts FOLDER [even]` measures how often the search says `weak`. It asks the odd lines, or the even
 * ones, on which the rule was tuned.
 *
 * Each folder in FOLDER holds a labelled set, as tools.json and queries.jsonl. weak-searches.jsonl holds model-written
 * requests to single servers, half of which nothing fits. Those to real servers are asked if `RIG_CATALOGS` names a folder of
 * `{"servers": {NAME: {"tools": […]}}}` files that has them.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { catalogTools } from "../src/catalog/source.ts";
import { searchTools } from "../src/modes/tool-index.ts";
import { type LabelledQuery, readLabelledQueries } from "../src/search/evaluation/labelled-queries.ts";
import { seededRandom } from "../src/system/random.ts";
import { print } from "../src/system/terminal/print.ts";
import { table } from "../src/system/terminal/table.ts";
import type { Tool } from "../src/toolset/types.ts";

const MOST_QUERIES = 300;
const FOLDS = 5;
const SMALL_CATALOGS = 60;

/** A catalog, and the queries to put to it. */
type Trial = readonly [tools: readonly Tool[], queries: readonly LabelledQuery[]];

type Listing = { tools: Tool["definition"][] };

const [folder, lines = "odd"] = process.argv.slice(2);
if (!folder || !["odd", "even"].includes(lines)) {
  console.error("Usage: bun scripts/weak-searches.ts FOLDER [even]");
  process.exit(2);
}

const random = seededRandom("weak searches");
const [builtIn, generated] = [catalogTools(), catalogTools(100_000)];
const rows: string[][] = [];
for (const set of readdirSync(folder).sort()) {
  const tools = toolsOf(JSON.parse(readFileSync(join(folder, set, "tools.json"), "utf8")));
  const queries = sample(half(readLabelledQueries(join(folder, set, "queries.jsonl"))), MOST_QUERIES);

  for (const size of [5, 30]) {
    const own = dealt(queries, SMALL_CATALOGS).map((asked) => ({ asked, others: sample(without(tools, asked), size) }));
    await addRow(set, String(size), {
      fitting: own.flatMap(({ asked, others }) =>
        asked.map((query): Trial => [[...sample(tools.filter(isRightFor([query])), 1), ...others.slice(1)], [query]]),
      ),
      takenOut: own.map(({ asked, others }) => [others, asked]),
      foreign: own.map(({ asked }) => [sample(builtIn, size), asked]),
    });
  }
  const byLabel = Map.groupBy(queries, ({ relevant }) => relevant[0]);
  const folds = dealt([...byLabel.values()], FOLDS).map((groups) => groups.flat());
  await addRow(set, "the set's", {
    fitting: [[tools, queries]],
    takenOut: folds.map((asked) => [without(tools, asked), asked]),
    foreign: [[builtIn, queries]],
  });
  await addRow(set, "100,000", { fitting: [[[...generated, ...tools], queries]], foreign: [[generated, queries]] });
}

const requests: (LabelledQuery & { server: string })[] = half(
  readFileSync(join(import.meta.dir, "weak-searches.jsonl"), "utf8")
    .trim()
    .split("\n"),
).map((line) => JSON.parse(line));
for (const [size, servers] of Object.entries({ "built-in": [["built-in", builtIn] as const], real: realServers() })) {
  const trials = (fit: boolean): Trial[] =>
    servers.map(([name, tools]) => [
      tools,
      requests.filter(({ server, relevant }) => server === name && relevant.length > 0 === fit),
    ]);
  await addRow("ours", size, { fitting: trials(true), foreign: trials(false) });
}
print(table(["Set", "Tools", "Its tool is in the hits", "Its tool is taken out", "Nothing fits"], rows));

function realServers(): [name: string, tools: Tool[]][] {
  const catalogs = process.env.RIG_CATALOGS;
  if (!catalogs) return [];
  return readdirSync(catalogs)
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) => Object.entries<Listing>(JSON.parse(readFileSync(join(catalogs, file), "utf8")).servers))
    .map(([name, listing]) => [name, toolsOf(listing)]);
}

function toolsOf({ tools }: Listing): Tool[] {
  return tools.map((definition) => ({ definition }));
}

function half<T>(items: readonly T[]): T[] {
  return items.filter((_, at) => at % 2 === (lines === "odd" ? 0 : 1));
}

async function addRow(
  set: string,
  size: string,
  { fitting, takenOut = [], foreign }: { fitting: Trial[]; takenOut?: Trial[]; foreign: Trial[] },
): Promise<void> {
  rows.push([set, size, await weakShare(fitting, true), await weakShare(takenOut), await weakShare(foreign)]);
}

async function weakShare(trials: readonly Trial[], onlyFound = false): Promise<string> {
  const marks: boolean[] = [];
  for (const [tools, queries] of trials) {
    for (const query of queries) {
      const { hits, weak } = await searchTools(tools, query.query, 5);
      if (!onlyFound || hits.map(({ tool }) => tool).some(isRightFor([query]))) marks.push(weak);
    }
  }
  return marks.length === 0
    ? "-"
    : `${Math.round((100 * marks.filter(Boolean).length) / marks.length)}% of ${marks.length}`;
}

function isRightFor(queries: readonly LabelledQuery[]): (tool: Tool) => boolean {
  const names = new Set(queries.flatMap(({ relevant }) => relevant));
  return ({ definition }) => names.has(definition.name);
}

function without(tools: readonly Tool[], queries: readonly LabelledQuery[]): Tool[] {
  const isRight = isRightFor(queries);
  return tools.filter((tool) => !isRight(tool));
}

function sample<T>(items: readonly T[], count: number): T[] {
  const drawn = items.map((item) => ({ item, key: random() })).sort((a, b) => a.key - b.key);
  return drawn.slice(0, count).map(({ item }) => item);
}

/** Deals items into piles, as cards are dealt. */
function dealt<T>(items: readonly T[], piles: number): T[][] {
  return Array.from({ length: piles }, (_, pile) => items.filter((_, at) => at % piles === pile));
}
