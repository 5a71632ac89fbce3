import { type DataFile, normalizeText, parseDataText } from "../data/data-file.ts";
import { type DataIssue, issuesError } from "../data/issues.ts";
import { readText } from "../system/fs/read-file.ts";
import { isObject, own } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { positionAt } from "./formats/splice.ts";

/** A place in a config where a client keeps its servers. */
export interface ServerList {
  path: readonly string[];
  value: unknown;
  /** Each entry as it is written, by name. Absent if the value is not an object. */
  servers?: ReadonlyMap<string, unknown>;
}

export type ParsedConfig = Pick<DataFile, "value" | "errorFor">;

/** Most clients; VS Code's `mcp.json`; its `settings.json`; Codex. */
const LIST_PATHS = [["mcpServers"], ["servers"], ["mcp", "servers"], ["mcp_servers"]];
/** Recognises Codex's file under another name, such as a backup or a pipe. */
const TOML_SERVERS = /^[ \t]*\[[ \t]*mcp_servers[ \t]*[.\]]/m;

/**
 * Reads the config of any client: JSON with or without comments, YAML or TOML. `what` names it in errors.
 * To edit a known client's file, use `readConfigFile`, which keeps every byte.
 */
export async function readAnyConfig(path: string, what: string): Promise<ParsedConfig> {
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
  return LIST_PATHS.flatMap((path) => serverListAt(root, path) ?? []);
}

export function serverListAt(root: unknown, path: readonly string[]): ServerList | undefined {
  const value = path.reduce((parent, key) => (isObject(parent) ? own(parent, key) : undefined), root);
  if (value === undefined) return undefined;
  return { path, value, servers: isObject(value) ? new Map(Object.entries(value)) : undefined };
}

async function parseToml(saved: string, path: string, what: string): Promise<ParsedConfig> {
  const { toml } = await import("./formats/toml.ts"); // Loaded on demand, to keep start-up short.
  const text = normalizeText(saved);
  const place = (offset: number): string => {
    const { line, column } = positionAt(text, offset);
    return `${path}:${line}:${column}: `;
  };
  const parsed = toml.parse(text);
  if ("errors" in parsed) {
    throw new UserError(
      parsed.errors.map(({ offset, message }) => place(offset) + message + pasteHint(text, offset)).join("\n"),
    );
  }
  let locate: ReturnType<typeof toml.locator> | undefined;
  const offset = (issue: DataIssue): number => {
    locate ??= toml.locator(text);
    return locate(issue.path);
  };
  return {
    value: parsed.value,
    async errorFor(issues) {
      const inOrder = issues.toSorted((a, b) => offset(a) - offset(b));
      return issuesError(inOrder, what, (issue) => place(offset(issue)));
    },
  };
}

/** The fix for what pasting from a web page leaves behind. The parser only says "Unexpected character". */
function pasteHint(text: string, offset: number): string {
  if (text.startsWith("```", offset)) return " It is a Markdown fence. Remove the lines with ```.";
  return /[\u00a0\u200b]/.test(text.charAt(offset)) ? " It is invisible, and not a plain space. Retype it." : "";
}
