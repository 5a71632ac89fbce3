import type { Command } from "commander";
import { CLIENT_CONFIGS } from "../../clients/known.ts";
import { warn } from "../../system/terminal/print.ts";
import { UserError } from "../../system/user-error.ts";
import { series } from "../../system/words.ts";
import { lastListed } from "./parsers.ts";

export interface ClientFlags {
  client?: string;
  clientConfig?: string;
}

const NAMES = CLIENT_CONFIGS.map(({ name }, at) => (at === 0 ? `${name} (default)` : name));

const CLIENT_CONFIG = [
  "--client-config <file>",
  "the client's config file, in place of its usual one; without --client, the file tells the client",
] as const;

/** Adds the flags that pick a client's config. Pass what it parses to `configTarget`. */
export function addClientOptions(command: Command): Command {
  return command.option("--client <name>", `one of ${series(NAMES, "or")}`, oneClient).option(...CLIENT_CONFIG);
}

/** The same, for a command that takes several clients. */
export function addClientsOptions(command: Command): Command {
  return command
    .option("--client <names>", `any of ${NAMES.join(", ")}`, lastListed("--client"))
    .option(...CLIENT_CONFIG);
}

function oneClient(name: string, earlier?: string): string {
  const advice = "This command edits one client's config: run it once for each.";
  if (name.includes(",")) throw new UserError(`--client is ${JSON.stringify(name)}. ${advice}`);
  if (earlier !== undefined && earlier !== name) warn(`--client ${name} replaces --client ${earlier}. ${advice}`);
  return name;
}
