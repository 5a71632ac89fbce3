/** `lint`, `probe` and `record` take a server's command after `--`, so people give one to the other commands too. */
import type { Command } from "commander";

const SERVER_ADVICE =
  "takes no server's command after --. Save the server with mcp-rig record --out tools.json -- COMMAND, then add --config tools.json; or name a client's config as --upstream.";

/** What to say of words after `--` that would be taken for a query or a task file, or refused with no reason given. */
export function serverCommandAdvice(command: Command, argv: readonly string[]): string | undefined {
  const at = argv.indexOf("--");
  const first = at < 0 ? undefined : argv[at + 1];
  // A script may put -- before a task file, or a query that is one phrase or starts like a flag.
  if (first === undefined || /^-|\s|\.(jsonc?|ya?ml)$/.test(first)) return undefined;
  const flags = command.options.map(({ long }) => long);
  if (!flags.includes("--config") || flags.includes("--url")) return undefined;
  const hasSource = argv.slice(0, at).some((arg) => /^--(config|upstream)(=|$)/.test(arg));
  return hasSource ? undefined : `${command.name()} ${SERVER_ADVICE}`;
}

/** What to add to "too many arguments", for a command that takes its file by a flag. */
export function fileFlagAdvice(command: Command): string {
  const flag = ["--config", "--client-config", "--script"].find((name) =>
    command.options.some(({ long }) => long === name),
  );
  return flag ? ` A file goes after its flag, such as ${flag}.` : "";
}
