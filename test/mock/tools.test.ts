import { describe, expect, test } from "bun:test";
import { generateSample } from "../../src/mock/answering/sample.ts";
import { DEFAULT_CONFIG } from "../../src/mock/default-config.ts";
import { parseConfig } from "../../src/mock/load.ts";
import { mockSource } from "../../src/mock/source.ts";
import { schemaIssues } from "../../src/toolset/validate.ts";
import { jsonLines, rig } from "../support/binary.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer, SEARCH, sdkServer } from "../support/server.ts";
import { configArguments, notified, serve, textOf } from "./serve.ts";

const objectOf = (properties, more = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  ...more,
});
const CITY = objectOf({ city: { type: "string" } });
const text = (text) => ({ type: "text", text });

describe("mcp-rig mock", () => {
  const input = [
    '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}',
    '{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{}}',
    '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"echo","arguments":{"message":"hello"}}}',
    "",
  ].join("\n");

  test("answers three piped lines with its echo tool", async () => {
    const { stdout, code } = await rig(["mock"], { input });
    const replies = jsonLines(stdout).sort((a, b) => a.id - b.id);
    expect([code, ...replies.map(({ error }) => error)]).toEqual([0, undefined, undefined, undefined]);
    expect(replies[1].result.tools.map(({ name }) => name)).toEqual(["echo"]);
    expect(replies[2].result).toEqual({ content: [text("hello")], isError: false });
  });

  test("prints a default config that serves the same", async () => {
    const printed = (await rig(["mock", "--print-default-config"])).stdout;
    expect(JSON.parse(printed)).toEqual(DEFAULT_CONFIG);
    expect((await rig(configArguments(printed), { input })).stdout).toBe((await rig(["mock"], { input })).stdout);
  });
});

test("a tool checks its arguments, and echoes them when it has no text", async () => {
  await using server = await serve([
    { name: "plain", inputSchema: CITY },
    { name: "fails", response: { isError: true } },
    { name: "lax", inputSchema: CITY, validate: false },
  ]);
  expect((await server.call("plain")).result).toMatchObject({
    isError: true,
    content: [text(expect.stringContaining("city"))],
  });
  expect((await server.call("plain", { city: "a" })).result).toEqual({
    content: [text('{"city":"a"}')],
    isError: false,
  });
  expect((await server.call("fails", { a: 1 })).result).toEqual({ content: [text('{"a":1}')], isError: true });
  expect(textOf(await server.call("lax"))).toBe("{}");
  expect((await server.call("toString")).error.code).toBe(-32602);
});

test("the first case that matches answers, and each keeps its own sequence", async () => {
  const cases = [
    { when: { city: "San Remo" }, response: "first" },
    {
      when: { city: { $regex: "^San " } },
      responses: [{ error: { code: -32002, message: "Busy in {city}", data: { a: 1 } } }, "2", "3"],
    },
    { when: { city: "Loop" }, responses: ["a", "b"], cycle: true },
  ];
  await using server = await serve([{ name: "t", inputSchema: CITY, cases, responses: ["x", "y"] }]);
  expect((await server.call("t", { city: 5 })).result.isError).toBe(true);
  expect((await server.call("t", { city: "San Jose" })).error).toEqual({
    code: -32002,
    message: "Busy in San Jose",
    data: { a: 1 },
  });
  const answers = [];
  for (const city of ["San Remo", "Oslo", "San A", "Loop", "San B", "San C", "Loop", "Loop", "Oslo", "Oslo"]) {
    answers.push(textOf(await server.call("t", { city })));
  }
  expect(answers).toEqual(["first", "x", "2", "a", "3", "3", "b", "a", "y", "y"]);
});

test("unmatched: error shows the call and the nearest case", async () => {
  const cases = [{ when: { city: "Lisbon", days: 1 } }, { when: { city: "Oslo" }, response: "cold" }];
  const tools = [
    { name: "t", cases },
    { name: "fallback", cases, response: "mild" },
    { name: "strict", cases, response: "mild", unmatched: "error" },
    { name: "bare" },
  ];
  await using server = await serve({ unmatched: "error", tools });
  expect((await server.call("t", { city: "Olso" })).error).toEqual({
    code: -32602,
    message:
      'No case of t matches {"city":"Olso"}.\nThe nearest is cases[1], when {"city":"Oslo"}:\n- city: expected "Oslo", got "Olso"',
  });
  expect(textOf(await server.call("t", { city: "Oslo" }))).toBe("cold");
  expect(textOf(await server.call("fallback"))).toBe("mild");
  expect((await server.call("strict")).error.message).toContain("The nearest");
  expect((await server.call("bare")).error.message).toContain("It has no cases");
});

test.each([false, true])("every kind of answer arrives as ordered (2026-07-28: %p)", async (modern) => {
  const bytes = Buffer.from([0x89, 0x50, 0, 0xff]);
  const data = bytes.toString("base64");
  const whole = {
    content: [{ ...text("{n}"), extra: 1 }],
    structuredContent: { a: "{n}" },
    _meta: { id: 7 },
    custom: true,
  };
  const responses = {
    json: { json: { n: "{n}", words: "n is {n}" } },
    both: { text: "a", structuredContent: { n: "{n}" }, _meta: { n: "{n}" } },
    list: { json: ["{n}"] },
    literal: { text: "{n}", literal: true },
    whole: { result: whole },
    blocks: {
      content: [
        "{n}",
        { type: "text", file: "a.md" },
        { type: "image", file: "a.png" },
        { type: "audio", data, mimeType: "audio/wav" },
        { type: "resource", resource: { uri: "a://{n}", file: "a.png" } },
        { type: "link", uri: "a://{n}" },
      ],
    },
    padded: { text: "é", padTo: 5000 },
    paddedJson: { json: { a: 1 }, padTo: 5000 },
  };
  const tools = Object.entries(responses).map(([name, response]) => ({ name, response }));
  await using server = await serve(tools, { modern, files: { "a.png": bytes, "a.md": "\ufeff# Title" } });
  const call = async (name) => (await server.call(name, { n: 3 })).result;

  expect(await call("json")).toMatchObject({
    content: [text('{"n":3,"words":"n is 3"}')],
    structuredContent: { n: 3, words: "n is 3" },
  });
  expect(await call("both")).toMatchObject({ content: [text("a")], structuredContent: { n: 3 }, _meta: { n: "3" } });
  expect([textOf(await call("list")), (await call("list")).structuredContent]).toEqual(["[3]", undefined]);
  expect(textOf(await call("literal"))).toBe("{n}");
  expect(await call("whole"))[modern ? "toMatchObject" : "toEqual"](whole);
  expect((await call("blocks")).content).toEqual([
    text("3"),
    text("# Title"),
    { type: "image", data, mimeType: "image/png" },
    { type: "audio", data, mimeType: "audio/wav" },
    { type: "resource", resource: { uri: "a://3", mimeType: "image/png", blob: data } },
    { type: "resource_link", uri: "a://3", name: "a://3" },
  ]);
  for (const name of ["padded", "paddedJson"]) expect(Buffer.byteLength(textOf(await call(name)))).toBe(5000);
  expect(JSON.parse(textOf(await call("paddedJson")))).toEqual({ a: 1 });
});

test("literal holds for all that lies below it, until it is turned off", async () => {
  const cases = [
    { when: { n: 1 }, literal: false, response: "{n}" },
    { when: { n: 2 }, response: { text: "{n}", literal: false } },
  ];
  const tools = [
    { name: "t", cases, response: "{n}" },
    { name: "u", literal: false, response: "{n}" },
  ];
  await using server = await serve({ literal: true, tools });
  const replies = await Promise.all([...[1, 2, 3].map((n) => server.call("t", { n })), server.call("u", { n: 4 })]);
  expect(replies.map(textOf)).toEqual(["1", "2", "{n}", "4"]);
});

test("logs and progress come before the result", async () => {
  await using server = await serve([
    {
      name: "even",
      response: { progress: 2, delayMs: 10, logs: ["start {n}", { level: "error", logger: "db", data: { n: "{n}" } }] },
    },
    { name: "each", response: { progress: [{ progress: 0.5, message: "at {n}", delayMs: 1 }] } },
  ]);
  for (const name of ["even", "each"]) {
    await server.request("tools/call", { name, arguments: { n: 1 }, _meta: { progressToken: name } });
  }
  expect(server.lines.slice(1).map((line) => line.params ?? "result")).toEqual([
    { level: "info", data: "start 1" },
    { level: "error", logger: "db", data: { n: 1 } },
    { progressToken: "even", progress: 1, total: 2 },
    { progressToken: "even", progress: 2, total: 2 },
    "result",
    { progressToken: "each", progress: 0.5, message: "at 1" },
    "result",
  ]);
});

test("cancelling stops a delay, and the call changes nothing", async () => {
  await using server = await serve([
    { name: "slow", response: { logs: ["begun"], delayMs: 1e12, removeTools: ["slow"] } },
  ]);
  const requestId = server.start("tools/call", { name: "slow" });
  await server.next((line) => line.method === "notifications/message");
  server.send({ method: "notifications/cancelled", params: { requestId } });
  expect((await server.event(({ event }) => event === "tool_result")).outcome).toBe("cancelled");
  expect((await server.request("tools/list")).result.tools).toHaveLength(1);
  expect(await server.end()).toBe(0);
  expect(server.lines.filter(({ id }) => id === requestId)).toEqual([]);
});

const LOGIN = [
  { name: "login", responses: [{ text: "in", addTools: ["secret"], removeTools: ["login"] }, "again"] },
  { name: "secret", absent: true, response: "found" },
];

test("a response adds and removes tools, and says so", async () => {
  await using server = await serve(LOGIN);
  const names = async () => (await server.request("tools/list")).result.tools.map(({ name }) => name);
  expect([await names(), (await server.call("secret")).error.code]).toEqual([["login"], -32602]);
  await server.call("login");
  expect(notified(server, "tools/list_changed")).toHaveLength(1);
  expect([await names(), textOf(await server.call("secret"))]).toEqual([["secret"], "found"]);
  expect((await server.call("login")).error.code).toBe(-32602);
  expect(server.events("list_changed")).toMatchObject([{ reason: "login: addTools [secret], removeTools [login]" }]);
});

test("a response may define what it adds in place", async () => {
  const inner = { name: "inner", description: "Inner", response: "deep {a}" };
  const outer = { name: "outer", response: { addTools: [inner], removeTools: ["outer"] } };
  const adds = {
    addTools: [outer],
    addPrompts: [{ name: "p", text: "hi" }],
    addResources: [{ uri: "a://b", text: "body" }],
  };
  await using server = await serve([
    { name: "open", cases: [{ when: { a: 1 }, response: { addTools: [outer] } }], response: adds },
  ]);
  const tools = async () => (await server.request("tools/list")).result.tools;
  expect((await tools()).map(({ name }) => name)).toEqual(["open"]);
  expect((await server.request("prompts/list")).result.prompts).toEqual([]);
  await server.call("open");
  await server.call("outer");
  expect((await tools()).slice(1)).toEqual([
    { name: "inner", description: "Inner", inputSchema: { type: "object", properties: {} } },
  ]);
  expect(textOf(await server.call("inner", { a: "sea" }))).toBe("deep sea");
  expect((await server.request("prompts/get", { name: "p" })).result.messages[0].content.text).toBe("hi");
  expect((await server.request("resources/read", { uri: "a://b" })).result.contents[0].text).toBe("body");
});

test("clients share one listing, but not their changes or sequences", async () => {
  const source = mockSource(parseConfig(LOGIN));
  const [first, second] = [0, 1].map(() => source.open({ notify: async () => {} }));
  const context = { once: (_, compute) => compute() };
  expect(first.list()).toBe(second.list());
  await first.call("login", {}, context);
  expect(second.list().map(({ definition }) => definition.name)).toEqual(["login"]);
  expect(textOf(await second.call("login", {}, context))).toBe("in");
});

describe("a tool with an outputSchema and no response", () => {
  const outputSchema = objectOf({
    id: { type: "string", pattern: "^[A-Z]{3}-\\d{4}$" },
    at: { type: "string", format: "date-time" },
    mail: { type: "string", format: "email" },
    sizes: { type: "array", minItems: 2, uniqueItems: true, items: { type: "integer", minimum: 5, multipleOf: 5 } },
  });

  test("gives data that both SDK clients accept, the same for a call and a seed", async () => {
    const dataFrom = async (sdk, seed, TZ) => {
      await using server = await sdkServer(sdk, configArguments({ seed, tools: [{ name: "t", outputSchema }] }), {
        env: { TZ },
      });
      await server.client.listTools();
      const call = async (n) => (await server.client.callTool({ name: "t", arguments: { n } })).structuredContent;
      return [await call(1), await call(2)];
    };
    const [one, two] = await dataFrom("v1", 1, "UTC");
    expect(one).not.toEqual(two);
    expect(await dataFrom("v2", 1, "Pacific/Auckland")).toEqual([one, two]);
    expect((await dataFrom("v1", 2, "UTC"))[0]).not.toEqual(one);
  });

  test.each([
    ["a tree", objectOf({ kids: { type: "array", items: { $ref: "#" } } })],
    ["a dangling reference", objectOf({ a: { $ref: "#/$defs/gone" } })],
    ["draft 4 bounds", objectOf({ a: { type: "number", minimum: 0, exclusiveMinimum: true, maximum: 1 } })],
    ["awkward names", objectOf(JSON.parse('{"__proto__": {"type": "string"}, "constructor": {"type": "integer"}}'))],
  ])("fits %s", (_, schema) => {
    expect(schemaIssues(schema, generateSample(schema, "seed").data)).toEqual([]);
  });

  test("says so when nothing fits", async () => {
    await using server = await serve([{ name: "t", outputSchema: objectOf({ a: false }) }]);
    expect((await server.call("t")).error.message).toContain("Give it a response");
  });
});

test("odd definitions are served as written, and a remote $ref is never fetched", async () => {
  let fetched = 0;
  using host = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => Response.json({ fetched: ++fetched }) });
  const remote = objectOf({ a: { $ref: `${host.url}schema.json` } });
  const tools = [
    { name: `a.b/${"c".repeat(300)}`, inputSchema: { ...CITY, $schema: "http://json-schema.org/draft-04/schema#" } },
    { name: "remote", inputSchema: remote, outputSchema: remote },
  ];
  const broken = { name: "broken", title: null, target: 5 };
  await using server = await serve([...tools, { definition: broken }]);
  expect((await server.request("tools/list")).result.tools).toEqual([...tools, broken]);
  for (const { name } of [...tools, broken])
    expect((await server.call(name, { a: 1, city: "x" })).result.isError).toBe(false);
  expect(fetched).toBe(0);
});

test.each(["__proto__", "constructor"])("%s is just a name, of a tool and of an argument", async (name) => {
  const cases = [{ when: { [name]: "x" }, response: { json: { [name]: `got {${name}}` } } }];
  await using server = await serve([{ name, inputSchema: objectOf({ [name]: { type: "string" } }), cases }]);
  expect((await server.call(name)).result.isError).toBe(true);
  expect(textOf(await server.call(name, { [name]: "x" }))).toBe(`{"${name}":"got x"}`);
  expect(textOf(await server.call(name, { [name]: "y" }))).toBe(`{"${name}":"y"}`);
});

test("a built-in tool with no body keeps its canned reply, under the name that was called", async () => {
  const config = { extends: "builtin", tools: [{ name: "payments_get_balance", response: { delayMs: 1 } }] };
  await using server = await serve(config, { args: ["--mode", "gateway"] });
  const { result } = await server.call("payments___get_balance");
  expect(result.structuredContent).toMatchObject({ ok: true, tool: "payments___get_balance" });
});

test.each([
  ["full", "forecast"],
  ["gateway", "sky___forecast"],
  ["search", "forecast"],
  ["dynamic", "forecast"],
  ["dispatch", "forecast"],
])("%s mode works over a config", async (mode, name) => {
  const tools = [
    { name: "forecast", tags: ["zorblat"], inputSchema: CITY, response: "Dry in {city}" },
    { name: "other" },
  ];
  await using server = await serve({ name: "sky", tools }, { args: ["--mode", mode] });
  if (mode !== "full") {
    expect((await server.call(SEARCH, { query: "zorblat" })).result.structuredContent.tools).toMatchObject([{ name }]);
  }
  const args = { city: "Oslo" };
  const reply = await (mode === "dispatch"
    ? server.call("call_tool", { name, arguments: args })
    : server.call(name, args));
  expect(textOf(reply)).toBe("Dry in Oslo");
});

test("tools that share their cases through a YAML alias each have their own place in a sequence", async () => {
  const path = scratchFile(
    "config.yaml",
    "- { name: a, cases: &c [{ responses: [one, two] }] }\n- { name: b, cases: *c }",
  );
  await using server = rawServer(["--config", path]);
  await server.initialize();
  const call = async (name) => textOf(await server.request("tools/call", { name }));
  expect([await call("a"), await call("b"), await call("a")]).toEqual(["one", "one", "two"]);
});
