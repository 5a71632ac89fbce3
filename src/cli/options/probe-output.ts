import type { Command } from "commander";

export function addProbeOutputOptions(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .option("--json", "print the results as JSON")
    .option("--html <file>", "write a page with the evidence behind each result")
    .option("--baseline <file>", "exit 1 if a result differs from this saved --json output");
}
