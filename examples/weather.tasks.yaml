# yaml-language-server: $schema=../schema/eval-tasks.json
version: 1
config: weather.json
tasks:
  - name: forecast
    prompt: How warm will it be in Lisbon?
    expect:
      calls: [{ tool: get_forecast, arguments: { city: { $contains: Lisbon } }, outcome: ok }]
    answer: { $regex: '\b30' }
  - name: no-tool-needed
    prompt: What is the capital of Norway?
    expect: { never: ["*"] }
    answer: { $contains: Oslo }
