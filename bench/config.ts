import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { BINARY } from "../scripts/compile.ts";
import { type Cell, table } from "../src/system/terminal/table.ts";
import { lineClient } from "./support/line-client.ts";
import { median, memoryOf, rounded, temporaryFolder } from "./support/measure.ts";

const ROUNDS = 3;

const asJson = (tools: readonly object[]): string => JSON.stringify(tools, null, 2);
const WRITERS = {
  json: asJson,
  jsonc: (tools: readonly object[]) => `// A comment\n${asJson(tools)}`,
  // A tool at a time, or the writer would take gigabytes.
  yaml: (tools: readonly object[]) => tools.map((tool) => stringify([tool])).join(""),
};

/** From spawning the binary on a config to its whole listing, with the log file on. */
export async function run(): Promise<void> {
  using folder = temporaryFolder();
  const log = join(folder.path, "events.jsonl");
  const rows: Cell[][] = [];
  for (const size of [1, 1000, 10_000, 100_000]) {
    const tools = Array.from({ length: size }, (_, at) => toolAt(at));
    const files = Object.entries(WRITERS).map(([format, write]) => {
      const path = join(folder.path, `config.${format}`);
      writeFileSync(path, write(tools));
      return { format, path, rounds: [] as { ms: number; mb: number }[] };
    });
    for (let round = 0; round < ROUNDS; round++) {
      for (const { path, rounds } of files) rounds.push(await firstListing(path, size, log));
    }
    for (const { format, path, rounds } of files) {
      const middle = (key: "ms" | "mb"): number => rounded(median(rounds.map((round) => round[key])));
      rows.push([size, format, Math.ceil(statSync(path).size / 1000), middle("ms"), middle("mb")]);
    }
  }
  console.log("A config's first listing");
  console.log(table(["Tools", "Format", "Size, kB", "Time, ms", "Peak MB"], rows));
}

function toolAt(at: number): object {
  return {
    name: `update_record_${at}`,
    description: `Change the title or state of a record of kind ${at}.`,
    inputSchema: {
      type: "object",
      properties: { id: { type: "string", description: "The record's id" }, title: { type: "string" } },
      required: ["id"],
    },
    cases: [{ when: { id: "missing" }, response: { text: "No such record", isError: true } }],
    response: { json: { id: "{id}", updated: true } },
  };
}

async function firstListing(path: string, size: number, log: string): Promise<{ ms: number; mb: number }> {
  const start = performance.now();
  await using client = lineClient([BINARY, "--config", path, "--log-file", log]);
  const { tools } = await client.open();
  const ms = performance.now() - start;
  if (!Array.isArray(tools) || tools.length !== size) throw new Error(`${path} did not list its ${size} tools`);
  return { ms, mb: memoryOf(client.pid, "peak") };
}
