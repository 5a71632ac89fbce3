// node agent.mjs MCP_CONFIG MODEL PROMPT
import { readFileSync } from "node:fs";
import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport as StdioTransport } from "@ai-sdk/mcp/mcp-stdio";
import { openai } from "@ai-sdk/openai";
import { generateText, isStepCount } from "ai";

const [config, model, prompt] = process.argv.slice(2);
const { mcpServers, toolMs } = JSON.parse(readFileSync(config, "utf8"));

const clients = [];
try {
  const tools = {};
  for (const server of Object.values(mcpServers)) {
    const transport = server.url ? { type: "http", url: server.url } : new StdioTransport(server);
    const client = await createMCPClient({ transport });
    clients.push(client);
    Object.assign(tools, await client.tools());
  }
  const limits = { stopWhen: isStepCount(50), timeout: { toolMs } };
  const { text } = await generateText({ model: openai(model), tools, prompt, ...limits });
  console.log(text);
} finally {
  await Promise.all(clients.map((client) => client.close()));
}
