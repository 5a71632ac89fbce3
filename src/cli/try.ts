import type { Command } from "commander";
import type { ConfigText } from "../client-config/config-text.ts";
import { projectServers } from "../client-config/project-servers.ts";
import { THIS_HOST } from "../clients/folders.ts";
import { configTarget } from "../clients/known.ts";
import { configsBeside } from "../doctor/config-files.ts";
import { obstaclesTo } from "../doctor/obstacles.ts";
import { followLogs } from "../events/reader.ts";
import { commandLine, mendAbandonedTrials, printChange, printNotes } from "../install/describe.ts";
import {
  defaultLogFile,
  type ModeCandidate,
  type ModeFlags,
  modeCandidates,
  severalModesNote,
} from "../install/entries.ts";
import { planInstall } from "../install/install.ts";
import { preflight } from "../install/preflight.ts";
import { promptsFor } from "../install/prompts.ts";
import { type ClientTrial, installWithRestart } from "../install/restart-desktop.ts";
import { wiringFor } from "../install/wiring.ts";
import { withinReach } from "../install/within-reach.ts";
import { startAnalysis } from "../report/analysis.ts";
import { liveView } from "../report/live.ts";
import { reportText } from "../report/terminal.ts";
import type { Report } from "../report/types.ts";
import { realPath } from "../system/fs/real-path.ts";
import { onInterrupt } from "../system/process/exit.ts";
import { paint, plain, print, warn } from "../system/terminal/print.ts";
import { messageOf, UserError } from "../system/user-error.ts";
import { addClientOptions, type ClientFlags } from "./options/client.ts";
import { modesOption } from "./options/modes.ts";
import { ALL_BUT_MODE, addServingOptions } from "./options/serving.ts";

interface Flags extends ClientFlags, ModeFlags {
  only?: boolean;
  force?: boolean;
}

export function defineTry(command: Command): void {
  addClientOptions(command)
    .addOption(modesOption("best one at a time (default: full) [MCP_MODE]"))
    .option("--only", "set your other servers aside for the run")
    .option("--force", "edit a read-only config; replace another's entry of the same name, for the run")
    .optionsGroup("Serving options:");
  addServingOptions(command, ALL_BUT_MODE)
    .addHelpText(
      "after",
      "\nOn macOS it restarts Claude Desktop for the edit and for the undo, unless NO_RESTART=1. Ctrl-C undoes the edit and prints the report.",
    )
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const target = configTarget(flags);
  const runLog = defaultLogFile(`try-${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}`);
  const candidates = modeCandidates(flags, () => runLog);
  const wiring = { ...(await wiringFor(candidates, target)), force: flags.force, only: flags.only };
  if (
    flags.only &&
    candidates.some(({ chosen }) => chosen.upstream && realPath(chosen.upstream) === realPath(target.path))
  ) {
    throw new UserError(
      "--only would take the servers out of the very file that --upstream reads. Give --upstream a copy of it.",
    );
  }
  await mendAbandonedTrials();
  const planned = planInstall(target, wiring);
  const notes = await preflight(candidates, planned);
  if (!notes) return;
  notes.push(...(await obstaclesTo(Object.keys(wiring.entries), planned.next)));
  const reachable = await withinReach(wiring.entries, target.client, THIS_HOST);

  const stop = new AbortController();
  const log = candidates[0]?.logFile ?? runLog;
  // Watching starts before the edit, since a client that watches its config starts the server at once.
  const watching = watch(log, stop.signal);
  const trial = await installWithRestart(target, { ...wiring, entries: reachable.entries }, THIS_HOST);
  const finished = watching.then(
    (report) => conclude(trial, log, report, flags),
    (error: unknown) => trial.undo().then(() => Promise.reject(error)),
  );
  onInterrupt(() => {
    stop.abort();
    return finished.catch(() => 2);
  });

  const { next } = trial.change;
  printChange(trial.change, { removedAs: "Set aside" });
  printNotes([...notes, ...reachable.notes, ...severalModesNote(next), ...(flags.only ? stillLoadedNotes(next) : [])]);
  print(`\n${trial.reload()} Then paste a prompt into a new chat.`);
  printPrompts(candidates);
  print(`\nWatching ${plain(log)}\nPress Ctrl-C to undo the edit and see the report.\n`);
  process.exitCode = await finished;
}

async function watch(log: string, signal: AbortSignal): Promise<Report> {
  const live = liveView();
  const analysis = startAnalysis();
  const files = await followLogs(
    [log],
    (event) => {
      live.add(event);
      analysis.add(event);
    },
    { signal, from: "end", gaps: true },
  ).finally(() => live.close());
  return analysis.report(files);
}

/** Undoes the edit, prints the report even if that failed, and gives the exit code. */
async function conclude(trial: ClientTrial, log: string, report: Report, flags: ClientFlags): Promise<number> {
  const { client, path } = trial.change.next.target;
  const undone = await trial.undo().catch((error: unknown) => new UserError(messageOf(error)));
  print();
  if (report.totals.events === 0) {
    const named = flags.clientConfig === undefined ? [] : ["--client-config", path];
    print(
      `${client.title} never started the server. If it was restarted and the chat was new, ask: ${commandLine("doctor", "--client", client.name, ...named)}\n`,
    );
  } else {
    print(reportText(report));
    print(`As a page: ${commandLine("report", log, "--html", "report.html")}\n`);
  }
  if (undone instanceof UserError) {
    warn(undone.message);
    return 2;
  }
  printNotes(undone?.notes ?? []);
  print(`The edit of ${plain(path)} is undone. ${trial.reload()}`);
  return 0;
}

function printPrompts(candidates: readonly ModeCandidate[]): void {
  for (const { purpose, text } of promptsFor(candidates)) print(`\n${paint("bold", `${purpose}:`)}\n\n${text}`);
}

/** Notes on servers that the client still loads despite `--only`, because another of its configs adds them. */
function stillLoadedNotes(config: ConfigText): string[] {
  const files = configsBeside(config.target).map(({ path }) => `those in ${path}`);
  const names = [...projectServers(config, process.cwd()).servers.keys(), ...files];
  return names.length > 0
    ? [`In this folder the client also loads servers that were not set aside: ${names.join(", ")}.`]
    : [];
}
