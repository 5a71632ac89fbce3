import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ServerAddress } from "../../clients/launch/task.ts";
import type { LogEvent } from "../../events/log-event.ts";
import { readEvents } from "../../events/reader.ts";
import type { EventName } from "../../events/schema.ts";
import { parseConfig } from "../../mock/load.ts";
import type { Chosen } from "../../rig/setting-table.ts";
import { servingArguments } from "../../rig/settings.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { replaceFile } from "../../system/fs/replace-file.ts";
import type { JsonObject } from "../../system/json.ts";
import { startChild } from "../../system/process/child-process.ts";
import { selfCommand } from "../../system/self.ts";
import { poll } from "../../system/time.ts";

export type Transport = "stdio" | "http";

/** An ordinary mcp-rig server: a mock config, or the built-in catalog without one. */
export interface ServerPlan {
  config?: JsonObject;
  settings?: Chosen;
  /** Shell lines to start it through, with `"$@"` for the server and `$FOLDER` for files. */
  wrapper?: string;
}

/** The event log of the server that a scenario runs against. */
export interface ServerLog {
  /** Its events so far. */
  events(): Promise<LogEvent[]>;
  /** Waits until the events pass a test, and says whether they did in time. */
  until(test: (events: LogEvent[]) => boolean, ms: number): Promise<boolean>;
  /** Where its config, its log and its wrapper's files lie. */
  readonly folder: string;
}

export interface TestServer extends ServerLog {
  readonly address: ServerAddress;
  /** Gives new connections another config. Over stdio the open ones keep theirs; over HTTP they end. */
  serveFromNowOn(config: JsonObject): Promise<void>;
  close(): Promise<void>;
}

export function eventsNamed<Name extends EventName>(events: readonly LogEvent[], name: Name): LogEvent<Name>[] {
  return events.filter((event): event is Extract<LogEvent, LogEvent<Name>> => event.event === name);
}

export function logPath(folder: string): string {
  return join(folder, "events.jsonl");
}

export function openServerLog(folder: string): ServerLog {
  const log = logPath(folder);
  async function events(): Promise<LogEvent[]> {
    const all = existsSync(log) ? await readEvents(log) : [];
    // A call that the log lost would be blamed on the client.
    const [gap] = eventsNamed(all, "gap");
    if (gap) throw new Error(`The test server's log lacks events, so the client cannot be judged: ${gap.reason}.`);
    return all;
  }
  const until = (test: (events: LogEvent[]) => boolean, ms: number): Promise<boolean> =>
    poll(async () => test(await events()), { everyMs: 40, forMs: ms });
  return { events, until, folder };
}

/** Writes a server's files, and gives the command line that starts it. */
export function serverCommand(
  { config, settings, wrapper }: ServerPlan,
  folder: string,
): { command: string; args: string[] } {
  mkdirSync(folder, { recursive: true });
  // Checked here, because a server that fails to start would look like a client that lost its tools.
  if (config) parseConfig(config);
  const file = config && join(folder, "config.json");
  if (file) replaceFile(file, Buffer.from(stringifyJson(config)), {});
  const self = selfCommand();
  const args = [
    ...self.args,
    ...servingArguments({ ...settings, config: file ?? settings?.config, logFile: logPath(folder) }),
  ];
  if (!wrapper) return { command: self.command, args };
  // In a file, because some clients expand `$` in the arguments of a server's entry.
  const script = join(folder, "wrapper.sh");
  writeFileSync(script, `FOLDER=\${0%/*}\n${wrapper}\n`);
  return { command: "/bin/sh", args: [script, self.command, ...args] };
}

/** Makes a server ready. Over stdio the client starts it; over HTTP we do. */
export async function startTestServer(
  plan: ServerPlan,
  transport: Transport,
  folder: string,
  deadlineMs: number,
): Promise<TestServer> {
  const serverLog = openServerLog(folder);
  if (transport === "stdio") {
    const serveFromNowOn = async (config: JsonObject): Promise<void> => void serverCommand({ ...plan, config }, folder);
    return { ...serverLog, address: serverCommand(plan, folder), serveFromNowOn, close: async () => {} };
  }
  let server = await serveHttp(plan, 0, serverLog, deadlineMs);
  const { url } = server;
  return {
    ...serverLog,
    address: { url },
    async serveFromNowOn(config) {
      await server.close();
      server = await serveHttp({ ...plan, config }, Number(new URL(url).port), serverLog, deadlineMs);
    },
    close: () => server.close(),
  };
}

async function serveHttp(
  plan: ServerPlan,
  port: number,
  { folder, events, until }: ServerLog,
  deadlineMs: number,
): Promise<{ url: string; close(): Promise<void> }> {
  const earlier = eventsNamed(await events(), "startup").length;
  const server = await startChild({
    ...serverCommand({ ...plan, settings: { ...plan.settings, http: port } }, folder),
    env: {},
  });
  server.stdout.resume();
  let hasExited = false;
  void server.exited.then(() => {
    hasExited = true;
  });
  await until((all) => hasExited || eventsNamed(all, "startup").length > earlier, deadlineMs);
  const url = eventsNamed(await events(), "startup")[earlier]?.url;
  const close = async (): Promise<void> => void (await server.stop());
  if (url) return { url, close };
  await close();
  throw new Error(`The probe's own server did not start: ${server.stderrTail()}`);
}
