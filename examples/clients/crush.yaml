# yaml-language-server: $schema=../../schema/client.json
# A client that is not built in:
#   mcp-rig probe --client examples/clients/crush.yaml
name: crush
title: Crush
command: [crush, run, --quiet, "{prompt}"]
version: [crush, --version]
api: chat
env:
  SCRIPTED_KEY: "{api_key}"
files:
  .config/crush/crush.json:
    options: { disable_provider_auto_update: true, disable_metrics: true }
    providers:
      scripted:
        type: openai-compat
        base_url: "{model_url}/v1"
        api_key: $SCRIPTED_KEY
        models:
          - id: "{model}"
            name: "{model}"
            context_window: 1000000
            default_max_tokens: 4096
            supports_attachments: true
    models:
      large: { provider: scripted, model: "{model}" }
      small: { provider: scripted, model: "{model}" }
    mcp: "{servers}"
server:
  stdio: { type: stdio, command: "{server_program}", args: "{server_args}" }
  http: { type: http, url: "{server_url}" }
