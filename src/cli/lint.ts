import type { Command } from "commander";
import { RULED_CLIENTS, RUNNABLE_CLIENTS } from "../clients/known.ts";
import type { RuledClient } from "../clients/types.ts";
import { didYouMean } from "../system/suggest.ts";
import { UserError } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import type { LintFlags } from "./lint-run.ts";
import { addOwnServerOptions } from "./options/own-servers.ts";
import { timeoutSeconds, wholeNumber } from "./options/parsers.ts";

const CLIENT_NAMES = RULED_CLIENTS.map(({ name }) => name);

export function defineLint(command: Command): void {
  addOwnServerOptions(command)
    .option(
      "--timeout <seconds>",
      "how long a server may take to answer (default: 30) [MCP_UPSTREAM_TIMEOUT]",
      timeoutSeconds,
    )
    .optionsGroup("Checks:")
    .option("--client <names>", `${CLIENT_NAMES.join(", ")} (default: all)`, clientsNamed)
    .option("--baseline <file>", "exit 1 only on an error or warning that this saved --json output lacks")
    .option(
      "--max-tokens <n>",
      "exit 1 if any client would put more estimated tokens than this into every request",
      wholeNumber("--max-tokens", 0, 1e9),
    )
    .optionsGroup("Output:")
    .option("--json", "print the findings, fates and costs as JSON")
    .option("--junit <file>", "also write a test case for each tool in each client, as JUnit XML")
    .option("--sarif <file>", "also write the findings as SARIF, for code scanning")
    .option("--fix <file>", "write the repaired definitions to this file, print the diff, and judge those")
    .option("--force", "write these files even if they are read-only")
    .action(async (commandLine: string[], flags: LintFlags) =>
      (await import("./lint-run.ts")).runLint(commandLine, flags),
    );
}

function clientsNamed(text: string, earlier: RuledClient[] = []): RuledClient[] {
  const named = text.split(",").flatMap((typed) => {
    const name = typed.trim().toLowerCase();
    const clients = RULED_CLIENTS.filter((client) => name === "all" || client.name === name);
    if (clients.length > 0) return clients;
    const hint = RUNNABLE_CLIENTS.some((client) => client.name === name)
      ? ` There are no rules for ${name}, but mcp-rig probe --client ${name} measures your tools in it.`
      : didYouMean(name, CLIENT_NAMES);
    const choices = `Use ${series(CLIENT_NAMES, "or")}.${hint}`;
    throw new UserError(`--client has ${JSON.stringify(typed.trim())}. ${choices}`);
  });
  return [...new Set([...earlier, ...named])];
}
