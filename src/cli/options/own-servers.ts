import type { Command } from "commander";
import { repeated } from "./parsers.ts";

export interface OwnServerFlags {
  config?: unknown;
  upstream?: unknown;
  url?: string;
  header?: string[];
  env?: string[];
  serverName?: unknown;
}

/** The ways to name the user's servers. `envFlag` is for a command whose `--env` means something else. */
export function addOwnServerOptions(command: Command, envFlag = "--env"): Command {
  return command
    .argument("[command...]", "a server's command line, after --")
    .option("--config <file>", "a snapshot, a saved listing or a mock config [MCP_CONFIG]")
    .option("--upstream <file>", "the real servers in a client's config file [MCP_UPSTREAM]")
    .option("--url <url>", "a server to reach over HTTP")
    .option("--header <name: value>", "a header for --url; repeat it for more", repeated)
    .option(
      `${envFlag} <name[=value]>`,
      "a variable for the command, by default with our value; repeat it for more",
      repeated,
    )
    .option("--server-name <key>", "the one server's key in each client's config (default: its own name)");
}
