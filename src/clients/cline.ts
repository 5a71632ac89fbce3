import { described } from "./launch/description.ts";
import type { Client } from "./types.ts";

export const cline: Client = {
  name: "cline",
  title: "Cline",
  launch: described({
    command: ["cline", "{prompt}"],
    version: ["cline", "--version"],
    setup: [["cline", "auth", "-p", "openai-compatible", "-k", "{api_key}", "-m", "{model}", "-b", "{model_url}/v1"]],
    api: "chat",
    files: { ".cline/data/settings/cline_mcp_settings.json": { mcpServers: "{servers}" } },
    server: {
      stdio: { command: "{server_program}", args: "{server_args}", timeout: "{tool_timeout_s}" },
      http: { type: "streamableHttp", url: "{server_url}", timeout: "{tool_timeout_s}" },
    },
  }),
};
