# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: npm install --ignore-scripts
name: strands
title: Strands
command: [node, ./agent.mjs, "{mcp_config}", "{model}", "{prompt}"]
version: [node, -p, "require(process.argv[1]).version", "{dir}/node_modules/@strands-agents/sdk/package.json"]
api: anthropic
model: claude-sonnet-4-5
env:
  OTEL_SDK_DISABLED: "true"
