/**
 * `bun scripts/weak-searches.ts FOLDER [even]` measures how often the search says `weak`. Each folder in FOLDER holds a
 * labelled set, as tools.json and queries.jsonl. It asks the odd lines, or the even ones, on which the rule was tuned.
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

const [folder, lines = "odd"] = process.argv.slice(2);
if (!folder || !["odd", "even"].includes(lines)) {
  console.error("Usage: bun scripts/weak-searches.ts FOLDER [even]");
  process.exit(2);
}

const random = seededRandom("weak searches");
const [builtIn, generated] = [catalogTools(), catalogTools(100_000)];
const rows: string[][] = [];
for (const set of readdirSync(folder).sort()) {
  const listed = JSON.parse(readFileSync(join(folder, set, "tools.json"), "utf8")).tools;
  const tools: Tool[] = listed.map((definition: Tool["definition"]) => ({ definition }));
  const half = readLabelledQueries(join(folder, set, "queries.jsonl")).filter(
    (_, at) => at % 2 === (lines === "odd" ? 0 : 1),
  );
  const queries = sample(half, MOST_QUERIES);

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
print(table(["Set", "Tools", "Its tool is in the hits", "Its tool is taken out", "Another domain"], rows));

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
