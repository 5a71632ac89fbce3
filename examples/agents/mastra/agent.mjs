// node agent.mjs MCP_CONFIG MODEL PROMPT
import { readFileSync } from "node:fs";
import { openai } from "@ai-sdk/openai";
import { Agent } from "@mastra/core/agent";
import { MCPClient } from "@mastra/mcp";

const [config, model, prompt] = process.argv.slice(2);
const { mcpServers } = JSON.parse(readFileSync(config, "utf8"));
for (const server of Object.values(mcpServers)) if (server.url) server.url = new URL(server.url);

const mcp = new MCPClient({ servers: mcpServers });
try {
  const agent = new Agent({
    id: "assistant",
    name: "Assistant",
    instructions: "Help the user.",
    model: openai(model),
    tools: await mcp.listTools(),
  });
  const { text } = await agent.generate(prompt, { maxSteps: 50 });
  console.log(text);
} finally {
  await mcp.disconnect();
}
