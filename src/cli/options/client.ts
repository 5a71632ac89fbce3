import { type Command, Option } from "commander";
import { CLIENT_CONFIGS } from "../../clients/known.ts";
import { series } from "../../system/words.ts";
import { repeated } from "./parsers.ts";

export interface ClientFlags {
  client?: string;
  clientConfig?: string;
}

/** Adds the flags that pick a client's config. Pass what it parses to `configTarget`. */
export function addClientOptions(command: Command): Command {
  const ids = CLIENT_CONFIGS.map(({ name }, at) => (at === 0 ? `${name} (default)` : name));
  return command
    .option("--client <name>", series(ids, "or"))
    .option("--client-config <file>", "the client's config file, in place of its usual one");
}

/** A `--mode` that may be given several times. */
export function modesOption(help: string): Option {
  return new Option("--mode <modes>", help).argParser(repeated);
}
