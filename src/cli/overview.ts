import { COMMANDS } from "./commands.ts";

/** A command that serves two jobs stands under both. */
const JOBS: Record<string, string[]> = {
  "Study a client or a gateway": ["serve", "check", "try", "report", "probe", "eval"],
  "Ship an MCP server": ["lint", "probe", "search"],
  "Test an agent offline": ["mock", "model", "record", "verify"],
  "Manage many servers": ["doctor", "install", "uninstall", "agent"],
};

/** The commands, by job. */
export function commandsText(): string {
  const width = Math.max(...Object.keys(COMMANDS).map(({ length }) => length));
  const line = (name: string): string[] =>
    COMMANDS[name] ? [`  ${name.padEnd(width)}  ${COMMANDS[name].summary}`] : [];
  return Object.entries(JOBS)
    .map(([job, names]) => [`${job}:`, ...names.flatMap(line)].join("\n"))
    .join("\n\n");
}
