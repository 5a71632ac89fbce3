import { join } from "node:path";
import { BINARY, ROOT } from "../scripts/compile.ts";
import { print } from "../src/system/terminal/print.ts";
import { table } from "../src/system/terminal/table.ts";
import { removeScratch, scratchFile } from "../test/support/scratch.ts";
import { type LineClient, lineClient } from "./support/line-client.ts";
import { median, memoryOf, rounded, timed } from "./support/measure.ts";

const TAUGHT = 100_000;
const ROUNDS = 10;
const CALLS_A_ROUND = 500;

/** Two fronts get the same number of calls, with and without a new password in each. Then the same call is timed on both in turn. */
export async function run(): Promise<void> {
  const real = { command: process.execPath, args: [join(ROOT, "test/support/raw-server.mjs")] };
  const command = [BINARY, "--upstream", scratchFile("servers.json", { mcpServers: { real } })];
  await using none = lineClient(command);
  await using many = lineClient(command);
  const fronts = [
    { label: "none", client: none, field: "remark", times: [] as number[] },
    { label: `${TAUGHT} distinct`, client: many, field: "password", times: [] as number[] },
  ];
  const echo = (client: LineClient, args: object): Promise<unknown> =>
    client.request("tools/call", { name: "real___echo", arguments: args });

  for (const { client, field } of fronts) {
    await client.open();
    for (let at = 0; at < TAUGHT; at++) await echo(client, { [field]: crypto.randomUUID() });
  }
  const args = { id: crypto.randomUUID(), text: "Please move the meeting of 12 March to the large room. ".repeat(4) };
  for (let round = 0; round < ROUNDS; round++) {
    for (const { client, times } of fronts) {
      for (let at = 0; at < CALLS_A_ROUND; at++) times.push(await timed(() => echo(client, args)));
    }
  }
  const base = median(fronts[0]?.times ?? []);
  const rows = fronts.map(({ label, client, times }) => [
    label,
    rounded(median(times) * 1000),
    rounded(median(times) / base, 2),
    rounded(memoryOf(client.pid, "now")),
  ]);
  print(table(["Secrets seen", "Median call, µs", "Ratio", "Memory, MB"], rows));
  removeScratch();
}
