# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
name: pydantic-ai
title: Pydantic AI
command: ["{dir}/.venv/bin/python", ./agent.py, "{mcp_config}", "{model}", "{prompt}"]
version: ["{dir}/.venv/bin/python", -c, "import importlib.metadata as m; print(m.version('pydantic-ai-slim'))"]
api: responses
model: gpt-4.1
env:
  OTEL_SDK_DISABLED: "true"
files:
  mcp.json: { mcpServers: "{servers}" }
server:
  stdio: { command: "{server_program}", args: "{server_args}", options: { read_timeout: "{tool_timeout_s}" } }
  http: { url: "{server_url}", options: { read_timeout: "{tool_timeout_s}" } }
