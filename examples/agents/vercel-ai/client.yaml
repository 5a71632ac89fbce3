# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: npm install --ignore-scripts
name: vercel-ai
title: Vercel AI SDK
command: [node, ./agent.mjs, "{mcp_config}", "{model}", "{prompt}"]
version: [node, -p, "require(process.argv[1]).version", "{dir}/node_modules/@ai-sdk/mcp/package.json"]
api: responses
model: gpt-4.1
files:
  mcp.json: { mcpServers: "{servers}", toolMs: "{tool_timeout_ms}" }
