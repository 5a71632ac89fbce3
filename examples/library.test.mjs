// A test of an MCP client against a mock in the same process. Run it with `node --test` or `bun test`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { startMock, startModel } from "mcp-rig";

const config = {
  tools: [{ name: "get_forecast", responses: [{ text: "Busy", isError: true }, { text: "Sunny in {city}" }] }],
};

async function forecast(client) {
  const result = await client.callTool({ name: "get_forecast", arguments: { city: "Oslo" } });
  return result.content[0].text;
}

test("the first call fails and the second succeeds", async () => {
  const mock = await startMock(config);
  const client = new Client({ name: "my-app", version: "1.0.0" });
  await client.connect(mock.transport());

  assert.equal(await forecast(client), "Busy");
  assert.equal(await forecast(client), "Sunny in Oslo");
  assert.deepEqual(
    mock.calls().map((call) => call.outcome),
    ["tool_error", "ok"],
  );

  mock.reset();
  assert.equal(await forecast(client), "Busy");
  await mock.close();
});

test("the same over HTTP", async () => {
  const mock = await startMock(config, { http: true });
  const client = new Client({ name: "my-app", version: "1.0.0" });
  await client.connect(new StreamableHTTPClientTransport(new URL(mock.url)));

  assert.equal(await forecast(client), "Busy");
  assert.deepEqual(mock.calls("get_forecast")[0].arguments, { city: "Oslo" });
  await client.close();
  await mock.close();
});

test("a scripted model asks for the call", async () => {
  const model = await startModel({ steps: [{ call: "get_forecast", arguments: { city: "Oslo" } }] });
  const response = await fetch(`${model.url}/v1/chat/completions`, {
    method: "POST",
    body: JSON.stringify({
      model: "any",
      messages: [{ role: "user", content: "What is the weather in Oslo?" }],
      tools: [{ type: "function", function: { name: "get_forecast" } }],
    }),
  });

  const [call] = (await response.json()).choices[0].message.tool_calls;
  assert.deepEqual(call.function, { name: "get_forecast", arguments: '{"city":"Oslo"}' });
  assert.equal(model.requests()[0].tools[0].name, "get_forecast");
  await model.close();
});
