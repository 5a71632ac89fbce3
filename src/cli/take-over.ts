import { THIS_HOST } from "../clients/folders.ts";
import type { ConfigTarget } from "../clients/known.ts";
import { obstaclesTo } from "../doctor/obstacles.ts";
import { changesAnything } from "../install/change.ts";
import { changeJson, commandLine, mendAbandonedTrials, printDryRun, printNotes } from "../install/describe.ts";
import { type ModeFlags, modesNamed } from "../install/entries.ts";
import { preflight } from "../install/preflight.ts";
import { protectedNotes } from "../install/protected-notes.ts";
import { type Costs, checkFront } from "../install/take-over/check-front.ts";
import { printTakeOver, takeOverJson, takeOverNotes } from "../install/take-over/describe-take-over.ts";
import type { PlannedFront } from "../install/take-over/plan-front.ts";
import type { TakeOverPlan } from "../install/take-over/plan-take-over.ts";
import { checkName } from "../install/take-over/scopes.ts";
import { prepareTakeOver, takeOver } from "../install/take-over/take-over.ts";
import { flagOf, type SettingName } from "../rig/setting-table.ts";
import { readSettings } from "../rig/settings.ts";
import { print, printJson, showProgress, warn } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import type { ClientFlags } from "./options/client.ts";

export interface TakeOverFlags extends ClientFlags, ModeFlags {
  servers?: string[];
  name?: string;
  allowReads?: boolean;
  force?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const OTHER_SOURCES: readonly SettingName[] = ["config", "upstream", "tools", "passthrough", "profile"];

export async function runTakeOver(target: ConfigTarget, flags: TakeOverFlags): Promise<void> {
  const { name, servers, allowReads, force, dryRun = false, json = false } = flags;
  if (name !== undefined) checkName(name);
  const request = { target, name, servers, allowReads, force, options: optionsIn(flags) };
  if (!dryRun) await mendAbandonedTrials();
  showProgress("Starting the servers…");
  const plan = await prepareTakeOver(request).finally(() => showProgress());

  const first = plan();
  const costs = new Map<string, Costs>();
  const checked = first.fronts.map((planned) => ({
    ...planned.candidate,
    checkFiles: async () => [],
    async check() {
      const health = await checkFront(planned, target.client);
      if (health.costs) costs.set(planned.file, health.costs);
      return health;
    },
  }));
  const notes = await preflight(checked, first.config, { quiet: json, dryRun });
  if (!notes) return;

  const done = dryRun ? first : await takeOver(target, plan);
  const notesOf = (planned: PlannedFront): string[] => takeOverNotes(planned, target.client, costs.get(planned.file));
  const entries = done.fronts.map(({ candidate }) => candidate.entry);
  notes.push(...(await protectedNotes(entries, target.client, THIS_HOST)));
  notes.push(
    ...(await obstaclesTo(
      done.fronts.map(({ candidate }) => candidate.name),
      done.config.next,
    )),
  );
  const config = {
    ...done.config,
    notes: [...new Set([...notes, ...done.fronts.flatMap(notesOf), ...done.config.notes, ...done.carriedBack.notes])],
  };
  const logs = [...new Set(done.fronts.map(({ candidate }) => candidate.logFile))];
  if (done.fronts.length === 0) process.exitCode = 1;
  if (json) return printJson({ ...changeJson(config, dryRun), ...takeOverJson(done, costs), logs });
  printTakeOver(done, costs);
  if (dryRun) return printDryRun(config);
  printNotes([target.note ?? [], config.notes].flat());
  printEnding(done, flags, logs);
}

/** The serving options among the flags, as text. Variables are left to the entry, which reads them as for any install. */
function optionsIn(flags: TakeOverFlags): Record<string, string> {
  const [mode, another] = modesNamed(flags.mode ?? []);
  if (another) throw new UserError("--take-over writes one entry, so it goes with one --mode.");
  const chosen = readSettings({ ...flags, mode }, {});
  const other = OTHER_SOURCES.find((setting) => chosen[setting] !== undefined);
  if (other) throw new UserError(`${flagOf(other)} cannot go with --take-over, which serves the client's own servers.`);
  return Object.fromEntries(Object.entries(chosen).map(([setting, value]) => [setting, String(value)]));
}

function printEnding({ config, fronts }: TakeOverPlan, flags: ClientFlags, logs: readonly string[]): void {
  const { client, path } = config.next.target;
  if (fronts.length === 0) {
    warn("No server can move behind the front.");
    return;
  }
  const named = flags.clientConfig === undefined ? [] : ["--client-config", path];
  print(changesAnything(config) ? `\n${client.reload}` : "\nAlready taken over: nothing changed.");
  print("Run this again after you add a server or change a rule.");
  print(`To see what it does: ${commandLine("report", ...logs)}`);
  print(`To undo it: ${commandLine("uninstall", "--client", client.name, ...named)}`);
}
