import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { secretsInConfig } from "../secrets/in-config.ts";
import { newRedactor } from "../secrets/redactor.ts";
import { paint, plain, print, type Style, warn } from "../system/terminal/print.ts";
import { shellWord } from "../system/terminal/shell-word.ts";
import { UserError } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import { type Change, changedServers, changesAnything } from "./change.ts";
import { readReceipt } from "./receipts.ts";
import { finishAbandonedTrials } from "./temporary.ts";

/** What `--json` says of a change. */
export function changeJson(change: Change, dryRun: boolean): object {
  const { client, path } = change.next.target;
  return {
    client: client.name,
    config: path,
    changed: changesAnything(change),
    dry_run: dryRun,
    ...changedServers(change),
    backup: change.backup ?? null,
    notes: changeNotes(change, dryRun),
    ...(dryRun && { diff: unifiedDiff(change) }),
  };
}

/** Says what was done to which file. The options are the labels for added, removed and changed servers. */
export function printChange(
  change: Change,
  { addedAs = "Added", removedAs = "Removed", updatedAs = "Replaced" } = {},
): void {
  const { client, path } = change.next.target;
  const { added, updated, removed } = changedServers(change);
  print(`${client.title}: ${plain(path)}`);
  const lines: [string, string[]][] = [
    [addedAs, added],
    [updatedAs, updated],
    [removedAs, removed],
    ["Backup", change.backup ? [change.backup] : []],
  ];
  for (const [label, names] of lines) if (names.length > 0) print(`  ${label}: ${plain(series(names, "and"))}`);
  if (change.removesFile && change.file.bytes) print("  The file, which mcp-rig had made, is gone too.");
  printNotes(changeNotes(change));
}

export function printNotes(notes: readonly string[]): void {
  for (const note of notes) print(`${paint("yellow", "Note:")} ${plain(note)}`);
}

export function printDryRun(change: Change): void {
  const styles: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };
  const lines = unifiedDiff(change).split(/\r?\n/);
  for (const line of lines.slice(0, -1)) {
    const text = line.split("\t").map(plain).join("\t");
    const style = styles[line.charAt(0)];
    print(style ? paint(style, text) : text);
  }
  printNotes(changeNotes(change, true));
  print(changesAnything(change) ? "Dry run: nothing was written." : "Dry run: there is nothing to change.");
}

/** Finishes the undo of runs that were killed, and says so on stderr. */
export async function mendAbandonedTrials(): Promise<{ finished: number; failed: number }> {
  const results = await finishAbandonedTrials();
  for (const result of results) {
    if (result instanceof UserError) warn(`An earlier try was killed, and its undo failed:\n${result.message}`);
    else
      warn(
        [`An earlier try was killed. Its undo in ${result.next.target.path} is now finished.`, ...result.notes].join(
          "\n",
        ),
      );
  }
  const failed = results.filter((result) => result instanceof UserError).length;
  return { finished: results.length - failed, failed };
}

/** An mcp-rig command that can be pasted into this system's shell. */
export function commandLine(...args: string[]): string {
  return plain(["mcp-rig", ...args.map(shellWord)].join(" "));
}

function changeNotes({ next: { target }, notes }: Change, dryRun = false): string[] {
  const trial =
    dryRun &&
    readReceipt("temporary", target.path) &&
    "A try has edited this file. That is undone first, which the diff does not show.";
  return [target.note, trial, ...notes].filter((note) => typeof note === "string");
}

/** A unified diff. People paste these into bug reports, so secrets are hidden. */
function unifiedDiff({ file, next }: Change): string {
  if (next.text === file.config.text) return "";
  const { path } = next.target;
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  const secrets = newRedactor();
  for (const config of [file.config, next]) secretsInConfig(config.root).forEach(secrets.keep);
  return secrets.hide(createTwoFilesPatch(path, path, file.config.text, next.text, undefined, undefined, options));
}
