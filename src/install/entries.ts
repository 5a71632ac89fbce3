import { join } from "node:path";
import type { ConfigText } from "../client-config/config-text.ts";
import type { ClientConfig } from "../clients/types.ts";
import type { StdioEntry } from "../connect/entry.ts";
import { MODE_NAMES, type ModeName } from "../modes/modes.ts";
import { checkMode } from "../rig/check.ts";
import { limitToInstall } from "../rig/log-file.ts";
import { type Chosen, SERVING_SETTINGS } from "../rig/setting-table.ts";
import { type Flags, readSettings, resolveSettings, servingArguments, variablesNeeded } from "../rig/settings.ts";
import { checkSourceFiles } from "../rig/source.ts";
import { selfCommand, stateFolder } from "../system/self.ts";
import { UserError } from "../system/user-error.ts";
import { count, plural, series } from "../system/words.ts";
import { entryName } from "./ours.ts";

/** A server to put into a client's config. */
export interface Candidate {
  name: string;
  entry: StdioEntry;
  logFile: string;
  /** The file of real servers that it fronts. */
  upstream?: string;
  /** The variables that it reads itself, and that no flag carries. */
  variables?: readonly string[];
  /** Whether its calls go to real servers or to the agent. */
  hasRealTraffic: boolean;
  /** Throws if a file that the server reads is unusable, and returns warnings for lesser issues. It starts nothing. */
  checkFiles(): Promise<string[]>;
  /** Starts it as a client would. */
  check(client: ClientConfig): Promise<Health>;
}

export type Health = { ok: true; summary: string; notes: string[] } | { ok: false; error: string };

export interface ModeCandidate extends Candidate {
  chosen: Chosen & { mode: ModeName };
}

/** `--mode` is a list. */
export type ModeFlags = Omit<Flags, "mode"> & { mode?: readonly string[] };

export function severalModesNote({ servers }: ConfigText): string[] {
  const wired = MODE_NAMES.map(entryName).filter((name) => servers.has(name));
  if (wired.length < 2) return [];
  return [
    `Together, ${series(wired, "and")} muddy the result: the model sees the tools of them all, so no log shows what one mode alone would do. Switch on one at a time.`,
  ];
}

export function defaultLogFile(name: string): string {
  return join(stateFolder(), "logs", `${name}.jsonl`);
}

/** The modes that `--mode` flags name. */
export function modesNamed(typed: readonly string[]): ModeName[] {
  const modes = typed.map((mode) => resolveSettings({ mode }, {}).mode);
  return [...new Set(modes)];
}

/** One server for each mode, with the serving options that were given as flags or variables. */
export function modeCandidates(flags: ModeFlags, logFileFor: (mode: ModeName) => string): ModeCandidate[] {
  // An entry is always a stdio server, whatever HTTP settings this shell has.
  const env = Object.fromEntries(
    Object.values(SERVING_SETTINGS).map(({ variable }) => [variable, process.env[variable]]),
  );
  const modes = flags.mode ? modesNamed(flags.mode) : [undefined];
  return modes.map((named) => {
    const { mode, record } = resolveSettings({ ...flags, mode: named }, env);
    if (record && modes.length > 1) throw new UserError("--record writes one file, so it goes with one --mode.");
    const given = readSettings({ ...flags, mode: named }, env);
    const logFile = given.logFile ?? logFileFor(mode);
    const chosen = { ...given, mode, logFile, logMaxMb: given.logMaxMb ?? limitToInstall(logFile) };
    return {
      name: entryName(mode),
      entry: rigEntry(["serve", ...servingArguments(chosen)], chosen.upstream ? { PATH: process.env.PATH } : {}),
      logFile: chosen.logFile,
      upstream: chosen.upstream,
      variables: variablesNeeded(chosen),
      hasRealTraffic: chosen.upstream !== undefined,
      chosen,
      checkFiles: () => checkSourceFiles(resolveSettings(chosen, {})).then(() => []),
      check: (client) => checkServing(chosen, client),
    };
  });
}

/** An entry that starts this very program. Variables without a value are left out. */
export function rigEntry(args: readonly string[], env: NodeJS.ProcessEnv): StdioEntry {
  const self = selfCommand();
  const set = Object.entries(env).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return { command: self.command, args: [...self.args, ...args], env: Object.fromEntries(set) };
}

async function checkServing(chosen: ModeCandidate["chosen"], client: ClientConfig): Promise<Health> {
  const { ok, clients, tools = 0, pages = 1, est_tokens = 0 } = await checkMode(chosen, chosen.mode);
  if (!ok) return { ok, error: clients.find(({ error }) => error)?.error ?? "It gave no reason." };
  const paging = `${client.title} reads only the first page of tools, and ${chosen.mode} mode has ${pages}. Add --page-size all to give it every tool.`;
  const { count: most = Number.POSITIVE_INFINITY, advice } = client.mostTools ?? {};
  const crowding = `${client.title} takes ${count(most)} tools in a request, and ${chosen.mode} mode has ${count(tools)}. ${advice}`;
  return {
    ok,
    summary: `${plural(tools, "tool")} on ${plural(pages, "page")}, about ${count(est_tokens)} tokens`,
    notes: [
      ...(clients[0]?.warnings ?? []),
      ...(client.firstPageOnly && pages > 1 ? [paging] : []),
      ...(tools > most / 2 ? [crowding] : []),
    ],
  };
}
