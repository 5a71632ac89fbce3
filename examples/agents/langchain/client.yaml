# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: npm install --ignore-scripts
name: langchain
title: LangChain
command: [node, ./agent.mjs, "{mcp_config}", "{model}", "{prompt}"]
version: [node, -p, "require(process.argv[1]).version", "{dir}/node_modules/@langchain/mcp-adapters/package.json"]
api: chat
model: gpt-4.1
env:
  LANGSMITH_TRACING: "false"
files:
  mcp.json: { mcpServers: "{servers}" }
server:
  stdio: { command: "{server_program}", args: "{server_args}", defaultToolTimeout: "{tool_timeout_ms}" }
  http: { url: "{server_url}", defaultToolTimeout: "{tool_timeout_ms}" }
