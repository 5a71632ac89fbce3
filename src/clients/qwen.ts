import { described } from "./launch/description.ts";
import type { Client } from "./types.ts";

const EACH_SERVER = { trust: true, timeout: "{tool_timeout_ms}" };

export const qwen: Client = {
  name: "qwen",
  title: "Qwen Code",
  launch: described({
    command: ["qwen", "--auth-type", "openai", "-p", "{prompt}"],
    version: ["qwen", "--version"],
    api: "chat",
    // It withholds images from a model whose name it does not know.
    model: "gpt-4.1",
    env: { OPENAI_MODEL: "{model}" },
    files: {
      ".qwen/settings.json": {
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        mcpServers: "{servers}",
      },
      // This ends its search for a .env, which would otherwise climb out of the home folder.
      ".qwen/.env": "",
    },
    server: {
      stdio: { command: "{server_program}", args: "{server_args}", ...EACH_SERVER },
      http: { httpUrl: "{server_url}", ...EACH_SERVER },
    },
  }),
};
