"""python agent.py MCP_CONFIG MODEL PROMPT"""

import asyncio
import json
import sys
from pathlib import Path

from agents import Agent, Runner
from agents.mcp import MCPServerManager, MCPServerStdio, MCPServerStreamableHttp


def mcp_server(name, params):
    kind = MCPServerStreamableHttp if "url" in params else MCPServerStdio
    options = params.pop("options", {})
    return kind(params, name=name, **options)


async def main(config, model, prompt):
    servers = json.loads(Path(config).read_bytes())["mcpServers"]
    async with MCPServerManager([mcp_server(name, params) for name, params in servers.items()]) as manager:
        agent = Agent(name="Assistant", model=model, mcp_servers=manager.active_servers)
        result = await Runner.run(agent, prompt, max_turns=50)
        print(result.final_output)


asyncio.run(main(*sys.argv[1:]))
