import { launchIn } from "../client-config/entry-form.ts";
import { SETTINGS } from "../rig/setting-table.ts";
import { comparableName } from "../system/process/environment.ts";
import { selfCommand } from "../system/self.ts";

export const AGENT_ENTRY = "mcp-rig-agent";

/** What `install --agent` carries from its flags and its shell into the entry, beside `PATH`. */
export const AGENT_VARIABLES = [
  "TRUSTED_SERVERS_PATH",
  "SERVER_CONFIGS_PATH",
  "SERVER_SECRETS_PATH",
  "CLAUDE_CODE_PATH",
  "CLAUDE_AGENT_BASE_DIR",
  "PROJECT_WORKING_DIRECTORY",
  "CLAUDE_ALLOWED_TOOLS",
  "AGENT_FINDER",
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_CODE_GIT_BASH_PATH",
] as const;

/** Whether a variable is a setting that `install` decides. Any other in an entry of ours is the user's. */
export function isOurVariable(name: string): boolean {
  return [...AGENT_VARIABLES, ...Object.values(SETTINGS).map(({ variable }) => variable)].includes(
    comparableName(name),
  );
}

export function entryName(mode: string): string {
  return `fake-mcp-${mode}`;
}

/** Whether `install`, `try` or `probe` would give an entry this name. */
export function isOurName(name: string): boolean {
  return /^(fake-mcp|mcp-rig)-/.test(name);
}

/** The part of an entry that starts some copy of mcp-rig: the binary, or a runtime and the package's script. */
export function rigCommandIn(entry: unknown): { command: string; args: string[] } | undefined {
  const { command, args } = launchIn(entry);
  if (typeof command !== "string") return undefined;
  const [script] = args;
  const self = selfCommand();
  if (command === self.command && (self.args.length === 0 || script === self.args[0])) return self;
  if (/(^|[\\/])mcp-rig[^\\/]*$/i.test(command)) return { command, args: [] };
  const isRuntime = /(^|[\\/])(node|bun)(\.exe)?$/i.test(command);
  const isOurScript = typeof script === "string" && /[\\/]mcp-rig([\\/](dist|src|bin)[\\/].+)?$/.test(script);
  return isRuntime && isOurScript ? { command, args: [script] } : undefined;
}

/** Whether an entry has the arguments that `install` always writes. */
export function looksInstalled(entry: unknown): boolean {
  const { args } = launchIn(entry);
  return args.includes("--log-file") && (args.includes("serve") || args.includes("agent"));
}

/** Where a take-over keeps the servers of one entry. */
export const FRONT_FILE = /[\\/]taken-over[\\/][\da-f]{16}[\\/]\d+[\\/][^\\/]+\.servers\.json$/;

/** The private file of an entry that a take-over wrote. */
export function frontFileOf(entry: unknown): string | undefined {
  const { args } = launchIn(entry);
  const file = args[args.indexOf("--upstream") + 1];
  return typeof file === "string" && FRONT_FILE.test(file) ? file : undefined;
}
