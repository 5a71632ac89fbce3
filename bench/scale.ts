import { join } from "node:path";
import { BINARY, ROOT } from "../scripts/compile.ts";
import { readLabelledQueries } from "../src/search/evaluation/labelled-queries.ts";
import { table } from "../src/system/terminal/table.ts";
import { lineClient } from "./support/line-client.ts";
import { median, memoryOf, percentile, rounded, temporaryFolder, timed } from "./support/measure.ts";

/** Each is asked once, so no search finds its words in a cache that an equal one filled. */
const QUERIES = [
  ...readLabelledQueries(join(ROOT, "examples", "search-queries.jsonl")).map(({ query }) => query),
  "list the comments of an invoice in the billing system",
  "add a reviewer to the pipeline and then approve the submitted build",
  "Look up the customer. Find the problem order and its tracking. Refund the charge. Open a ticket.",
  "ledger_get_entry",
  "efun",
  "zzzzqqqq",
];

const ROUNDS = 3;

/** How the binary grows with its catalog, and whether it grows with its calls. */
export async function run(): Promise<void> {
  using folder = temporaryFolder();
  const log = ["--log-file", join(folder.path, "events.jsonl")];
  const sizes = [1000, 10_000, 100_000].map((size) => ({ size, runs: [] as number[][] }));
  for (let round = 0; round < ROUNDS; round++) for (const { size, runs } of sizes) runs.push(await measure(size, log));
  const rows = sizes.map(({ size, runs }) => [
    size,
    ...(runs[0] ?? []).map((_, column) => rounded(median(runs.map((run) => run[column] ?? 0)), 2)),
  ]);
  const headings = [
    "Tools",
    "First page, ms",
    "Early page, ms",
    "Late page, ms",
    "First search, ms",
    "Later searches p95, ms",
    "Peak MB",
  ];
  console.log(`${table(headings, rows)}\n`);

  await using client = lineClient([BINARY, ...log]);
  await client.open();
  const memory: number[][] = [];
  for (let calls = 1; calls <= 1_000_000; calls++) {
    await client.request("tools/call", { name: "orders_get_order", arguments: { order_id: String(calls) } });
    if (calls === 100_000 || calls % 250_000 === 0) memory.push([calls, rounded(memoryOf(client.pid, "now"), 1)]);
  }
  console.log(table(["After calls", "Resident MB"], memory));
}

async function measure(size: number, log: readonly string[]): Promise<number[]> {
  const spawnedAt = performance.now();
  await using client = lineClient([BINARY, "--tools", String(size), ...log]);
  let { nextCursor: cursor } = await client.open();
  const firstPage = performance.now() - spawnedAt;

  const cursors: unknown[] = [];
  for (; cursor; { nextCursor: cursor } = await client.request("tools/list", { cursor })) cursors.push(cursor);
  const early: number[] = [];
  const late: number[] = [];
  for (let n = 0; n < 50; n++) {
    early.push(await timed(() => client.request("tools/list", { cursor: cursors[0] })));
    late.push(await timed(() => client.request("tools/list", { cursor: cursors.at(-2) })));
  }

  const searches: number[] = [];
  for (const query of QUERIES) {
    const params = { name: "x_amz_bedrock_agentcore_search", arguments: { query } };
    searches.push(await timed(() => client.request("tools/call", params)));
  }
  return [
    firstPage,
    median(early),
    median(late),
    searches[0] ?? 0,
    percentile(searches.slice(1), 0.95),
    memoryOf(client.pid, "peak"),
  ];
}
