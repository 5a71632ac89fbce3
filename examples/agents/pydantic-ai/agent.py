"""python agent.py MCP_CONFIG MODEL PROMPT"""

import asyncio
import json
import sys
from pathlib import Path

from fastmcp.client.transports import StdioTransport
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset


def toolset(name, server):
    transport = server.get("url") or StdioTransport(server["command"], server.get("args", []))
    return MCPToolset(transport, id=name, **server.get("options", {})).prefixed(name)


async def main(config, model, prompt):
    servers = json.loads(Path(config).read_bytes())["mcpServers"]
    toolsets = [toolset(name, server) for name, server in servers.items()]
    async with Agent(f"openai-responses:{model}", toolsets=toolsets) as agent:
        print((await agent.run(prompt)).output)


# Not run_sync(), which leaves the event loop open, and a stdio server with it.
asyncio.run(main(*sys.argv[1:]))
