// node agent.mjs MCP_CONFIG MODEL PROMPT
import { readFileSync } from "node:fs";
import { Agent, connectMcpServers, MCPServerStdio, MCPServerStreamableHttp, run } from "@openai/agents";

const [config, model, prompt] = process.argv.slice(2);
const { mcpServers } = JSON.parse(readFileSync(config, "utf8"));

const servers = await connectMcpServers(
  Object.entries(mcpServers).map(([name, server]) =>
    server.url ? new MCPServerStreamableHttp({ name, ...server }) : new MCPServerStdio({ name, ...server }),
  ),
);
try {
  const agent = new Agent({ name: "Assistant", model, mcpServers: servers.active });
  const { finalOutput } = await run(agent, prompt, { maxTurns: 50 });
  console.log(finalOutput);
} finally {
  await servers.close();
}
