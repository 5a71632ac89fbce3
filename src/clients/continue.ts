import { described } from "./launch/description.ts";
import type { Client } from "./types.ts";

export const continueCli: Client = {
  name: "continue",
  title: "Continue",
  launch: {
    // Two letters are the name of many a program.
    onlyIfNamed: true,
    ...described({
      command: ["cn", "--config", "{home}/continue.yaml", "--auto", "-p", "{prompt}"],
      version: ["cn", "--version"],
      api: "chat",
      env: { CONTINUE_CLI_ENABLE_TELEMETRY: "0" },
      files: {
        "continue.yaml": {
          name: "probe",
          version: "1.0.0",
          schema: "v1",
          models: [
            {
              name: "{model}",
              provider: "openai",
              model: "{model}",
              apiBase: "{model_url}/v1",
              apiKey: "{api_key}",
              roles: ["chat"],
              capabilities: ["tool_use", "image_input"],
            },
          ],
          mcpServers: "{server_list}",
        },
      },
      server: {
        stdio: { name: "{server_name}", command: "{server_program}", args: "{server_args}" },
        http: { name: "{server_name}", type: "streamable-http", url: "{server_url}" },
      },
    }),
  },
};
