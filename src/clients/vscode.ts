import { join } from "node:path";
import { appDataFolder } from "./folders.ts";
import { editorReference, vscodeGuards } from "./guards/windowed.ts";
import { vscodeRules } from "./rules/vscode.ts";
import type { Client } from "./types.ts";

export const vscode: Client = {
  name: "vscode",
  title: "VS Code",
  config: {
    format: "json",
    container: "servers",
    locate: (host) => ({ path: join(appDataFolder(host), "Code", "User", "mcp.json") }),
    ownFiles: /\/(\.vscode|User|User\/profiles\/[^/]+)\/mcp\.json$/,
    projectFile: ".vscode/mcp.json",
    stdioFields: { type: "stdio" },
    expands: ["${NAME}", "~"],
    windowed: true,
    mostTools: {
      count: 128,
      advice: "Its own tools count too. Deselect some in the tool picker, or put the servers behind a search mode.",
      basis: "reported: https://code.visualstudio.com/docs/copilot/agents/agent-tools",
    },
    passesVariables: editorReference,
    reader: async () => (await import("./reading/windowed.ts")).readVscode,
    guards: vscodeGuards,
    reload: "Quit VS Code and reopen it.",
  },
  rules: vscodeRules,
};
