import { join } from "node:path";
import { homeFolder } from "./folders.ts";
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
    reload: "Quit Cursor and reopen it.",
    toolNameIssue: (server, tool) =>
      server.length + tool.length >= 60
        ? "it is reported to drop a tool whose name and server's name come to 60 characters or more"
        : undefined,
  },
};
