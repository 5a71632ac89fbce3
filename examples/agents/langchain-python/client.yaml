# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
name: langchain-python
title: LangChain (Python)
command: ["{dir}/.venv/bin/python", ./agent.py, "{mcp_config}", "{model}", "{prompt}"]
version: ["{dir}/.venv/bin/python", -c, "import importlib.metadata as m; print(m.version('langchain-mcp-adapters'))"]
api: chat
model: gpt-4.1
env:
  LANGSMITH_TRACING: "false"
files:
  mcp.json: { mcpServers: "{servers}" }
server:
  stdio: { command: "{server_program}", args: "{server_args}", transport: stdio, timeout: "{tool_timeout_s}" }
  http: { url: "{server_url}", transport: http, timeout: "{tool_timeout_s}" }
