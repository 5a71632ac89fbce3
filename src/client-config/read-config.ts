import { TOML_SERVERS } from "../clients/other-programs.ts";
import { type DataFile, parseDataText } from "../data/data-file.ts";
import { readText } from "../system/fs/read-file.ts";
import { isObject } from "../system/json.ts";
import { valueAt } from "../system/value-at.ts";

/** A place in a config where a client keeps its servers. */
export interface ServerList {
  path: readonly string[];
  value: unknown;
  /** Each entry as it is written, by name. Absent if the value is not an object. */
  servers?: ReadonlyMap<string, unknown>;
}

/** Most clients; VS Code's `mcp.json`; its `settings.json`; Codex. */
const LIST_PATHS = [["mcpServers"], ["servers"], ["mcp", "servers"], ["mcp_servers"]];

/**
 * Reads the config of any client: JSON with or without comments, YAML or TOML. `what` names it in errors.
 * To edit a known client's file, use `readConfigFile`, which keeps every byte.
 */
export async function readAnyConfig(path: string, what: string): Promise<DataFile> {
  const text = readText(path, what);
  if (!/\.toml$/i.test(path) && !TOML_SERVERS.test(text)) return parseDataText(text, path, what);
  return parseToml(text, path, what).catch(async (error: unknown) => {
    // The name or the line may have misled us: JSON or YAML is read whatever the file is called.
    const other = await parseDataText(text, path, what).catch(() => undefined);
    if (other && (Array.isArray(other.value) || serverLists(other.value).length > 0)) return other;
    throw error;
  });
}

/** The lists that a config has, for a caller that does not know its client. The most common kind comes first. */
export function serverLists(root: unknown): ServerList[] {
  const lists = LIST_PATHS.flatMap((path) => serverListAt(root, path) ?? []);
  // Gemini CLI and VS Code keep other things under opencode's key.
  const mcp = serverListAt(root, ["mcp"]);
  return mcp && isOpencodeList(mcp) ? [...lists, mcp] : lists;
}

export function isOpencodeList({ path, servers }: ServerList): boolean {
  const isTyped = (entry: unknown): boolean => isObject(entry) && (entry.type === "local" || entry.type === "remote");
  return path[0] === "mcp" && [...(servers?.values() ?? [])].some(isTyped);
}

export function serverListAt(root: unknown, path: readonly string[]): ServerList | undefined {
  const value = valueAt(root, path);
  if (value === undefined) return undefined;
  return { path, value, servers: isObject(value) ? new Map(Object.entries(value)) : undefined };
}

async function parseToml(saved: string, path: string, what: string): Promise<DataFile> {
  const { toml } = await import("./formats/toml.ts"); // Loaded on demand, to keep start-up short.
  return parseDataText(saved, path, what, toml);
}
