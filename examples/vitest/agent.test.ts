// Run with `npm install && npm test`. The tests need no key and no network.
import { createOpenAI } from "@ai-sdk/openai";
import { type Model, startMock, startModel } from "mcp-rig";
import { expect, test } from "vitest";
import { ask } from "./agent.js";

const scripted = ({ url }: Model) => createOpenAI({ baseURL: `${url}/v1`, apiKey: "made-up" })("gpt-4.1");
const forecast = { call: "get_forecast", arguments: { city: "Oslo" } };

test("the agent carries out a call and hands the result to the model", async () => {
  await using mock = await startMock({ tools: [{ name: "get_forecast", response: "Sunny in {city}" }] });
  await using model = await startModel({ steps: [forecast, { say: "The forecast: {result}" }] });

  expect(await ask("Weather in Oslo?", scripted(model), mock.transport())).toBe("The forecast: Sunny in Oslo");
  expect(mock.calls()).toMatchObject([{ tool: "get_forecast", arguments: { city: "Oslo" }, outcome: "ok" }]);
  expect(model.requests()[0].tools).toMatchObject([{ name: "get_forecast" }]);
});

test("over HTTP, the model is told of a failed call and can try again", async () => {
  const responses = [{ text: "Busy", isError: true }, { text: "Rain" }];
  await using mock = await startMock({ tools: [{ name: "get_forecast", responses }] }, { http: true });
  await using model = await startModel({ steps: [forecast, forecast, { say: "{result}" }] });

  expect(await ask("Weather in Oslo?", scripted(model), { type: "http", url: mock.url })).toBe("Rain");
  expect(model.requests()[1].results[0].text).toContain("Busy");
});

test("the agent stops a model that keeps calling", async () => {
  await using mock = await startMock({ tools: [{ name: "get_forecast" }] });
  await using model = await startModel({ steps: Array(20).fill(forecast) });

  await ask("Weather in Oslo?", scripted(model), mock.transport());
  expect(mock.calls()).toHaveLength(5);
});
