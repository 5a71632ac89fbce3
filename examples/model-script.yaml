# yaml-language-server: $schema=../schema/model-script.json
# mcp-rig model --script examples/model-script.yaml
# Plays the model for an agent that is connected to: mcp-rig mock --config examples/weather.json
version: 1
steps:
  - call: get_forecast
    arguments: { city: Lisbon }
  - say: "The weather service says: {result}"
