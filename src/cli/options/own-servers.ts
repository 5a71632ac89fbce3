import type { Command } from "commander";
import type { Environment } from "../../system/process/environment.ts";
import { OtherSpelling } from "./other-spelling.ts";
import { repeated, serverVariables } from "./parsers.ts";

export interface EntryFlags {
  url?: string;
  header?: string[];
  serverEnv?: Environment;
}

export interface OwnServerFlags extends EntryFlags {
  config?: unknown;
  upstream?: unknown;
  serverName?: unknown;
}

/** The ways to name one real server. Pass what it parses to `serverEntry`. */
export function addEntryOptions(command: Command): Command {
  command
    .argument("[command...]", "a server's command line, after --")
    .option(
      "--server-env <name[=value]>",
      "a variable for the server's command, which inherits few; a name alone takes our value; repeat it for more",
      serverVariables("--server-env"),
    )
    .option("--url <url>", "a server to reach over HTTP")
    .option("--header <name: value>", "a header for --url, with ${NAME} filled in; repeat it for more", repeated);
  // Where a client is started too, --env is the client's.
  if (command.options.some(({ long }) => long === "--env")) return command;
  return command.addOption(new OtherSpelling("--env <name[=value]>", "serverEnv").argParser(serverVariables("--env")));
}

/** The ways to name the user's servers. */
export function addOwnServerOptions(command: Command): Command {
  return addEntryOptions(command)
    .option("--config <file>", "a snapshot from record, a saved tools/list result or a mock config [MCP_CONFIG]")
    .option("--upstream <file>", "the real servers in a client's config file [MCP_UPSTREAM]")
    .option(
      "--server-name <key>",
      "the one server's key in each client's config, which counts in the length of tool names (default: from its own name)",
    );
}
