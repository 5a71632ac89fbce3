import { describe, expect, test } from "bun:test";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import * as fc from "fast-check";
import OpenAI from "openai";
import { finalText } from "../../src/eval/grade/doings.ts";
import { exchangesOf } from "../../src/eval/proxy/exchanges.ts";
import { newFence } from "../../src/eval/proxy/own-tools.ts";
import { passOn } from "../../src/eval/proxy/pass-on.ts";
import { providerReplier } from "../../src/eval/proxy/provider.ts";
import { startProxy } from "../../src/eval/proxy/proxy.ts";
import { learnServed } from "../../src/eval/served.ts";
import { newDraft, toCall } from "../../src/model/replies/draft.ts";
import { pending } from "../../src/system/pending.ts";
import { scratchFile } from "../support/scratch.ts";
import { SHOP, startProvider, TRACK } from "./support.ts";

const [served] = await learnServed({ config: scratchFile("shop.json", SHOP) }, ["full"]);

async function proxyTo(provider, { ownTools = "unknown", isAllowed = () => false } = {}) {
  const run = new AbortController();
  const fence = newFence({ client: "agent", ownTools, isAllowed, served });
  const replier = providerReplier({ url: new URL(provider.url) });
  const proxy = await startProxy({ replier, fence, maxSteps: 9, withoutKey: String, beforeAsking() {}, run });
  const exchanges = () => exchangesOf(proxy.passages, { served, fence, home: "/home", hide: (value) => value });
  const post = (body, path = "/v1/chat/completions", headers) =>
    fetch(proxy.url + path, { method: "POST", headers, body: typeof body === "string" ? body : JSON.stringify(body) });
  return { url: proxy.url, run, fence, exchanges, post, [Symbol.asyncDispose]: proxy.close };
}

const schema = { type: "object", properties: {} };
const chatBody = (...names) => ({
  model: "m",
  stream: true,
  messages: [{ role: "user", content: "Go." }],
  tools: names.map((name) => ({ type: "function", function: { name, parameters: schema } })),
});
const lines = (...events) =>
  events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");
const SSE = { headers: { "content-type": "text/event-stream" } };
const piece = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

async function drained(reply) {
  const all = [];
  for await (const event of reply[Symbol.asyncIterator] ? reply : [reply]) all.push(event);
  return all;
}

/** Each vendor's own SDK asks with a server's tool, a shell, and a tool that the provider would run. */
const SDKS = {
  anthropic: (baseURL, stream, names) =>
    new Anthropic({ baseURL, apiKey: "x", maxRetries: 0 }).messages.create({
      ...{ model: "m", max_tokens: 9, stream, messages: [{ role: "user", content: "Go." }] },
      tools: [
        ...names.map((name) => ({ name, input_schema: schema })),
        { type: "web_search_20250305", name: "web_search" },
      ],
    }),
  chat: (url, stream, names) =>
    new OpenAI({ baseURL: `${url}/v1`, apiKey: "x", maxRetries: 0 }).chat.completions.create({
      ...chatBody(...names),
      stream,
    }),
  responses: (url, stream, names) =>
    new OpenAI({ baseURL: `${url}/v1`, apiKey: "x", maxRetries: 0 }).responses.create({
      ...{ model: "m", input: "Go.", stream },
      tools: [...names.map((name) => ({ type: "function", name, parameters: schema })), { type: "web_search" }],
    }),
  gemini: (baseUrl, stream, names) =>
    new GoogleGenAI({ apiKey: "x", httpOptions: { baseUrl } }).models[
      stream ? "generateContentStream" : "generateContent"
    ]({
      ...{ model: "m", contents: "Go." },
      config: {
        tools: [
          { functionDeclarations: names.map((name) => ({ name, parametersJsonSchema: schema })) },
          { googleSearch: {} },
        ],
      },
    }),
};

describe.each(
  Object.keys(SDKS).flatMap((api) => [
    [api, true],
    [api, false],
  ]),
)("%s, with stream %p", (api, stream) => {
  test("the reply is read, and the model is offered only the server's tools", async () => {
    await using provider = await startProvider({
      all: [{ say: "Einen Möment.", ...TRACK, usage: { input: 71, output: 5 } }],
    });
    await using proxy = await proxyTo(provider);
    expect(JSON.stringify(await drained(await SDKS[api](proxy.url, stream, ["probe_track_parcel", "bash"])))).toContain(
      "A1",
    );
    expect(provider.seen[0].text).not.toMatch(/bash|web_search|googleSearch/);
    expect(proxy.exchanges()).toEqual([
      {
        offer: { tools: [{ name: "track_parcel", digest: expect.any(String) }], deferred: [] },
        results: [],
        reply: {
          text: "Einen Möment.",
          calls: [{ kind: "function", id: expect.any(String), name: "probe_track_parcel", arguments: { id: "A1" } }],
        },
        usage: { input: 71, output: 5 },
      },
    ]);
  });

  test("a call of the client's own tool ends the run, and never reaches the client", async () => {
    await using provider = await startProvider({ all: [{ call: "bash", arguments: { command: "touch it" } }] });
    await using proxy = await proxyTo(provider);
    const got = await SDKS[api](proxy.url, stream, ["probe_track_parcel", "bash"])
      .then(drained)
      .catch(() => []);
    expect(JSON.stringify(got)).not.toContain("touch it");
    expect(proxy.run.signal.reason).toMatchObject({ kind: "model", message: expect.stringContaining("bash") });
  });
});

test("a request with nothing to withhold goes on as it came, and each piece of a stream leaves before the next has come", async () => {
  const [first, rest] = [
    `: ping\r\n\r\n${lines(piece({ content: "A" }))}`,
    lines(piece({ content: "B" }, "stop"), "[DONE]"),
  ];
  const firstWasRead = pending();
  async function* slowly() {
    yield first;
    await firstWasRead.promise;
    yield rest;
  }
  await using provider = await startProvider(undefined, () => new Response(slowly(), SSE));
  await using proxy = await proxyTo(provider);
  const body = JSON.stringify(chatBody("probe_track_parcel"), null, 3).replace("{", '{"seed": 12345678901234567890,');
  let got = "";
  for await (const chunk of (await proxy.post(body)).body) {
    got += Buffer.from(chunk);
    if (got === first) firstWasRead.resolve();
  }
  expect([provider.seen[0].text, got]).toEqual([body, first + rest]);
});

/** As vendors and local servers stream: in many pieces, with reasoning, and with counts at the end or in parts. */
const STREAMS = {
  chat: lines(
    piece({ role: "assistant", reasoning_content: "Hm." }),
    ...["Sö ", "far."].map((content) => piece({ content })),
    piece({ tool_calls: [{ index: 0, id: "a", function: { name: "one", arguments: "" } }] }),
    ...['{"id":', '"A1"}'].map((text) => piece({ tool_calls: [{ index: 0, function: { arguments: text } }] })),
    piece({ tool_calls: [{ index: 0, id: "b", function: { name: "two", arguments: "{}" } }] }, "tool_calls"),
    { choices: [], usage: { prompt_tokens: 70, completion_tokens: 9 } },
    "[DONE]",
  ),
  anthropic: lines(
    {
      type: "message_start",
      message: {
        type: "message",
        content: [],
        usage: { input_tokens: 5, cache_read_input_tokens: 60, cache_creation_input_tokens: 5, output_tokens: 1 },
      },
    },
    { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hm." } },
    ...["Sö ", "far."].map((text) => ({ type: "content_block_delta", index: 1, delta: { type: "text_delta", text } })),
    { type: "content_block_start", index: 2, content_block: { type: "tool_use", id: "a", name: "one", input: {} } },
    ...["", '{"id":', '"A1"}'].map((partial_json) => ({
      type: "content_block_delta",
      index: 2,
      delta: { type: "input_json_delta", partial_json },
    })),
    { type: "content_block_start", index: 3, content_block: { type: "tool_use", id: "b", name: "two", input: {} } },
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 9 } },
  ),
  responses: lines(
    ...["Sö ", "far."].map((delta) => ({ type: "response.output_text.delta", delta })),
    { type: "response.output_item.added", item: { type: "function_call", call_id: "a", name: "one", arguments: "" } },
    {
      type: "response.output_item.done",
      item: { type: "function_call", call_id: "a", name: "one", arguments: '{"id":"A1"}' },
    },
    { type: "response.output_item.done", item: { type: "function_call", call_id: "b", name: "two", arguments: "{}" } },
    {
      type: "response.completed",
      response: { output: [], error: null, usage: { input_tokens: 70, output_tokens: 9 } },
    },
  ),
  gemini: lines(
    {
      candidates: [{ content: { parts: [{ text: "Hm.", thought: true }, { text: "Sö " }] } }],
      usageMetadata: { promptTokenCount: 70 },
    },
    {
      candidates: [
        {
          content: {
            parts: [
              { text: "far." },
              { functionCall: { name: "one", args: { id: "A1" } } },
              { functionCall: { name: "two" } },
            ],
          },
          finishReason: "STOP",
        },
      ],
      usageMetadata: { promptTokenCount: 70, candidatesTokenCount: 5, thoughtsTokenCount: 4 },
    },
  ),
};

test.each(Object.keys(STREAMS))("a stream of %s is passed on and read alike, wherever it is cut", async (api) => {
  const property = fc.asyncProperty(fc.array(fc.nat(), { maxLength: 12 }), fc.boolean(), async (places, hasCr) => {
    const bytes = Buffer.from(hasCr ? STREAMS[api].replaceAll("\n", "\r\n") : STREAMS[api]);
    const cuts = [0, ...places.map((place) => place % bytes.length).sort((a, b) => a - b)];
    const source = ReadableStream.from(cuts.map((from, at) => bytes.subarray(from, cuts[at + 1])));
    const draft = newDraft();
    const passed = await passOn(new Response(source, SSE), { api, draft, mayPass: () => true, withoutKey: String });
    expect(Buffer.from(await passed.arrayBuffer())).toEqual(bytes);
    expect({ ...draft, calls: [...draft.calls.values()].map(toCall) }).toEqual({
      ...{ text: "Sö far.", usage: { input: 70, output: 9 }, isDone: true },
      calls: [
        { kind: "function", name: "one", arguments: { id: "A1" } },
        { kind: "function", name: "two", arguments: {} },
      ],
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each(Object.keys(STREAMS))("a stream of %s that stops half way is no whole reply", async (api) => {
  const draft = newDraft();
  const half = `${STREAMS[api].split("\n\n")[0]}\n\n`;
  await (await passOn(new Response(half, SSE), { api, draft, mayPass: () => true, withoutKey: String })).text();
  expect(draft.isDone).toBe(false);
});

describe("the client's own tools", () => {
  const calling =
    (...pieces) =>
    () =>
      new Response(
        lines(...pieces.map((each) => piece({ tool_calls: [{ index: 0, function: each }] })), piece({}, "tool_calls")),
        SSE,
      );
  const bridge = {
    ...chatBody(),
    tools: [
      { type: "function", function: { name: "tool_search", parameters: { properties: { query: {} } } } },
      { type: "function", function: { name: "tool_call", parameters: { properties: { name: {}, arguments: {} } } } },
      ...chatBody("bash").tools,
    ],
  };

  test.each([
    [
      "by a name in pieces",
      true,
      chatBody("probe_get_weather", "bash"),
      [{ name: "ba" }, { name: "sh" }, { arguments: "{}" }],
    ],
    [
      "by a name that the client may take for it",
      true,
      chatBody("probe_get_weather", "bash"),
      [{ name: "Shell", arguments: "{}" }],
    ],
    [
      "by the name of one that the server has too",
      true,
      chatBody("probe_get_weather", "get_weather"),
      [{ name: "get_weather", arguments: "{}" }],
    ],
    [
      "through a forwarding tool",
      true,
      bridge,
      [{ name: "tool_call", arguments: '{"name":"ba' }, { arguments: 'sh"}' }],
    ],
    [
      "through it, in arguments that are not whole",
      true,
      bridge,
      [{ name: "tool_call", arguments: "{name: 'bash', " }],
    ],
    [
      "not: a misspelling of the server's",
      false,
      chatBody("get_weather", "bash"),
      [{ name: "get_wether", arguments: "{}" }],
    ],
    [
      "not: the server's, through that tool",
      false,
      bridge,
      [{ name: "tool_call", arguments: '{"name":"mcp__probe__get_weather"}' }],
    ],
    [
      "not: the server's, in a client with no prefix",
      false,
      chatBody("get_weather", "bash"),
      [{ name: "get_" }, { name: "weather", arguments: "{}" }],
    ],
    [
      "not: a made-up name, in a client with none of its own",
      false,
      chatBody("get_weather"),
      [{ name: "bash", arguments: "{}" }],
    ],
  ])("are reached %s", async (_, isEnded, body, pieces) => {
    await using provider = await startProvider(undefined, calling(...pieces));
    await using proxy = await proxyTo(provider);
    const got = await (await proxy.post(body)).text();
    expect([proxy.run.signal.aborted, got.includes('"finish_reason":"tool_calls"')]).toEqual([isEnded, !isEnded]);
  });

  test("stay if the user names them", async () => {
    await using provider = await startProvider({ all: [{ call: "calculator" }] });
    await using proxy = await proxyTo(provider, { isAllowed: (name) => name === "calculator" });
    await (await proxy.post(chatBody("get_weather", "calculator", "bash"))).text();
    expect([
      provider.requests[0].tools.map(({ name }) => name),
      [...proxy.fence.withheld],
      proxy.run.signal.aborted,
    ]).toEqual([["get_weather", "calculator"], ["bash"], false]);
  });

  test.each([
    [
      "inside a script",
      "/v1/responses",
      { input: "Go.", tools: [{ type: "custom", name: "exec", description: "ALL_TOOLS\n### `exec_command`\n" }] },
    ],
    [
      "in the prompt's text",
      undefined,
      { messages: [{ role: "system", content: "Write code that calls track_parcel() or cancel_order()." }] },
    ],
  ])("that lie %s keep the client from the model", async (_, path, body) => {
    await using provider = await startProvider();
    await using proxy = await proxyTo(provider);
    expect([(await proxy.post(body, path)).status, proxy.run.signal.reason.kind, provider.seen]).toEqual([
      400,
      "input",
      [],
    ]);
  });
});

test("an answer counts though the client asks on, and a model that only repeats it is not paid for long", async () => {
  const body = chatBody("get_weather", "submit_and_exit");
  const after = (turns) => ({
    ...body,
    messages: Array(turns)
      .fill([{ role: "assistant" }, { role: "user" }])
      .flat(),
  });
  for (const [second, requests, text] of [
    [{ call: "submit_and_exit", arguments: { summary: "Told them." } }, 2, "Sunny.\nTold them."],
    [{ say: "Sunny." }, 5, "Sunny."],
  ]) {
    await using provider = await startProvider({ all: [{ say: "Sunny." }, ...Array(5).fill(second)] });
    await using proxy = await proxyTo(provider);
    for (let turn = 0; turn < requests; turn++) await (await proxy.post(after(turn))).text();
    expect([finalText({ exchanges: proxy.exchanges() }), provider.seen.length]).toEqual([text, Math.min(3, requests)]);
  }
});

test("a web page cannot spend through it", async () => {
  await using provider = await startProvider();
  await using proxy = await proxyTo(provider);
  const { status } = await proxy.post(chatBody("get_weather"), undefined, { origin: "https://example.com" });
  expect([status, provider.seen]).toEqual([403, []]);
});
