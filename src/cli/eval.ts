import { type Command, Option } from "commander";
import { CLIENT_NAMES } from "../probe/harness/client-under-test.ts";
import { type EvalFlags, SERVER_SETTINGS, share, tokenCount } from "./eval/flags.ts";
import { addLaunchOptions, jobsOption } from "./options/launch.ts";
import { modesOption } from "./options/modes.ts";
import { listed, namesOrFile, repeated, timeoutSeconds, wholeNumber } from "./options/parsers.ts";
import { addServingOptions } from "./options/serving.ts";

export function defineEval(command: Command): void {
  command
    .argument("[tasks]", "a JSON or YAML task file (default: the built-in, model-written suite)")
    .option("--task <globs>", "run only the tasks of these names", listed)
    .option("--print-tasks", "print the built-in suite as a task file")
    .optionsGroup("Clients:")
    .option(
      "--client <names>",
      `builtin (default), ${CLIENT_NAMES.join(", ")}, or a JSON or YAML file that describes one`,
      namesOrFile,
    )
    .option("--command <line>", "run your own agent, as probe does; repeat it for more", repeated);
  addLaunchOptions(command, "the model that the provider is to run, for each client or for one")
    .option(
      "--client-tool <globs>",
      "let the model have these of a client's own tools, if its launch has not switched them off",
      listed,
    )
    .optionsGroup("The provider:")
    .option(
      "--model-url <[client=]url>",
      "its address, such as http://localhost:11434/v1; it must serve the API that the client speaks",
      repeated,
    )
    .option("--key-env <[client=]name>", "the variable that holds its key (default: no key is sent)", repeated)
    .optionsGroup("Runs:")
    .addOption(modesOption("in which to run each task (default: full) [MCP_MODE]"))
    .option("--runs <n>", "of each task, in each client and mode (default: 1)", wholeNumber("--runs", 1, 1000))
    .addOption(jobsOption("runs"))
    .option(
      "--max-steps <n>",
      "end a run after this many requests to the model",
      wholeNumber("--max-steps", 1, 1000),
      30,
    )
    .option("--timeout <seconds>", "the deadline of each run", timeoutSeconds, 600)
    .optionsGroup("Spending:")
    .option("--dry-run", "estimate requests and tokens, and send nothing")
    .option("--max-tokens <n>", "start no run once this many are spent", tokenCount, 2_000_000)
    .option("--record <dir>", "save each finished run here, and skip those that it holds")
    .addOption(
      new Option("--replay <dir>", "repeat the recorded runs with no provider").conflicts(["record", "dryRun"]),
    )
    .optionsGroup("The server:");
  addServingOptions(command, SERVER_SETTINGS)
    .option("--call-real-servers", "with --upstream: let the model call those servers for real")
    .optionsGroup("Output:")
    .option("--json", "print the results as JSON")
    .option("--html <file>", "also write a page with the funnel and every transcript")
    .option("--junit <file>", "also write the runs as JUnit XML")
    .option("--min-pass <rate>", "exit 1 unless each client and mode passes this share, as 0.8 or 80%", share)
    .addOption(new Option("--be-agent <file>").hideHelp())
    .addOption(new Option("--be-pipe <file>").hideHelp())
    .action(async (tasks: string | undefined, flags: EvalFlags & { beAgent?: string; bePipe?: string }) => {
      if (flags.beAgent) return (await import("../eval/run/builtin-agent.ts")).runBuiltinAgent(flags.beAgent);
      if (flags.bePipe) return (await import("../eval/run/server-outside.ts")).runPipe(flags.bePipe);
      return (await import("./eval/run.ts")).runEval(tasks, flags);
    });
}
