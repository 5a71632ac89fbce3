import type { Command } from "commander";
import { hideSecrets } from "../secrets/command.ts";
import type { JsonObject } from "../system/json.ts";
import { plain, print, printJson, warn } from "../system/terminal/print.ts";
import { toMs } from "../system/time.ts";
import { UserError } from "../system/user-error.ts";
import { plural, series } from "../system/words.ts";
import { readRecording, whileLocked, writeRecording } from "../upstream/recording-file.ts";
import { takeSnapshot } from "../upstream/snapshot.ts";
import { addEntryOptions, type EntryFlags } from "./options/own-servers.ts";
import { timeoutSeconds } from "./options/parsers.ts";
import { serverEntry } from "./server-entry.ts";

interface Flags extends EntryFlags {
  out: string;
  timeout?: number;
  contents: boolean;
  force?: boolean;
  json?: boolean;
}

export function defineRecord(command: Command): void {
  addEntryOptions(command)
    .usage("--out FILE [options] (-- COMMAND [ARG...] | --url URL)")
    .requiredOption("--out <file>", "the mock config to write: YAML if it ends in .yaml, else JSON")
    .option("--timeout <seconds>", "how long the server may take to answer (default: 60)", timeoutSeconds)
    .option("--no-contents", "list resources and prompts without reading them")
    .option("--force", "replace the file, even if it is read-only, has recorded calls or is no recording")
    .option("--json", "print what was saved as JSON")
    .addHelpText(
      "after",
      "\nIt calls no tool. To record calls too, serve with --upstream ONE --passthrough --record FILE.",
    )
    .action(record);
}

async function record(commandLine: string[], flags: Flags): Promise<void> {
  const { out, contents } = flags;
  const timeoutMs = toMs(flags.timeout ?? 60);
  if (out === "") throw new UserError("--out needs the name of a file.");
  const entry = serverEntry(commandLine, flags);
  const read = async (): Promise<JsonObject> =>
    flags.force ? { configVersion: 1 } : readRecording(out, "Use another file, or --force.");
  await read(); // A wrong file is refused before anything starts.

  const warnings: string[] = [];
  const note = (loss: string): void => void warnings.push(hideSecrets(loss));
  const { addTo, ...saved } = await takeSnapshot(entry, { timeoutMs, contents, note });
  await whileLocked(out, async () => {
    const recording = await read();
    addTo(recording);
    await writeRecording(out, recording, flags.force);
  });

  if (flags.json) return printJson({ file: out, ...saved, warnings });
  for (const warning of warnings) warn(warning);
  const counts = [
    plural(saved.tools, "tool"),
    plural(saved.resources, "resource"),
    ...(saved.resource_templates > 0 ? [plural(saved.resource_templates, "resource template")] : []),
    plural(saved.prompts, "prompt"),
  ];
  if (out !== "/dev/stdout")
    print(plain(`Saved ${series(counts, "and")} of ${saved.server ?? "the server"} to ${out}.`));
}
