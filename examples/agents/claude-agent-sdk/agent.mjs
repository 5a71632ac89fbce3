// node agent.mjs MCP_CONFIG MODEL PROMPT
import { readFileSync } from "node:fs";
import { query } from "@anthropic-ai/claude-agent-sdk";

const [config, model, prompt] = process.argv.slice(2);
const { mcpServers } = JSON.parse(readFileSync(config, "utf8"));

const allowedTools = Object.keys(mcpServers).map((name) => `mcp__${name}`);
for await (const message of query({ prompt, options: { model, mcpServers, allowedTools } })) {
  if (message.type === "result") console.log(message.result);
}
