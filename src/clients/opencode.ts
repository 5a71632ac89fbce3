import { join } from "node:path";
import { MADE_UP_KEY, mapServers } from "./launch/task.ts";
import { opencodeRules } from "./rules/opencode.ts";
import type { Client } from "./types.ts";

export const opencode: Client = {
  name: "opencode",
  title: "opencode",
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
