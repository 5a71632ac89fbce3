import { join } from "node:path";
import { homeFolder } from "./folders.ts";
import type { ClientConfig } from "./types.ts";

const modelName = (server: string, tool: string): string => `mcp__${server}__${tool}`.replace(/[^\w-]/g, "_");

export const claudeCode: ClientConfig = {
  id: "claude-code",
  title: "Claude Code",
  format: "json",
  container: "mcpServers",
  locate: (host) => ({ path: join(host.env.CLAUDE_CONFIG_DIR || homeFolder(host), ".claude.json") }),
  ownFiles: /\/\.(claude|mcp)\.json$/,
  projectFile: ".mcp.json",
  projectContainer: (folder) => ["projects", folder, "mcpServers"],
  stdioFields: { type: "stdio" },
  rejects: ["comment", "trailing comma"],
  expands: ["${NAME}"],
  reload: "Quit Claude Code and reopen it.",
  entryIssue: (_name, { url, type }) =>
    url !== undefined && type === undefined
      ? 'Claude Code skips a server that has a "url" and no "type". Add "type": "http".'
      : undefined,
  modelName,
  toolNameIssue: (server, tool) =>
    modelName(server, tool).length > 128
      ? "it silently drops a tool whose name, with mcp__ and the server's name before it, is over 128 characters"
      : undefined,
};
