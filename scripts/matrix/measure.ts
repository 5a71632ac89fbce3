/** Runs the probe for the cells of one column. */
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { ClientResults } from "../../src/probe/run-scenarios.ts";
import { describeExit, type Finished, type Launch, runChild } from "../../src/system/process/child-process.ts";
import { onInterrupt } from "../../src/system/process/exit.ts";
import { ROOT } from "../compile.ts";
import type { Column } from "./columns.ts";
import type { Installed, Workshop } from "./install.ts";

/** A row of the matrix, as `probe --list --json` gives it. */
export interface Row {
  name: string;
  question: string;
  needs: string | null;
}

export interface Bench extends Workshop {
  binary: string;
  jobs: number;
}

export async function listRows(binary: string): Promise<Row[]> {
  const { stdout } = await runChild(
    { command: binary, args: ["probe", "--list", "--json"], env: {} },
    { timeoutMs: 60_000 },
  );
  return (JSON.parse(stdout).scenarios as Row[]).filter(({ needs }) => needs !== "--config");
}

/** Rows that one command can run, few enough that an interruption loses little. */
export function batches(rows: readonly Row[]): Row[][] {
  return [...Map.groupBy(rows, ({ needs }) => needs).values()].flatMap((group) => [
    ...Map.groupBy(group, (_, at) => Math.floor(at / 12)).values(),
  ]);
}

export async function measure(
  column: Column,
  installed: Installed | undefined,
  batch: Row[],
  bench: Bench,
): Promise<ClientResults> {
  const { binary, home, offline, jobs } = bench;
  const client = column.source?.agent && installed ? join(installed.folder, column.client) : column.client;
  const [command = "", ...args] = [
    ...[...offline, binary, "probe", "--client", client, "--json", "--evidence", "--timeout", "300"],
    ...["--jobs", String(jobs), "--scenario", batch.map(({ name }) => name).join()],
    ...(batch[0]?.needs?.split(" ") ?? []),
    ...(column.flags ?? []),
  ];
  // The client's own folder comes first, and its installation has succeeded, so no copy in the system's is ever found.
  const env = { HOME: home, TMPDIR: tmpdir(), PATH: [...(installed?.path ?? []), "/usr/bin", "/bin"].join(delimiter) };
  const done = await runProbe({ command, args, cwd: home, env });
  if (!done.stdout.startsWith("{")) throw new Error(`The probe ${describeExit(done)}:\n${done.stderr.trim()}`);
  const places = {
    "<client>": installed?.folder,
    "<installed>": bench.folder,
    "<bin>": dirname(binary),
    "<repository>": ROOT,
  };
  return JSON.parse(done.stdout, (_, value) => (typeof value === "string" ? withoutPaths(value, places) : value))
    .clients[0];
}

/** On Ctrl-C the probe is given time to end its clients, and this never returns, so that no other run starts. */
async function runProbe(launch: Launch): Promise<Finished> {
  const stop = new AbortController();
  const running = runChild(launch, { timeoutMs: 3 * 3_600_000, signal: stop.signal });
  const forget = onInterrupt(async () => {
    stop.abort();
    await running;
  });
  const done = await running.finally(forget);
  return stop.signal.aborted ? new Promise(() => {}) : done;
}

/** Results are published, so they name no folder of the machine that made them. */
export function withoutPaths(text: string, places: Record<string, string | undefined>): string {
  const named = Object.entries(places).reduce(
    (rest, [name, path]) => (path ? rest.replaceAll(path, name) : rest),
    text,
  );
  return named.replace(new RegExp(`${RegExp.escape(tmpdir())}/mcp-rig-[\\w.-]+`, "g"), "<temporary>");
}
