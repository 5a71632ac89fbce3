import type { Command } from "commander";

/** Adds the flags that say where the agent's files are. Pass what it parses to `resolveAgentSettings`. */
export function addAgentOptions(command: Command): Command {
  return command
    .option("--trusted-servers <file>", "the servers that may start (default: servers.md) [TRUSTED_SERVERS_PATH]")
    .option("--server-configs <file>", "how to start them (default: servers.json) [SERVER_CONFIGS_PATH]")
    .option("--secrets <file>", "their secrets, as JSON or NAME=value lines [SERVER_SECRETS_PATH]")
    .option("--claude <path>", "the Claude Code CLI (default: claude) [CLAUDE_CODE_PATH]");
}
