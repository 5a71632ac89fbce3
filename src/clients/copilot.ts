import { join } from "node:path";
import { copilotFolder } from "./folders.ts";
import { copilotGuards } from "./guards/copilot.ts";
import type { Client } from "./types.ts";

export const copilot: Client = {
  name: "copilot",
  title: "Copilot CLI",
  config: {
    format: "json",
    tolerates: ["null-twin", "extra-key"],
    container: "mcpServers",
    locate: (host) => ({ path: join(copilotFolder(host), "mcp-config.json") }),
    ownFiles: /\/(\.copilot\/mcp-config|\.github\/mcp)\.json$/,
    projectFile: ".github/mcp.json",
    moreProjectFiles: [".mcp.json"],
    stdioFields: { type: "local" },
    expands: ["${NAME}", "$NAME"],
    timeoutInMs: true,
    passesVariables: "all",
    reader: async () => (await import("./reading/copilot.ts")).readCopilot,
    guards: copilotGuards,
    reload: "Quit Copilot CLI and reopen it.",
  },
};
