# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: npm install --ignore-scripts
name: openai-agents
title: OpenAI Agents
command: [node, ./agent.mjs, "{mcp_config}", "{model}", "{prompt}"]
version: [node, -p, "require(process.argv[1]).version", "{dir}/node_modules/@openai/agents/package.json"]
api: responses
model: gpt-4.1
env:
  OPENAI_AGENTS_DISABLE_TRACING: "1"
files:
  mcp.json: { mcpServers: "{servers}" }
server:
  stdio: { command: "{server_program}", args: "{server_args}", timeout: "{tool_timeout_ms}" }
  http: { url: "{server_url}", timeout: "{tool_timeout_ms}" }
