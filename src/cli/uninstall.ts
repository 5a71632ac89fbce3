import type { Command } from "commander";
import { configTarget } from "../clients/known.ts";
import { type Change, changedServers, changesAnything } from "../install/change.ts";
import { changeJson, mendAbandonedTrials, printChange, printDryRun } from "../install/describe.ts";
import { modesNamed } from "../install/entries.ts";
import { planUninstall, uninstall } from "../install/install.ts";
import { AGENT_ENTRY, entryName, isOurName } from "../install/ours.ts";
import { readReceipt } from "../install/receipts.ts";
import { giveServersBack, planGivingBack, type Returned } from "../install/take-over/take-over.ts";
import { print, printJson } from "../system/terminal/print.ts";
import { series } from "../system/words.ts";
import { addClientOptions, type ClientFlags } from "./options/client.ts";
import { modesOption } from "./options/modes.ts";

interface Flags extends ClientFlags {
  mode?: string[];
  agent?: boolean;
  takeOver?: boolean;
  force?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export function defineUninstall(command: Command): void {
  addClientOptions(command)
    .addOption(modesOption("to remove only those (default: all that mcp-rig installed)"))
    .option("--agent", "remove only the agent")
    .option("--take-over", "only give back the servers that were taken over")
    .option("--force", "edit the config even if it is read-only")
    .option("--dry-run", "show the diff, and write nothing")
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const target = configTarget(flags);
  const named = [...modesNamed(flags.mode ?? []).map(entryName), ...(flags.agent ? [AGENT_ENTRY] : [])];
  const names = named.length > 0 || flags.takeOver ? named : undefined;
  const givesBack = flags.takeOver || !names;
  const planAll = (): Change => {
    const plan = planUninstall(target, names, flags.force);
    return givesBack ? withSettingsNote(planGivingBack(target, flags.force, plan), "would go") : plan;
  };
  if (flags.dryRun) {
    const plan = planAll();
    return flags.json ? printJson(changeJson(plan, true)) : printDryRun(plan);
  }

  const mended = await mendAbandonedTrials();
  if (mended.failed) process.exitCode = 2;
  if (mended.failed && readReceipt("temporary", target.path)) return;
  planAll(); // What cannot be undone whole is refused before any of it is written.
  const removed = await uninstall(target, names, flags.force);
  const done = givesBack
    ? after(removed, withSettingsNote(await giveServersBack(target, flags.force), "are gone"))
    : removed;
  const change = { ...done, notes: [...done.notes, ...lookalikeNotes(done, names)] };
  if (flags.json) return printJson(changeJson(change, false));
  printChange(change, { addedAs: "Brought back", updatedAs: "Brought back" });
  if (changesAnything(change)) print(`\n${target.client.reload}`);
  else print(mended.finished ? "\nNothing more to remove. Quit the client and reopen it." : "\nNothing to remove.");
}

/** Two edits of a file as one. */
function after(first: Change, second: Change): Change {
  const notes = [...first.notes, ...second.notes];
  return changesAnything(second)
    ? { ...second, file: first.file, notes, backup: first.backup ?? second.backup }
    : { ...first, notes };
}

function withSettingsNote({ config, settings, earlier, carriedBack }: Returned, fate: string): Change {
  const inProjects = earlier.fronts.flatMap(({ front: { takenOver, mcpServers } }) =>
    takenOver.project === undefined
      ? []
      : `In ${takenOver.project}, ${takenOver.name} gives way to ${series(Object.keys(mcpServers), "and")}.`,
  );
  const notes = settings.map(({ next }) => `The rules that the take-over added to ${next.target.path} ${fate} too.`);
  return { ...config, notes: [...config.notes, ...inProjects, ...notes, ...carriedBack.notes] };
}

/** Says why an entry with one of our names is still there. */
function lookalikeNotes(change: Change, names: readonly string[] | undefined): string[] {
  const { added, updated } = changedServers(change);
  return [...change.next.servers.keys()]
    .filter((name) => isOurName(name) && (names?.includes(name) ?? true) && ![...added, ...updated].includes(name))
    .map((name) => `${name} is a server that mcp-rig did not write, so it stays.`);
}
