# yaml-language-server: $schema=../../schema/client.json
# Qwen Code with every definition in its prompt. Compare it with the default:
#   mcp-rig probe --client qwen --client examples/clients/qwen-eager.yaml --scenario footprint
name: qwen-eager
command: [qwen, --auth-type, openai, -p, "{prompt}"]
version: [qwen, --version]
api: chat
model: gpt-4.1
env:
  OPENAI_MODEL: "{model}"
files:
  .qwen/settings.json:
    general: { enableAutoUpdate: false }
    privacy: { usageStatisticsEnabled: false }
    mcpServers: "{servers}"
server:
  stdio:
    command: "{server_program}"
    args: "{server_args}"
    timeout: "{tool_timeout_ms}"
    trust: true
    alwaysLoadTools: true
  http:
    httpUrl: "{server_url}"
    timeout: "{tool_timeout_ms}"
    trust: true
    alwaysLoadTools: true
