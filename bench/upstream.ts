import { print } from "../src/system/terminal/print.ts";
import { table } from "../src/system/terminal/table.ts";
import { BINARY } from "../test/support/binary.ts";
import { flood } from "../test/support/flood.ts";
import { referenceServer } from "../test/support/real-servers.ts";
import { removeScratch, scratch, scratchFile } from "../test/support/scratch.ts";
import { lineClient } from "./support/line-client.ts";
import { median, memoryOf, rounded, timed } from "./support/measure.ts";

const ROUNDS = 10;
const CALLS_A_ROUND = 300;
/** A recording grows with each new call, and is saved for each. */
const RECORDED_A_ROUND = 20;
/** 500 MB in all. */
const FLOOD = 10_000;

export async function run(): Promise<void> {
  try {
    await calls();
    print("");
    await floods();
  } finally {
    removeScratch();
  }
}

/** What standing in front of `server-everything` adds to its start and to each call. The ways take turns. */
async function calls(): Promise<void> {
  const real = referenceServer("everything");
  const file = scratchFile("servers.json", { mcpServers: { real } });
  const rig = (...args: string[]): string[] => [BINARY, "--upstream", file, ...args];
  const plain = (name: string) => (args: object) => ({ name, arguments: args });
  const dispatched = (args: object): object => plain("call_tool")(plain("real___echo")(args));
  const ways: [string, string[], (args: object) => object][] = [
    ["direct", [real.command, ...real.args], plain("echo")],
    ["--passthrough", rig("--passthrough"), plain("echo")],
    ["--upstream", rig(), plain("real___echo")],
    ["--upstream --mode dispatch", rig("--mode", "dispatch"), dispatched],
    ["--upstream --record", rig("--record", `${scratch()}/calls.json`), plain("real___echo")],
  ];
  await using clients = new AsyncDisposableStack();
  const runs = [];
  for (const [way, command, params] of ways) {
    const client = clients.use(lineClient(command));
    runs.push({ way, client, params, listedMs: await timed(client.open), times: [] as number[] });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { way, client, params, times } of runs) {
      for (let left = way.includes("record") ? RECORDED_A_ROUND : CALLS_A_ROUND; left > 0; left--) {
        times.push(1000 * (await timed(() => client.request("tools/call", params({ message: `${times.length}` })))));
      }
    }
  }
  const direct = median(runs[0]?.times ?? []);
  const rows = runs.map(({ way, listedMs, times }) => [
    way,
    ...[listedMs, median(times), median(times) - direct].map((value) => rounded(value)),
  ]);
  print(table(["Way", "Start to listing, ms", "Median call, µs", "Added, µs"], rows));
}

/** The rig's peak memory when a server sends 500 MB of progress to a client that first reads none of it, then all. */
async function floods(): Promise<void> {
  const rows = [];
  for (const [way, how] of [
    ["stdio to stdio", {}],
    ["HTTP to stdio", { client: "http" }],
    ["HTTP to HTTP", { client: "http", server: "http" }],
    ["--passthrough to stdio", { passthrough: true }],
    ["--passthrough to HTTP", { passthrough: true, server: "http" }],
  ] as const) {
    await using running = await flood({ count: FLOOD, ...how });
    const unread = memoryOf(running.pid, "peak");
    if ((await running.readAll()) !== FLOOD) throw new Error(`${way} lost messages`);
    rows.push([way, rounded(unread), rounded(memoryOf(running.pid, "peak"))]);
  }
  print(table(["Flood, client to server", "Peak while unread, MB", "Peak when read, MB"], rows));
}
