import { statSync } from "node:fs";
import { join } from "node:path";
import { BINARY, compile, NATIVE_FLAGS, ROOT } from "../scripts/compile.ts";
import { table } from "../src/system/terminal/table.ts";
import { lineClient } from "./support/line-client.ts";
import { median, memoryOf, rounded, temporaryFolder, timed } from "./support/measure.ts";

const STARTS = 31;
const ROUNDS = 7;
const CALLS = 5000;

/** Start-up, call rate and memory over stdio, beside the reference server on Node and an empty server built as ours is. */
export async function run(): Promise<void> {
  using folder = temporaryFolder();
  const empty = join(folder.path, "empty");
  compile({ entry: "bench/support/empty-stdio-server.ts", outfile: empty, flags: NATIVE_FLAGS });
  const everything = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
  const log = ["--log-file", join(folder.path, "events.jsonl")];
  const echo = { name: "echo", arguments: { message: "hello" } };
  const servers = [
    { name: "server-everything", command: [Bun.which("node") ?? "node", everything], call: echo },
    { name: "empty SDK server", command: [empty], call: echo },
    { name: "mcp-rig", command: [BINARY, ...log], call: { name: "orders_get_order", arguments: { order_id: "A-1" } } },
    { name: "mcp-rig mock", command: [BINARY, "mock", ...log], call: echo },
  ].map((server) => ({ ...server, starts: [] as number[], rates: [] as number[], peaks: [] as number[] }));

  for (let round = 0; round < STARTS; round++) {
    for (const { command, call, starts, rates, peaks } of servers) {
      const spawnedAt = performance.now();
      await using client = lineClient(command);
      await client.open();
      starts.push(performance.now() - spawnedAt);
      if (round >= ROUNDS) continue;
      const ms = await timed(async () => {
        for (let n = 0; n < CALLS; n++) await client.request("tools/call", call);
      });
      rates.push((CALLS / ms) * 1000);
      peaks.push(memoryOf(client.pid, "peak"));
    }
  }

  const medians = servers.map(({ starts, rates, peaks }) => [starts, rates, peaks].map(median));
  const rows = servers.map(({ name }, at) => [
    name,
    ...(medians[at] ?? []).flatMap((value, column) => [
      rounded(value, column === 1 ? 0 : 1),
      { text: (value / (medians[0]?.[column] ?? 1)).toFixed(column === 0 ? 3 : 2), right: true },
    ]),
  ]);
  console.log(table(["Server", "To first list, ms", "Ratio", "Calls a second", "Ratio", "Peak MB", "Ratio"], rows));
  console.log(
    `\nMedians of ${STARTS} starts and of ${ROUNDS} runs of ${CALLS} calls, interleaved; ours with the log file on.`,
  );
  console.log(
    `The binary is ${rounded(statSync(BINARY).size / 1e6)} MB, and the empty server ${rounded(statSync(empty).size / 1e6)} MB.`,
  );
}
