# yaml-language-server: $schema=../../../schema/client.json
# First, in this folder: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
name: strands-python
title: Strands (Python)
command: ["{dir}/.venv/bin/python", ./agent.py, "{mcp_config}", "{model}", "{prompt}"]
version: ["{dir}/.venv/bin/python", -c, "import importlib.metadata as m; print(m.version('strands-agents'))"]
api: anthropic
model: claude-sonnet-4-5
env:
  OTEL_SDK_DISABLED: "true"
