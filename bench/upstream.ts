import { connect } from "../src/connect/connect.ts";
import type { StdioEntry } from "../src/connect/entry.ts";
import { print } from "../src/system/terminal/print.ts";
import { table } from "../src/system/terminal/table.ts";
import { BINARY, cleanEnv } from "../test/support/binary.ts";
import { referenceServer } from "../test/support/real-servers.ts";
import { removeScratch, scratch, scratchFile } from "../test/support/scratch.ts";

const CALLS = 500;

/** What standing in front of `server-everything` adds to its start and to each call, made one after another. */
export async function run(): Promise<void> {
  try {
    const real = referenceServer("everything");
    const file = scratchFile("servers.json", { mcpServers: { real } });
    const rig = (...args: string[]): StdioEntry => ({ command: BINARY, args: ["--upstream", file, ...args] });
    const ways: [string, StdioEntry, string][] = [
      ["direct", real, "echo"],
      ["--passthrough", rig("--passthrough"), "echo"],
      ["--upstream", rig(), "real___echo"],
      ["--upstream --record", rig("--record", `${scratch()}/calls.json`), "real___echo"],
    ];
    await measure(real, "echo"); // Warms up this process, which is the client.
    const rows = [];
    for (const [way, entry, tool] of ways) rows.push([way, ...(await measure(entry, tool))]);
    print(table(["Way", "Start to listing, ms", "Median call, µs"], rows));
  } finally {
    removeScratch();
  }
}

async function measure(entry: StdioEntry, name: string): Promise<number[]> {
  const startedAt = performance.now();
  const server = await connect(entry, { sdk: "v1", env: cleanEnv() });
  try {
    await server.request("tools/list");
    const listedMs = performance.now() - startedAt;
    const times: number[] = [];
    for (let at = 0; at < CALLS; at++) {
      const before = performance.now();
      const result = await server.request("tools/call", { name, arguments: { message: `${at}` } });
      times.push((performance.now() - before) * 1000);
      if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result)}`);
    }
    return [listedMs, times.sort((a, b) => a - b)[CALLS / 2] ?? 0].map(Math.round);
  } finally {
    await server.close();
  }
}
