import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { opencodeFolder } from "./folders.ts";
import { opencodeGuards } from "./guards/opencode.ts";
import { MADE_UP_KEY, mapServers } from "./launch/task.ts";
import { opencodeRules } from "./rules/opencode.ts";
import type { Client } from "./types.ts";

/** It merges these, and the last has the last word. */
const USER_FILES = ["config.json", "opencode.json", "opencode.jsonc"];

export const opencode: Client = {
  name: "opencode",
  title: "opencode",
  config: {
    format: "json",
    container: "mcp",
    locate(host) {
      const files = USER_FILES.map((name) => join(opencodeFolder(host), name));
      return {
        path: files.findLast(namesServers) ?? files.findLast(existsSync) ?? join(opencodeFolder(host), "opencode.json"),
      };
    },
    ownFiles: /\/(opencode\.jsonc?|opencode\/config\.json)$/,
    projectFile: "opencode.json",
    userFiles: USER_FILES,
    moreProjectFiles: ["opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
    stdioFields: { type: "local" },
    commandAsList: true,
    expands: ["{env:NAME}"],
    timeoutInMs: true,
    passesVariables: "all",
    reader: async () => (await import("./reading/opencode.ts")).readOpencode,
    guards: opencodeGuards,
    reload: "Quit opencode and reopen it.",
    entryIssue: (_name, { type, command }) =>
      type === "remote" || (type === "local" && Array.isArray(command))
        ? undefined
        : 'opencode wants "type": "local" with the command and its arguments in one list, or "type": "remote" with a "url".',
  },
  rules: opencodeRules,
  launch: {
    program: "opencode",
    signIn: (server) => ["mcp", "auth", server],
    invoke(task) {
      const { home, modelUrl, model = "scripted", prompt, toolTimeoutMs } = task;
      const config = {
        autoupdate: false,
        share: "disabled",
        model: `scripted/${model}`,
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${modelUrl}/v1`, apiKey: "{env:OPENAI_API_KEY}" },
            // It withholds images from a model that is not declared to read them.
            models: { [model]: { attachment: true, modalities: { input: ["text", "image"], output: ["text"] } } },
          },
        },
        enabled_providers: ["scripted"],
        mcp: mapServers(task, (server) => ({
          ...("url" in server
            ? { type: "remote", ...server }
            : { type: "local", command: [server.command, ...server.args] }),
          timeout: toolTimeoutMs,
        })),
      };
      return {
        args: ["run", prompt],
        env: {
          OPENAI_API_KEY: MADE_UP_KEY,
          OPENCODE_CONFIG: join(home, "opencode.json"),
          OPENCODE_DISABLE_PROJECT_CONFIG: "1",
          OPENCODE_DISABLE_AUTOUPDATE: "1",
          OPENCODE_DISABLE_MODELS_FETCH: "1",
          OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
          OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        },
        files: { "opencode.json": JSON.stringify(config) },
      };
    },
  },
};

function namesServers(file: string): boolean {
  try {
    return /"mcp"\s*:/.test(readFileSync(file, "utf8"));
  } catch {
    return false;
  }
}
