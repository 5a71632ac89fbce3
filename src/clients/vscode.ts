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
    passesVariables: editorReference,
    guards: vscodeGuards,
    reload: "Quit VS Code and reopen it.",
  },
  rules: vscodeRules,
};
