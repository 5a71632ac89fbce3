import type { Command } from "commander";
import type { AgentFlags } from "../agent/settings.ts";
import { THIS_HOST } from "../clients/folders.ts";
import { configTarget } from "../clients/known.ts";
import { obstaclesTo } from "../doctor/obstacles.ts";
import { agentCandidate } from "../install/agent-entry.ts";
import { changesAnything } from "../install/change.ts";
import { changeJson, commandLine, mendAbandonedTrials, printChange, printDryRun } from "../install/describe.ts";
import { type Candidate, defaultLogFile, modeCandidates, severalModesNote } from "../install/entries.ts";
import { install, planInstall } from "../install/install.ts";
import { preflight } from "../install/preflight.ts";
import { protectedNotes } from "../install/protected-notes.ts";
import { wiringFor } from "../install/wiring.ts";
import { print, printJson } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { addAgentOptions } from "./options/agent.ts";
import { addClientOptions } from "./options/client.ts";
import { modesOption } from "./options/modes.ts";
import { listed } from "./options/parsers.ts";
import { ALL_BUT_MODE, addServingOptions } from "./options/serving.ts";
import type { TakeOverFlags } from "./take-over.ts";

interface Flags extends TakeOverFlags, AgentFlags {
  agent?: boolean;
  takeOver?: boolean;
}

export function defineInstall(command: Command): void {
  addClientOptions(command)
    .addOption(modesOption("each as an entry fake-mcp-MODE (default: full) [MCP_MODE]"))
    .option("--force", "edit a read-only config; replace another's entry of the same name, until uninstall")
    .option("--dry-run", "show the diff, and write nothing; only a take-over starts servers for it")
    .option("--json", "print the result as JSON")
    .optionsGroup("Taking over the client's servers:")
    .option("--take-over", "move them behind one entry, in dispatch mode unless --mode says otherwise")
    .option("--servers <names>", "only these (default: all that can move)", listed)
    .option("--name <name>", "the entry's name, of up to 17 letters, digits and hyphens (default: toolbox)")
    .option("--allow-reads", "let every read-only tool that no rule guards run unasked")
    .optionsGroup("Serving options, carried over into the entry:");
  addServingOptions(command, ALL_BUT_MODE)
    .optionsGroup("Agent options:")
    .option("--agent", "install mcp-rig agent in place of a mode");
  addAgentOptions(command).action(run);
}

async function run(flags: Flags): Promise<void> {
  const target = configTarget(flags);
  checkKind(flags);
  if (flags.takeOver) return (await import("./take-over.ts")).runTakeOver(target, flags);
  const candidates: Candidate[] = flags.agent ? [agentCandidate(flags)] : modeCandidates(flags, defaultLogFile);
  const wiring = { ...(await wiringFor(candidates, target)), force: flags.force };
  const warnings = await protectedNotes(Object.values(wiring.entries), target.client, THIS_HOST);
  const names = Object.keys(wiring.entries);
  if (flags.dryRun) {
    const planned = planInstall(target, wiring);
    const plan = { ...planned, notes: [...planned.notes, ...warnings, ...(await obstaclesTo(names, planned.next))] };
    await Promise.all(candidates.map(({ checkFiles }) => checkFiles()));
    return flags.json ? printJson(changeJson(plan, true)) : printDryRun(plan);
  }

  await mendAbandonedTrials();
  const notes = await preflight(candidates, planInstall(target, wiring), { quiet: flags.json });
  if (!notes) return;
  const done = await install(target, wiring);
  notes.push(...(await obstaclesTo(names, done.next)));
  const change = { ...done, notes: [...done.notes, ...notes, ...warnings, ...severalModesNote(done.next)] };
  const logs = [...new Set(candidates.map(({ logFile }) => logFile))];
  if (flags.json) return printJson({ ...changeJson(change, false), logs });
  printChange(change);
  print(changesAnything(change) ? `\n${target.client.reload}` : "\nAlready installed: nothing changed.");
  print(`To see what it does: ${commandLine("report", ...logs)}`);
}

function checkKind(flags: Flags): void {
  if (flags.agent && flags.takeOver)
    throw new UserError("--agent cannot go with --take-over. Install the two separately.");
  if (!flags.agent && (flags.trustedServers ?? flags.serverConfigs ?? flags.secrets ?? flags.claude)) {
    throw new UserError("--trusted-servers, --server-configs, --secrets and --claude need --agent.");
  }
  if (!flags.takeOver && (flags.servers ?? flags.name ?? flags.allowReads) !== undefined) {
    throw new UserError("--servers, --name and --allow-reads need --take-over.");
  }
}
