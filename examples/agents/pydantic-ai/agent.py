"""python agent.py MCP_CONFIG MODEL PROMPT"""

import json
import sys
from pathlib import Path

from fastmcp.client.transports import StdioTransport
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset


def toolset(name, server):
    transport = server.get("url") or StdioTransport(server["command"], server.get("args", []))
    return MCPToolset(transport, id=name, **server.get("options", {})).prefixed(name)


config, model, prompt = sys.argv[1:]
servers = json.loads(Path(config).read_bytes())["mcpServers"]
agent = Agent(f"openai-responses:{model}", toolsets=[toolset(name, server) for name, server in servers.items()])
print(agent.run_sync(prompt).output)
