# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: npm install --ignore-scripts
name: claude-agent-sdk
title: Claude Agent SDK
command: [node, ./agent.mjs, "{mcp_config}", "{model}", "{prompt}"]
version:
  [node, -p, "require(process.argv[1]).version", "{dir}/node_modules/@anthropic-ai/claude-agent-sdk/package.json"]
api: anthropic
model: default
env:
  CLAUDE_CONFIG_DIR: "{home}/.claude"
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
  DISABLE_TELEMETRY: "1"
  MCP_TOOL_TIMEOUT: "{tool_timeout_ms}"
files:
  mcp.json: { mcpServers: "{servers}" }
server:
  http: { type: http, url: "{server_url}" }
