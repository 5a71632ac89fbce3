import { dirname, join } from "node:path";
import { homeFolder } from "../clients/folders.ts";
import { type ProtectedPath, protectedPathAdvice, protectedPathsIn } from "../clients/protected-folders.ts";
import type { Host } from "../clients/types.ts";
import type { StdioEntry } from "../connect/entry.ts";
import { selfCommand } from "../system/self.ts";
import { shellWord } from "../system/terminal/shell-word.ts";
import { UserError } from "../system/user-error.ts";
import { readServers } from "../upstream/servers-file.ts";

/** The protected paths that an entry of ours needs: its own, and those of the servers behind it. */
export async function protectedPathsOf(
  entry: StdioEntry,
  client: { name: string },
  host: Host,
): Promise<ProtectedPath[]> {
  const { args = [], env } = entry;
  const file = args.includes("--upstream") ? args[args.indexOf("--upstream") + 1] : env?.MCP_UPSTREAM;
  const behind = file !== undefined && host.platform === "darwin" ? await serversIn(file) : [];
  return [entry, ...behind].flatMap((started) => protectedPathsIn(started, client, host));
}

/** What to tell someone who is about to give these entries of ours to a client for good. */
export async function protectedNotes(
  entries: readonly StdioEntry[],
  client: { name: string },
  host: Host,
): Promise<string[]> {
  const found = await Promise.all(entries.map((entry) => protectedPathsOf(entry, client, host)));
  return [...new Set(found.flat().map((each) => protectedPathAdvice(each, host, fixForOurselves(each.path, host))))];
}

function fixForOurselves(path: string, host: Host): string | undefined {
  const { command, args } = selfCommand();
  if (path === args[0]) return "Install the package with npm install --global, and run this again with that copy.";
  if (path !== command || args.length > 0) return undefined;
  const copy = join(homeFolder(host), ".local", "bin", "mcp-rig");
  // Writing over an executable that has run makes macOS kill it, and `install` replaces the file where `cp` would not.
  return `Run this again from a copy: mkdir -p ${shellWord(dirname(copy))} && install ${shellWord(path)} ${shellWord(copy)}`;
}

async function serversIn(file: string): Promise<StdioEntry[]> {
  try {
    return (await readServers({ file })).usable.flatMap(({ entry }) => ("command" in entry ? [entry] : []));
  } catch (error) {
    if (error instanceof UserError) return []; // The health check says what is wrong with the file.
    throw error;
  }
}
