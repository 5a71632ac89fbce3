import { closeSync, openSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../scripts/compile.ts";
import { catalogTools } from "../src/catalog/source.ts";
import { print } from "../src/system/terminal/print.ts";
import { type Cell, table } from "../src/system/terminal/table.ts";
import { median, memoryOf, rounded, temporaryFolder } from "./support/measure.ts";

const EVENTS = 1_000_000;
const ROUNDS = 3;

/** A server that lives long, and a test suite that starts one for each test. */
const SHAPES = { "20 long runs": 50_000, "50,000 short runs": 20 };

/** How long `report` and `verify` take over a million events, and their peak memory. */
export async function run(): Promise<void> {
  using folder = temporaryFolder();
  const log = join(folder.path, "events.jsonl");
  const commands = {
    report: ["report", log, "--json"],
    "report --html": ["report", log, "--json", "--html", join(folder.path, "report.html")],
    verify: ["verify", log, "--listed-all", "--called", "orders_*", "--json"],
  };
  const rows: Cell[][] = [];
  for (const [shape, eventsInRun] of Object.entries(SHAPES)) {
    writeLog(log, eventsInRun);
    for (const [name, args] of Object.entries(commands)) {
      const rounds: Measured[] = [];
      while (rounds.length < ROUNDS) rounds.push(await measure(args));
      const figures = (["ms", "cpu", "mb"] as const).map((key) => rounded(median(rounds.map((round) => round[key]))));
      rows.push([shape, rounded(statSync(log).size / 1e6), name, ...figures]);
    }
  }
  print("A log of 1,000,000 events");
  print(table(["Log", "Size, MB", "Command", "Time, ms", "CPU, ms", "Peak memory, MB"], rows));
}

type Measured = Record<"ms" | "cpu" | "mb", number>;

async function measure(args: readonly string[]): Promise<Measured> {
  const started = performance.now();
  const child = Bun.spawn([BINARY, ...args]);
  // A child's `maxRSS` starts from its parent's, so the peak is read while it lives.
  let mb = 0;
  const watch = setInterval(() => {
    try {
      mb = Math.max(mb, memoryOf(child.pid, "peak") || 0);
    } catch {
      // It has just ended.
    }
  }, 10);
  const [output, code] = await Promise.all([child.stdout.text(), child.exited]);
  const ms = performance.now() - started;
  clearInterval(watch);
  if (code !== 0) throw new Error(`mcp-rig ${args.join(" ")} exited with ${code}`);
  const [{ events }] = JSON.parse(output).logs;
  if (events !== EVENTS) throw new Error(`mcp-rig ${args[0]} read ${events} events`);
  return { ms, cpu: Number(child.resourceUsage()?.cpuTime.total) / 1000, mb };
}

function writeLog(path: string, eventsInRun: number): void {
  const file = openSync(path, "w");
  let now = Date.parse("2026-03-01T00:00:00Z");
  for (let number = 0; number < EVENTS / eventsInRun; number++) {
    const common = { v: 1, run: `run${number}`, pid: 1000 + number, mode: number % 2 ? "gateway" : "full" };
    const lines = eventsOfRun(eventsInRun).map(({ event, ...fields }) => {
      now += 3;
      return `${JSON.stringify({ event, ts: new Date(now), ...common, ...fields })}\n`;
    });
    writeSync(file, lines.join(""));
  }
  closeSync(file);
}

const NAMES = catalogTools(108).map(({ definition }) => definition.name);

function eventsOfRun(total: number): ({ event: string } & Record<string, unknown>)[] {
  const events: ReturnType<typeof eventsOfRun> = [
    { event: "startup", server_name: "bench", catalog_size: 108, search_tool_name: "search", list_page_size: 50 },
    { event: "initialize", client: "bench", client_version: "1.0", protocol: "2025-11-25", capabilities: {} },
  ];
  for (const [at, got] of [50, 100, 108].entries()) {
    const tools = NAMES.slice(at * 50, got);
    events.push({
      ...{ event: "list_tools", tool_count: 108, bytes: 36_000, est_tokens: 9000, page: at + 1, tools },
      heaviest: tools.slice(0, 5).map((name) => ({ name, bytes: 500 + name.length })),
      ...{ delivered_count: got, delivered_bytes: got * 333, delivered_est_tokens: got * 83, complete: got === 108 },
    });
  }
  for (let id = 0; events.length < total - 1; id++) {
    const query = `find the order of customer ${id}`;
    const tool = id % 5 === 0 ? "search" : NAMES[id % NAMES.length];
    const args = tool === "search" ? { query } : { order_id: `ord_${id}`, limit: 20 };
    events.push({ event: "call_tool", id, tool, arguments: args, hidden: false });
    const results = NAMES.slice(id % 100, (id % 100) + 5).map((name, rank) => ({ name, score: 9.25 - rank }));
    if (tool === "search") events.push({ event: "search", query, results });
    events.push({ event: "tool_result", id, tool, outcome: id % 50 === 49 ? "tool_error" : "ok", ms: 0.4, bytes: 420 });
  }
  return [...events.slice(0, total - 1), { event: "shutdown", reason: "end of input" }];
}
