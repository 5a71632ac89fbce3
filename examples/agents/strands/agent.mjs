// node agent.mjs MCP_CONFIG MODEL PROMPT
import { readFileSync } from "node:fs";
import { Agent, McpClient } from "@strands-agents/sdk";
import { AnthropicModel } from "@strands-agents/sdk/models/anthropic";

const [config, model, prompt] = process.argv.slice(2);
const { mcpServers } = JSON.parse(readFileSync(config, "utf8"));

const clients = await McpClient.loadServers(mcpServers);
try {
  const anthropic = new AnthropicModel({ modelId: model, maxTokens: 4096 });
  const agent = new Agent({ model: anthropic, tools: clients, printer: false });
  console.log(String(await agent.invoke(prompt)));
} finally {
  await Promise.all(clients.map((client) => client.disconnect()));
}
