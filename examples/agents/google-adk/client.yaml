# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: npm install --ignore-scripts
name: google-adk
title: Google ADK
command: [node, ./agent.mjs, "{mcp_config}", "{model}", "{prompt}"]
version: [node, -p, "require(process.argv[1]).version", "{dir}/node_modules/@google/adk/package.json"]
api: gemini
model: gemini-2.5-flash # ADK picks the provider by this name.
env:
  OTEL_SDK_DISABLED: "true"
