import type { Command } from "commander";
import type { AgentFlags } from "../agent/settings.ts";
import { configTarget } from "../clients/known.ts";
import { agentCandidate } from "../install/agent-entry.ts";
import { changesAnything } from "../install/change.ts";
import { changeJson, commandLine, mendAbandonedTrials, printChange, printDryRun } from "../install/describe.ts";
import {
  type Candidate,
  defaultLogFile,
  entriesByName,
  type ModeFlags,
  modeCandidates,
  severalModesNote,
} from "../install/entries.ts";
import { install, planInstall } from "../install/install.ts";
import { preflight } from "../install/preflight.ts";
import { print, printJson } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { addAgentOptions } from "./options/agent.ts";
import { addClientOptions, type ClientFlags, modesOption } from "./options/client.ts";
import { addServingOptions, STDIO_SETTINGS } from "./options/serving.ts";

interface Flags extends ClientFlags, ModeFlags, AgentFlags {
  agent?: boolean;
  force?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export function defineInstall(command: Command): void {
  addClientOptions(command)
    .addOption(modesOption("full (default), gateway, search, dynamic or dispatch; one entry for each [MCP_MODE]"))
    .option("--force", "edit a read-only config; replace another's entry of the same name, until uninstall")
    .option("--dry-run", "show the diff, and write nothing")
    .option("--json", "print the result as JSON")
    .optionsGroup("Serving options, carried over into the entry:");
  addServingOptions(
    command,
    STDIO_SETTINGS.filter((name) => name !== "mode"),
  )
    .optionsGroup("Agent options:")
    .option("--agent", "install mcp-rig agent in place of a mode");
  addAgentOptions(command).action(run);
}

async function run(flags: Flags): Promise<void> {
  const target = configTarget(flags);
  const candidates = candidatesFor(flags);
  const wiring = { entries: entriesByName(candidates), force: flags.force };
  if (flags.dryRun) {
    const plan = planInstall(target, wiring);
    await Promise.all(candidates.map(({ checkFiles }) => checkFiles()));
    return flags.json ? printJson(changeJson(plan, true)) : printDryRun(plan);
  }

  await mendAbandonedTrials();
  const notes = await preflight(candidates, planInstall(target, wiring), { quiet: flags.json });
  if (!notes) return;
  const done = await install(target, wiring);
  const change = { ...done, notes: [...done.notes, ...notes, ...severalModesNote(done.next)] };
  const logs = [...new Set(candidates.map(({ logFile }) => logFile))];
  if (flags.json) return printJson({ ...changeJson(change, false), logs });
  printChange(change);
  print(changesAnything(change) ? `\n${target.client.reload}` : "\nAlready installed: nothing changed.");
  print(`To see what it does: ${commandLine("report", ...logs)}`);
}

function candidatesFor(flags: Flags): Candidate[] {
  if (flags.agent) return [agentCandidate(flags)];
  if (flags.trustedServers ?? flags.serverConfigs ?? flags.secrets ?? flags.claude) {
    throw new UserError("--trusted-servers, --server-configs, --secrets and --claude need --agent.");
  }
  return modeCandidates(flags, defaultLogFile);
}
