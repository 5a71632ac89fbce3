"""Plays steps with either line of the official Python SDK's client and prints what it got.

../sdks.clients.ts describes the arguments.
"""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

import mcp
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def connect(target, args):
    server = mcp.StdioServerParameters(command=target, args=args) if args else target
    if hasattr(mcp, "Client"):
        async with mcp.Client(server) as client:
            yield client, client.protocol_version
        return
    transport = mcp.stdio_client(server) if args else streamable_http_client(server)
    async with transport as (read, write, *_), mcp.ClientSession(read, write) as session:
        yield session, (await session.initialize()).protocolVersion


def plain(result):
    return result.model_dump(mode="json", by_alias=True, exclude_unset=True)


async def list_tools(client, cursor=None):
    page = plain(await client.list_tools(cursor=cursor))
    return page["tools"] + (await list_tools(client, page["nextCursor"]) if page.get("nextCursor") else [])


async def main(steps, target, *args):
    async with connect(target, list(args)) as (client, protocol):
        results = [plain(await client.call_tool(**step)) if step else await list_tools(client) for step in json.loads(steps)]
    print(json.dumps({"protocol": protocol, "results": results}))


asyncio.run(main(*sys.argv[1:]))
