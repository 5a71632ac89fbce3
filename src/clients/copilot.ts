import { join } from "node:path";
import { copilotFolder, foldersInRepository } from "./folders.ts";
import { copilotGuards } from "./guards/copilot.ts";
import { described } from "./launch/description.ts";
import type { Client } from "./types.ts";

const EACH_SERVER = { tools: ["*"], timeout: "{tool_timeout_ms}" };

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
    projectFolders: foldersInRepository,
    ownFolders: (host, folder) => [copilotFolder(host), join(folder, ".copilot")],
    stdioFields: { type: "local" },
    expands: ["${NAME}", "$NAME"],
    timeoutInMs: true,
    followsRedirects: true,
    passesVariables: "all",
    reader: async () => (await import("./reading/copilot.ts")).readCopilot,
    guards: copilotGuards,
    reload: "Quit Copilot CLI and reopen it.",
  },
  launch: {
    // AWS has a `copilot` too.
    onlyIfNamed: true,
    searchNeeds: "for some dozens of tools, with --model claude-sonnet-4.5 --env COPILOT_PROVIDER_TYPE=anthropic",
    withoutOwnTools: (keys) => ({ args: [`--available-tools=${[...keys, "tool_search_tool"].join(",")}`] }),
    ...described({
      command: ["copilot", "-p", "{prompt}", "--allow-all-tools", "--disable-builtin-mcps", "--no-auto-update"],
      version: ["copilot", "--no-auto-update", "--version"],
      api: "chat",
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_BASE_URL: "{model_url}/v1",
        COPILOT_PROVIDER_API_KEY: "{api_key}",
        COPILOT_MODEL: "{model}",
      },
      files: { ".copilot/mcp-config.json": { mcpServers: "{servers}" } },
      server: {
        stdio: { type: "local", command: "{server_program}", args: "{server_args}", ...EACH_SERVER },
        http: { type: "http", url: "{server_url}", ...EACH_SERVER },
      },
    }),
  },
};
