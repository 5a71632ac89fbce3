"""python agent.py MCP_CONFIG MODEL PROMPT"""

import asyncio
import json
import sys
from datetime import timedelta
from pathlib import Path

from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient


async def main(config, model, prompt):
    servers = json.loads(Path(config).read_bytes())["mcpServers"]
    for server in servers.values():
        if seconds := server.pop("timeout", None):
            server["session_kwargs"] = {"read_timeout_seconds": timedelta(seconds=seconds)}
    agent = create_agent(f"openai:{model}", await MultiServerMCPClient(servers).get_tools())
    result = await agent.ainvoke({"messages": [{"role": "user", "content": prompt}]})
    print(result["messages"][-1].text)


asyncio.run(main(*sys.argv[1:]))
