import { join } from "node:path";
import { geminiHome } from "./folders.ts";
import { geminiGuards } from "./guards/gemini.ts";
import { described } from "./launch/description.ts";
import { isUnsettable, passedByGemini } from "./reading/gemini-environment.ts";
import { geminiName, geminiRules } from "./rules/gemini.ts";
import type { Client } from "./types.ts";

const EACH_SERVER = { trust: true, timeout: "{tool_timeout_ms}" };

export const gemini: Client = {
  name: "gemini",
  title: "Gemini CLI",
  config: {
    format: "json",
    container: "mcpServers",
    locate: (host) => ({ path: join(geminiHome(host), ".gemini", "settings.json") }),
    ownFiles: /\/\.gemini\/settings\.json$/,
    projectFile: ".gemini/settings.json",
    ownFolders: (host, folder) => [geminiHome(host), folder].map((at) => join(at, ".gemini")),
    stopsFor: ["user", "project"],
    rejects: ["trailing comma", "byte-order mark"],
    expands: ["${NAME}", "$NAME"],
    firstPageOnly: true,
    timeoutInMs: true,
    // It withholds those whose name or value looks secret, which takes in SSL_CERT_FILE and a proxy with a password.
    passesVariables: (name) => `\${${name}:-}`,
    inherits: (env) => passedByGemini(env, []),
    dropsVariable: isUnsettable,
    reader: async () => (await import("./reading/gemini.ts")).readGemini,
    guards: geminiGuards,
    reload: "Quit Gemini CLI and reopen it.",
    modelName: geminiName,
  },
  rules: geminiRules,
  launch: {
    // It denies whatever this list leaves out, a server's tools too.
    withoutOwnTools: (keys) => ({
      files: { "work/.gemini/settings.json": JSON.stringify({ tools: { core: keys.map((key) => `mcp_${key}_*`) } }) },
    }),
    ...described({
      command: ["gemini", "-p", "{prompt}", "-m", "{model}"],
      version: ["gemini", "--version"],
      api: "gemini",
      // With no model named, it first asks a model which model to use.
      model: "gemini-2.5-pro",
      env: { GEMINI_CLI_HOME: "{home}", GEMINI_CLI_TRUST_WORKSPACE: "true" },
      files: {
        ".gemini/settings.json": {
          security: { auth: { selectedType: "gemini-api-key" } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
          mcpServers: "{servers}",
        },
        // This ends its search for a .env, which would otherwise climb out of the home folder.
        ".gemini/.env": "",
      },
      server: {
        stdio: { command: "{server_program}", args: "{server_args}", ...EACH_SERVER },
        http: { httpUrl: "{server_url}", ...EACH_SERVER },
      },
    }),
  },
};
