"""python agent.py MCP_CONFIG MODEL PROMPT"""

import sys

from strands import Agent
from strands.models.anthropic import AnthropicModel
from strands.tools.mcp import MCPClient

config, model, prompt = sys.argv[1:]
anthropic = AnthropicModel(model_id=model, max_tokens=4096)
agent = Agent(model=anthropic, tools=MCPClient.load_servers(config), callback_handler=None)
try:
    print(agent(prompt))
finally:
    agent.cleanup()
