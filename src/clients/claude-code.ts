import { join } from "node:path";
import { claudeCodeFolder, claudeCodeUserFile, foldersUp } from "./folders.ts";
import { claudeCodeGuards } from "./guards/claude-code.ts";
import { MADE_UP_KEY, mapServers } from "./launch/task.ts";
import { claudeCodeName, claudeCodeNameIssue, claudeCodeRules } from "./rules/claude-code/rules.ts";
import type { Client } from "./types.ts";

export const claudeCode: Client = {
  name: "claude-code",
  title: "Claude Code",
  config: {
    format: "json",
    container: "mcpServers",
    locate: (host) => ({ path: claudeCodeUserFile(host) }),
    ownFiles: /\/\.(claude|mcp)\.json$/,
    projectFile: ".mcp.json",
    projectFolders: foldersUp,
    ownFolders: (host, folder) => [claudeCodeFolder(host), join(folder, ".claude")],
    stopsFor: ["user"],
    projectContainer: (folder) => ["projects", folder, "mcpServers"],
    stdioFields: { type: "stdio" },
    rejects: ["comment", "trailing comma"],
    expands: ["${NAME}"],
    timeoutInMs: true,
    followsRedirects: true,
    passesVariables: "all",
    reader: async () => (await import("./reading/claude-code.ts")).readClaudeCode,
    guards: claudeCodeGuards,
    reload: "Quit Claude Code and reopen it.",
    entryIssue: (_name, { url, type }) =>
      url !== undefined && type === undefined
        ? 'Claude Code skips a server that has a "url" and no "type". Add "type": "http".'
        : undefined,
    modelName: claudeCodeName,
    toolNameIssue: claudeCodeNameIssue,
  },
  rules: claudeCodeRules,
  launch: {
    program: "claude",
    searchNeeds: "with its default model and --env ENABLE_TOOL_SEARCH=true",
    // With no tool at all, its search goes too.
    withoutOwnTools: () => ({ args: ["--tools", "ToolSearch"] }),
    invoke(task) {
      const { home, modelUrl, model, prompt, toolTimeoutMs } = task;
      const mcpServers = mapServers(task, (server) => ("url" in server ? { type: "http", ...server } : server));
      return {
        args: [
          ...["-p", prompt, "--mcp-config", join(home, "mcp.json"), "--strict-mcp-config"],
          ...Object.keys(mcpServers).map((key) => `--allowedTools=mcp__${key}`),
          ...(model ? ["--model", model] : []),
        ],
        env: {
          CLAUDE_CONFIG_DIR: join(home, ".claude"),
          ANTHROPIC_BASE_URL: modelUrl,
          ANTHROPIC_API_KEY: MADE_UP_KEY,
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
          DISABLE_TELEMETRY: "1",
          DISABLE_AUTOUPDATER: "1",
          ...(toolTimeoutMs && { MCP_TOOL_TIMEOUT: String(toolTimeoutMs) }),
        },
        files: { "mcp.json": JSON.stringify({ mcpServers }) },
        version: { args: ["--version"] },
      };
    },
  },
};
