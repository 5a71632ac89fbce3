import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFileSafely } from "../../system/fs/write-file.ts";
import { hashOf } from "../../system/random.ts";
import { selfCommand } from "../../system/self.ts";
import type { Launchable } from "../registry/launch-entry.ts";
import type { LaunchFile } from "./launcher.ts";

/** The files that one run of the CLI reads. They hold secrets, and can always be made again. */
export interface RunFiles {
  mcpConfigPath: string;
  servers: { name: string; key: string; rule: string; exitReason(): string | undefined }[];
  /** Writes another file among them, and gives its path. */
  write(name: string, content: string): string;
}

/** The CLI drops a tool whose full name passes 128 characters. */
const LONGEST_KEY = 56;
/** The CLI keeps these for servers of its own. */
const RESERVED_KEYS = ["workspace", "computer-use", "claude-in-chrome", "ide"];

/** Writes the CLI's MCP config, and a launch file for each program in it, into an emptied folder. */
export function writeRunFiles(folder: string, launchables: readonly Launchable[]): RunFiles {
  rmSync(folder, { recursive: true, force: true });
  const write = (name: string, content: string): string => {
    writeFileSafely(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  };
  const self = selfCommand();
  const taken = new Set(RESERVED_KEYS);
  const servers = launchables.map(({ name, entry, secrets }, at) => {
    const key = configKey(name, taken);
    const exitPath = join(folder, `server-${at}.exit`);
    const exitReason = (): string | undefined => (existsSync(exitPath) ? readFileSync(exitPath, "utf8") : undefined);
    const facts = { name, key, rule: `mcp__${spelledByCli(key)}`, exitReason };
    if ("url" in entry) return { ...facts, config: entry };
    const file: LaunchFile = { env: { ...entry.env }, cwd: entry.cwd, secrets, exitPath };
    const path = write(`server-${at}.json`, JSON.stringify(file));
    const args = [...self.args, "agent", "launch", path, "--", entry.command, ...(entry.args ?? [])];
    return { ...facts, config: { type: "stdio", command: self.command, args } };
  });
  // The subagent has few servers by design, so their tools are loaded up front instead of through tool search.
  const mcpServers = Object.fromEntries(servers.map(({ key, config }) => [key, { ...config, alwaysLoad: true }]));
  return { mcpConfigPath: write("mcp.json", JSON.stringify({ mcpServers }, null, 2)), servers, write };
}

function spelledByCli(key: string): string {
  return key.replace(/[^A-Za-z0-9_-]/g, "_");
}

/** The server's name, unless the CLI's spelling of it is too long, clashes, or holds the `__` separator. */
function configKey(name: string, taken: Set<string>): string {
  const spelled = spelledByCli(name);
  const fits = spelled.length <= LONGEST_KEY && !/__|^_|_$/.test(spelled) && !taken.has(spelled);
  const stem = spelled
    .slice(9 - LONGEST_KEY)
    .split("_")
    .filter(Boolean);
  const key = fits ? name : [...stem, hashOf(name).toString(36)].join("_");
  taken.add(spelledByCli(key));
  return key;
}
