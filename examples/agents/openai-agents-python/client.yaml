# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
name: openai-agents-python
title: OpenAI Agents (Python)
command: ["{dir}/.venv/bin/python", ./agent.py, "{mcp_config}", "{model}", "{prompt}"]
version: ["{dir}/.venv/bin/python", -c, "import importlib.metadata as m; print(m.version('openai-agents'))"]
api: responses
model: gpt-4.1
env:
  OPENAI_AGENTS_DISABLE_TRACING: "1"
files:
  mcp.json: { mcpServers: "{servers}" }
server:
  stdio:
    {
      command: "{server_program}",
      args: "{server_args}",
      options: { client_session_timeout_seconds: "{tool_timeout_s}" },
    }
  http: { url: "{server_url}", options: { client_session_timeout_seconds: "{tool_timeout_s}" } }
