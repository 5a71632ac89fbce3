import { type Command, Option } from "commander";

const FAIL_ON = ["change", "worse", "fail"] as const;
export type FailOn = (typeof FAIL_ON)[number];

export function addProbeOutputOptions(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .option("--json", "print the results as JSON")
    .option("--evidence", "with --json: add the runs behind each result")
    .option("--html <file>", "write a page with the evidence behind each result")
    .option("--baseline <file>", "exit 1 if a result differs from this saved --json output")
    .addOption(
      new Option(
        "--fail-on <what>",
        "exit 1 on any change from the baseline (the default), on one for the worse, or on any fail",
      ).choices(FAIL_ON),
    );
}
