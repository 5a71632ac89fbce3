import { join } from "node:path";
import { homeFolder } from "./folders.ts";
import { cursorGuards, editorReference } from "./guards/windowed.ts";
import { cursorNameIssue, cursorRules } from "./rules/cursor.ts";
import type { Client } from "./types.ts";

export const cursor: Client = {
  name: "cursor",
  title: "Cursor",
  config: {
    format: "json",
    container: "mcpServers",
    locate: (host) => ({ path: join(homeFolder(host), ".cursor", "mcp.json") }),
    ownFiles: /\/\.cursor\/mcp\.json$/,
    projectFile: ".cursor/mcp.json",
    expands: ["${NAME}"],
    windowed: true,
    passesVariables: editorReference,
    reader: async () => (await import("./reading/windowed.ts")).readCursor,
    guards: cursorGuards,
    reload: "Quit Cursor and reopen it.",
    toolNameIssue: cursorNameIssue,
  },
  rules: cursorRules,
};
