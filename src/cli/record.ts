import type { Command } from "commander";
import { hideSecrets } from "../secrets/command.ts";
import type { JsonObject } from "../system/json.ts";
import { plain, print, printJson, warn } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { plural, series } from "../system/words.ts";
import { readRecording, whileLocked, writeRecording } from "../upstream/recording-file.ts";
import { takeSnapshot } from "../upstream/snapshot.ts";
import { repeated } from "./options/parsers.ts";
import { serverEntry } from "./server-entry.ts";

interface Flags {
  out: string;
  url?: string;
  header?: string[];
  env?: string[];
  timeout: string;
  contents: boolean;
  force?: boolean;
  json?: boolean;
}

export function defineRecord(command: Command): void {
  command
    .usage("--out FILE [options] (-- COMMAND [ARG...] | --url URL)")
    .argument("[command...]", "the server's command line, after --")
    .requiredOption("--out <file>", "the mock config to write: YAML if it ends in .yaml, else JSON")
    .option("--url <url>", "reach the server over HTTP")
    .option("--header <name: value>", "a header for --url; repeat it for more", repeated)
    .option(
      "--env <name[=value]>",
      "a variable for the command, by default with our value; repeat it for more",
      repeated,
    )
    .option("--timeout <seconds>", "how long to wait for each answer", "60")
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
  const timeoutMs = Number(flags.timeout) * 1000;
  if (!(timeoutMs > 0)) throw new UserError(`--timeout is ${JSON.stringify(flags.timeout)}. Use a number of seconds.`);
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
