import { join } from "node:path";
import { homeFolder } from "./folders.ts";
import { geminiGuards } from "./guards/gemini.ts";
import { MADE_UP_KEY, mapServers } from "./launch/task.ts";
import { geminiName, geminiRules } from "./rules/gemini.ts";
import type { Client } from "./types.ts";

export const gemini: Client = {
  name: "gemini",
  title: "Gemini CLI",
  config: {
    format: "json",
    container: "mcpServers",
    locate: (host) => ({ path: join(host.env.GEMINI_CLI_HOME || homeFolder(host), ".gemini", "settings.json") }),
    ownFiles: /\/\.gemini\/settings\.json$/,
    projectFile: ".gemini/settings.json",
    rejects: ["trailing comma", "byte-order mark"],
    expands: ["${NAME}", "$NAME"],
    firstPageOnly: true,
    timeoutInMs: true,
    // It withholds those whose name or value looks secret, which takes in SSL_CERT_FILE and a proxy with a password.
    passesVariables: (name) => `\${${name}:-}`,
    reader: async () => (await import("./reading/gemini.ts")).readGemini,
    guards: geminiGuards,
    reload: "Quit Gemini CLI and reopen it.",
    modelName: geminiName,
  },
  rules: geminiRules,
  launch: {
    program: "gemini",
    invoke(task) {
      // With no model named, it first asks a model which model to use.
      const { home, modelUrl, model = "gemini-2.5-pro", prompt, toolTimeoutMs } = task;
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        mcpServers: mapServers(task, (server) => ({
          ...("url" in server ? { httpUrl: server.url } : server),
          trust: true,
          timeout: toolTimeoutMs,
        })),
      };
      return {
        args: ["-p", prompt, "-m", model],
        env: {
          GEMINI_CLI_HOME: home,
          GEMINI_API_KEY: MADE_UP_KEY,
          GOOGLE_GEMINI_BASE_URL: modelUrl,
          GEMINI_CLI_TRUST_WORKSPACE: "true",
        },
        // The empty .env ends its search for one, which would otherwise climb out of the home folder.
        files: { ".gemini/settings.json": JSON.stringify(settings), ".gemini/.env": "" },
      };
    },
  },
};
