/** What pin.ts does with a release, and released.test.ts does again with today's binary. */
import { createHash } from "node:crypto";
import { rig } from "../support/binary.ts";

/** Stands in a fixture for the folder that it was written in. */
export const HOME = "<HOME>";

/** Each command, with the flags and variables that its help names. */
export async function commandsInHelp() {
  const help = async (...command) => (await rig([...command, "--help"])).stdout.split("\nExamples:")[0];
  const commands = {};
  for (const [, name] of (await help()).matchAll(/^ {2}([a-z]+) {2}/gm)) {
    const text = await help(name);
    const flags = [...text.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)].flatMap(([, short, long]) => [short ?? [], long]);
    commands[name] = [...flags.flat(), ...(text.match(/\b[A-Z]+(_[A-Z]+)+\b/g) ?? [])];
  }
  return commands;
}

/** The replies of the server in mock.yaml. `prefix` comes before the name of each tool and prompt. */
export async function useShop(server, prefix = "") {
  const replies = [
    await server.call(`${prefix}get_order`, { id: "o1" }),
    await server.call(`${prefix}get_order`, { id: "x9" }),
    await server.call(`${prefix}refund_order`),
    await server.call(`${prefix}refund_order`),
    await server.request("resources/read", { uri: "shop://policy" }),
    await server.request("prompts/get", { name: `${prefix}apology`, arguments: { who: "Ada" } }),
  ];
  return replies.map(({ result, error }) => result ?? { error });
}

/** `install --force` replaces the entry, so only the receipt can bring it back. */
export const CLIENT_CONFIG = '{\n\t"mcpServers": { "fake-mcp-full": { "command": "theirs" } },\n\t"theme": "dark"\n}\n';

export const PROBE = ["probe", "--json", "--client", "sdk-v1", "--scenario", "pagination,error_result,long_names"];

// Both names below come from a path, so they cannot be stored. They are written out, not imported from src/, because
// a new way to derive them would lose what users have on disk.

export function receiptName(configPath) {
  return `${createHash("sha256").update(configPath).digest("hex").slice(0, 16)}.install.json`;
}

export function agentFolderName(trustedListPath) {
  let hash = 0x811c9dc5;
  for (const char of trustedListPath.split("")) hash = Math.imul(hash ^ char.charCodeAt(0), 0x01000193);
  return `${(hash >>> 0).toString(16).padStart(8, "0")}-1`;
}

/** The folder in which mcp-rig keeps its state for a user with this home. */
export function stateIn(home) {
  const below = { darwin: "Library/Application Support", win32: "AppData/Local" }[process.platform] ?? ".local/state";
  return `${home}/${below}/mcp-rig`;
}
