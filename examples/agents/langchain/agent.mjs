// node agent.mjs MCP_CONFIG MODEL PROMPT
import { readFileSync } from "node:fs";
import { MCPAdapter } from "@langchain/mcp-adapters";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent } from "langchain";

const [config, model, prompt] = process.argv.slice(2);
const { mcpServers } = JSON.parse(readFileSync(config, "utf8"));

const adapter = Object.keys(mcpServers).length > 0 ? new MCPAdapter({ servers: mcpServers }) : undefined;
try {
  const agent = createAgent({ model: new ChatOpenAI({ model }), tools: (await adapter?.listTools()) ?? [] });
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: prompt }] }, { recursionLimit: 100 });
  console.log(messages.at(-1).text);
} finally {
  await adapter?.close();
}
