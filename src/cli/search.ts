import type { Command } from "commander";
import { UserError } from "../system/user-error.ts";
import { addLaunchOptions } from "./options/launch.ts";
import { namesOrFile, timeoutSeconds } from "./options/parsers.ts";
import { addServingOptions } from "./options/serving.ts";
import type { SearchFlags } from "./search/flags.ts";

export function defineSearch(command: Command): void {
  addServingOptions(command, ["tools", "config", "upstream", "topK", "allow", "deny"]).option(
    "--mode <mode>",
    "gateway ranks and shows target___tool names; the others rank as full does (default: full) [MCP_MODE]",
  );
  addServingOptions(command, ["embeddingsUrl", "embeddingsModel", "embeddingsTimeout", "embeddingsWait"])
    .argument("[query...]", "a task in plain words, or a tool's name")
    .option("--json", "print the result as JSON")
    .optionsGroup("Scoring:")
    .option("--eval <file>", "score the search on JSON Lines of {query, relevant}")
    .option(
      "--self-check",
      "search for each tool by the words of its name and by its first sentence; exit 1 if one is not in the first five",
    )
    .option("--misses", "show what was found instead of the right tool, and which words that tool lacks")
    .option("--baseline <file>", "show what was won and lost since this saved --json output; exit 1 on a loss")
    .optionsGroup("A client's own search:")
    .option(
      "--client <names>",
      "claude-code, codex, copilot, qwen, or a JSON or YAML file that describes one (default: only our own search)",
      namesOrFile,
    );
  addLaunchOptions(command)
    .option("--server-name <key>", "the key of a config's server in the client, which searches that too")
    .option("--timeout <seconds>", "the deadline of each run (default: 120)", timeoutSeconds)
    .action(async (words: string[], flags: SearchFlags) => {
      checkUsage(words, flags);
      if (flags.eval !== undefined || flags.selfCheck) return (await import("./search/score.ts")).score(flags);
      return (await import("./search/one-query.ts")).searchOnce(words.join(" "), flags);
    });
}

function checkUsage(words: readonly string[], flags: SearchFlags): void {
  const tasks = [
    words.length > 0 && "a query",
    flags.eval !== undefined && "--eval",
    flags.selfCheck && "--self-check",
  ];
  const [task, other] = tasks.filter(Boolean);
  if (other) throw new UserError(`Give ${task} or ${other}, not both.`);
  const needs = (names: (keyof SearchFlags)[], needed: string): void => {
    const given = names.find((name) => flags[name] !== undefined)?.replace(/[A-Z]/, (char) => `-${char.toLowerCase()}`);
    if (given) throw new UserError(`--${given} needs ${needed}.`);
  };
  if (flags.eval === undefined && !flags.selfCheck) needs(["misses", "baseline"], "--eval FILE or --self-check");
  if (!flags.client) needs(["bin", "model", "arg", "env", "serverName", "timeout"], "--client NAME");
}
