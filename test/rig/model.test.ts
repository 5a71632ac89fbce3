import { expect, test } from "bun:test";
import { Agent, McpClient } from "@strands-agents/sdk";
import { AnthropicModel } from "@strands-agents/sdk/models/anthropic";
import OpenAI from "openai";
import { startMock, startModel, UserError } from "../../src/index.ts";
import { scratchFile } from "../support/scratch.ts";
import { unusedPort } from "../support/unused-port.ts";

const tool = (name) => ({ type: "function", function: { name, parameters: { type: "object", properties: {} } } });
const ask = async (model, tools) =>
  new OpenAI({ baseURL: `${model.url}/v1`, apiKey: "made-up", maxRetries: 0 }).chat.completions.create({
    model: "any",
    messages: [{ role: "user", content: "Hello" }],
    tools,
  });

test("a whole agent runs between a scripted model and a mock, and both sides are recorded", async () => {
  await using mock = await startMock({ tools: [{ name: "greet", response: "Hello, {name}" }] });
  await using model = await startModel({
    steps: [{ call: "greet", arguments: { name: "Ada" } }, { say: "It said: {result}" }],
  });
  const agent = new Agent({
    model: new AnthropicModel({
      apiKey: "made-up",
      modelId: "any",
      maxTokens: 100,
      clientConfig: { baseURL: model.url },
    }),
    tools: [new McpClient({ transport: mock.transport() })],
    printer: false,
  });
  expect(String(await agent.invoke("Greet Ada"))).toBe("It said: Hello, Ada");
  expect(mock.calls()).toMatchObject([{ tool: "greet", arguments: { name: "Ada" } }]);
  expect(model.requests()).toMatchObject([
    { api: "anthropic", turn: 0, tools: [{ name: "greet" }], results: [], body: { model: "any" } },
    { turn: 1, results: [{ text: "Hello, Ada", isError: false }] },
  ]);
});

test("it takes a file or nothing, and a script is copied, with every digit of a bigint", async () => {
  await using file = await startModel(scratchFile("s.yaml", "steps: [{ say: From a file }]"));
  await using empty = await startModel();
  const script = { steps: [{ call: "a", arguments: { id: 9007199254740993n } }] };
  await using exact = await startModel(script);
  script.steps[0].arguments.id = 1n;
  expect((await ask(file)).choices[0].message.content).toBe("From a file");
  expect((await ask(empty)).choices[0].message.content).toBe("Done.");
  const [call] = (await ask(exact, [tool("a")])).choices[0].message.tool_calls;
  expect(call.function.arguments).toBe('{"id":9007199254740993}');
});

test("only a strict model refuses what the vendor would, and it records why", async () => {
  await using strict = await startModel(undefined, { strict: true });
  await using lax = await startModel();
  await expect(ask(strict, [tool("a.b")])).rejects.toMatchObject({ status: 400 });
  await ask(strict, [tool("a_b")]);
  await ask(lax, [tool("a.b")]);
  expect([...strict.requests(), ...lax.requests()].map(({ findings }) => findings)).toMatchObject([
    [{ rule: "api-name-characters", severity: "error", tool: "a.b" }],
    [],
    undefined,
  ]);
});

test("close frees the port, can be repeated, and keeps the requests", async () => {
  const port = unusedPort();
  const model = await startModel(undefined, { port });
  await ask(model);
  await expect(startModel(undefined, { port })).rejects.toThrow("the port is in use");
  await Promise.all([model.close(), model.close()]);
  await using again = await startModel(undefined, { port });
  expect([again.url, model.requests().length, again.requests().length]).toEqual([model.url, 1, 0]);
});

test.each([
  [[{ steps: [{ sai: "a" }] }], 'steps[0] has no key "sai". Did you mean "say"?'],
  [[[{ say: "a" }]], "the script must be an object, not a list."],
  [[{ steps: [{ say: () => "a" }] }], "steps[0].say is a function"],
  [["missing.yaml"], "Cannot read the script missing.yaml"],
  [[undefined, { strikt: true }], 'Did you mean "strict"?'],
  [[undefined, { port: 70_000 }], "port must be at most 65535"],
])("wrong input %# is a UserError that names the cause", async (args, message) => {
  const error = await startModel(...args).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
});
