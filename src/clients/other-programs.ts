/** Tells whose a config is when its name does not, so that another program's file is not taken for Claude Desktop's. */
import { statSync } from "node:fs";
import { jsonc } from "../data/jsonc.ts";
import { readText } from "../system/fs/read-file.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { objectAt, valueAt } from "../system/value-at.ts";
import { unreadable } from "./guards/windowed.ts";
import type { ClientConfig } from "./types.ts";

/** Programs that keep servers under `mcpServers`, by their files' paths. */
const SIMILAR: Record<string, RegExp> = {
  "Amazon Q": /\/(\.aws\/|\.)amazonq\/[^/]+\.json$/,
  Cline: /\/cline_mcp_settings\.json$/,
  Kiro: /\/\.kiro\/settings\/mcp\.json$/,
  "LM Studio": /\/\.lmstudio\/mcp\.json$/,
  "Qwen Code": /\/\.qwen\/settings\.json$/,
  "Roo Code": /\/(\.roo\/mcp|roo-cline\/settings\/mcp_settings)\.json$/,
  Windsurf: /\/windsurf\/mcp_config\.json$/,
};

/** Files that keep servers in another way, or none. */
const FOREIGN: Record<string, (path: string, root: JsonObject) => boolean> = {
  "Zed's config": (path, root) => "context_servers" in root || /\/\.?zed\/settings\.json$/i.test(path),
  "Crush's config": (path) => /\/\.?crush\.json$/.test(path),
  "Kilo Code's config": (path) => /\/kilo\.jsonc?$/.test(path),
  "Continue's config": (path) => /\/\.continue\/config\.\w+$/.test(path),
  "Claude Code's settings, from which it reads no servers": (path) =>
    /\/\.claude\/settings(\.local)?\.json$/.test(path),
  "VS Code's settings, whose servers belong in mcp.json": (path) => /\/(\.vscode|User)\/settings\.json$/.test(path),
  "a package's file": (path) => /\/(package(-lock)?|[tj]sconfig|composer|deno)\.json$/.test(path),
  "a YAML file": (path) => /\.ya?ml$/i.test(path),
};

/** Recognises Codex's file under another name, such as a backup or a pipe. */
export const TOML_SERVERS = /^[ \t]*\[[ \t]*mcp_servers[ \t]*[.\]]/m;

export const OTHER = "other";

/** A program of which we know only that it keeps its servers under `mcpServers`. */
export function otherProgram(title = "Another program"): ClientConfig {
  return {
    name: OTHER,
    title,
    format: "json",
    container: "mcpServers",
    locate() {
      throw new UserError(`--client ${OTHER} needs --client-config.`);
    },
    ownFiles: /(?!)/,
    windowed: true,
    passesVariables: "copy",
    reader: async () => (await import("./reading/windowed.ts")).readOther,
    guards: (scene) => unreadable(scene, title, () => undefined),
    reload: "Quit the program and reopen it.",
  };
}

/**
 * The name of the known client, or the other program, that a file plainly belongs to. Nothing if it may be Desktop's.
 * Throws a `UserError` for a file that no client of ours reads.
 */
export function ownerOfFile(file: string): string | ClientConfig | undefined {
  const path = file.replaceAll("\\", "/");
  const [similar] = Object.entries(SIMILAR).find(([, pattern]) => pattern.test(path)) ?? [];
  if (similar) return otherProgram(similar);
  const text = textOf(file);
  const parsed = jsonc.parse(text);
  const root = "value" in parsed && isObject(parsed.value) ? parsed.value : {};
  const [foreign] = Object.entries(FOREIGN).find(([, fits]) => fits(path, root)) ?? [];
  if (foreign) return refuse(file, foreign);

  const isOpencodes = (entry: unknown): boolean => ["local", "remote"].includes(String(valueAt(entry, ["type"])));
  if (/\bopencode\.ai\b/.test(String(root.$schema)) || Object.values(objectAt(root, "mcp")).some(isOpencodes))
    return "opencode";
  if (TOML_SERVERS.test(text)) return "codex";
  if ("mcpServers" in root)
    return "numStartups" in root ? "claude-code" : "$schema" in root ? otherProgram() : undefined;
  if (isObject(root.servers)) return "vscode";
  return "$schema" in root || "mcp" in root ? refuse(file, "another program's config") : undefined;
}

function refuse(file: string, what: string): never {
  throw new UserError(
    `${file} is ${what}, so it was left as it is. If a client that mcp-rig knows does read it, name that with --client.`,
  );
}

/** Whoever reads the file next reports why it cannot be read. A pipe can be read only once. */
function textOf(file: string): string {
  try {
    return statSync(file).isFile() ? readText(file, "the client config") : "";
  } catch {
    return "";
  }
}
