import { availableParallelism } from "node:os";
import { type Command, Option } from "commander";
import { repeated, wholeNumber } from "./parsers.ts";

export interface LaunchFlags {
  client?: string[];
  command?: string[];
  bin?: string;
  model?: string[];
  arg?: string[];
  env?: string[];
}

const MODEL_HELP =
  "the model name to give each client, or one; it can change how tools are offered (default: the client's usual one)";

/** Adds the flags that change how a client is started. Pass what it parses to `clientsToRun`. */
export function addLaunchOptions(command: Command, modelHelp = MODEL_HELP): Command {
  return command
    .option("--bin <path>", "the executable of the one client named (default: found on PATH)")
    .option("--model <[client=]name>", modelHelp, repeated)
    .option("--arg <argument>", "add an argument to the client's command line; repeat it for more", repeated)
    .option("--env <name=value>", "add a variable to the client's environment; repeat it for more", repeated);
}

/** `--jobs`, for a command that runs clients side by side. */
export function jobsOption(what: string): Option {
  return new Option("--jobs <n>", `${what} at once, by default one a core and at most 4`)
    .argParser(wholeNumber("--jobs", 1, 64))
    .default(Math.min(4, availableParallelism()));
}
