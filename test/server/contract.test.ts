import { describe, expect, test } from "bun:test";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { httpServer, httpTransport } from "../support/http.ts";
import { scratchFile } from "../support/scratch.ts";
import { CLIENT_INFO, newClient, SEARCH, sdkServer } from "../support/server.ts";

const overHttp =
  (sdk, more = [], transport = (url) => httpTransport(sdk, url)) =>
  async (args, client) => {
    const server = await httpServer([...args, ...more]);
    await client.connect(transport(server.url));
    return { ...server, [Symbol.asyncDispose]: () => client.close().then(server[Symbol.asyncDispose]) };
  };
const overStdio = (sdk) => (args, client) => sdkServer(sdk, args, { client });

/** `remembers`: the server can tell this client's requests from another's. `duplex`: it can speak first. */
const WAYS = [
  { way: "stdio, handshake", sdk: "v1", start: overStdio("v1"), remembers: true, duplex: true },
  { way: "stdio, 2026-07-28", sdk: "v2", start: overStdio("v2"), remembers: true, duplex: true },
  { way: "HTTP, handshake", sdk: "v1", start: overHttp("v1"), remembers: true, duplex: true },
  { way: "HTTP, 2026-07-28", sdk: "v2", start: overHttp("v2"), remembers: false, duplex: true },
  {
    way: "HTTP, handshake, stateless",
    sdk: "v1",
    start: overHttp("v1", ["--stateless"]),
    remembers: false,
    duplex: false,
  },
  {
    way: "HTTP+SSE",
    sdk: "v1",
    start: overHttp("v1", [], (url) => new SSEClientTransport(new URL("/sse", url))),
    remembers: true,
    duplex: true,
  },
];

const CONFIG = scratchFile("contract.json", {
  tools: [
    { name: "count", responses: ["one", "two"] },
    { name: "slow", response: { text: "late", delayMs: 600_000, logs: ["begun"], progress: [{ progress: 1 }] } },
    { name: "denied", response: { error: { code: -32002, message: "No", data: { why: "policy" } } } },
    { name: "grow", response: { text: "grown", addTools: ["extra"] } },
    { name: "extra", absent: true },
    { name: "odd", response: { result: { content: [{ type: "text", text: "a", vendor: 1 }] } } },
    {
      name: "interview",
      ask: [
        {
          who: {
            elicit: { message: "Name?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } },
          },
        },
        { idea: { sample: "Greet {who.content.name}" }, dirs: { roots: true } },
      ],
      responses: ["{idea.content.text} in {dirs.roots.0.uri}", "second"],
    },
  ],
  resources: [1, 2, 3].map((n) => ({ uri: `test://${n}`, name: `r${n}`, text: `text ${n}` })),
  prompts: [1, 2, 3].map((n) => ({ name: `p${n}`, text: `prompt ${n}` })),
});

describe.each(WAYS)("$way", ({ sdk, start, remembers, duplex }) => {
  async function open(args, capabilities = {}, prepare = (_client) => {}) {
    const client = newClient(sdk, capabilities);
    prepare(client);
    const server = await start(args, client);
    const request = (method, params, options) => client.request({ method, params }, z.looseObject({}), options);
    const call = (name, args = {}, options = {}) =>
      sdk === "v1"
        ? client.callTool({ name, arguments: args }, undefined, options)
        : client.callTool({ name, arguments: args }, options);
    return { ...server, client, request, call };
  }

  test("the pages hold every tool once, and the log counts the bytes that were sent", async () => {
    await using server = await open(["--mode", "gateway"]);
    const tools = [];
    for (let cursor = null; cursor !== undefined; ) {
      const page = await server.request("tools/list", cursor ? { cursor } : {});
      tools.push(...page.tools);
      cursor = page.nextCursor;
    }
    const json = JSON.stringify(tools);
    const whole = { tool_count: 109, bytes: Buffer.byteLength(json), est_tokens: Math.ceil(json.length / 4) };
    expect(new Set(tools.map(({ name }) => name)).size).toBe(109);
    expect(server.events("list_tools")).toMatchObject([
      {
        ...whole,
        page: 1,
        delivered_count: 50,
        delivered_bytes: Buffer.byteLength(JSON.stringify(tools.slice(0, 50))),
        complete: false,
      },
      { ...whole, page: 2, delivered_count: 100, complete: false },
      {
        ...whole,
        page: 3,
        delivered_count: 109,
        delivered_bytes: whole.bytes,
        delivered_est_tokens: whole.est_tokens,
        complete: true,
      },
    ]);
    expect(server.events("list_tools").flatMap((event) => event.tools)).toEqual(tools.map(({ name }) => name));
    await expect(server.request("tools/list", { cursor: "nonsense" })).rejects.toMatchObject({ code: -32602 });
  });

  test("the built-in catalog has empty lists of resources, templates and prompts, and declares none", async () => {
    await using server = await open([]);
    expect(await server.request("resources/list", {})).toMatchObject({ resources: [] });
    expect(await server.request("resources/templates/list", {})).toMatchObject({ resourceTemplates: [] });
    expect(await server.request("prompts/list", {})).toMatchObject({ prompts: [] });
    await expect(server.request("prompts/get", { name: "a" })).rejects.toThrow("Method not found");
    expect(Object.keys(server.client.getServerCapabilities()).sort()).toEqual(["logging", "tools"]);
  });

  test("the client is named once, and a tool past the pages that it took is hidden", async () => {
    await using server = await open([]);
    await server.request("tools/list", {});
    await server.call("orders_get_order", { order_id: "1" });
    await server.call("storage_list_buckets");
    await server.call(SEARCH, { query: "refund" });
    const calls = server.events("call_tool");
    expect(calls.map(({ hidden }) => hidden)).toEqual([false, remembers, true]);
    expect(server.events("initialize").filter(({ run }) => run === calls[0].run)).toMatchObject(
      [
        {
          client: CLIENT_INFO.name,
          client_version: CLIENT_INFO.version,
          protocol: sdk === "v1" ? "2025-11-25" : "2026-07-28",
          conn: calls[0].conn,
        },
      ].map((event) => JSON.parse(JSON.stringify(event))),
    );
  });

  test("a found tool can be called, and wrong calls are told apart", async () => {
    await using server = await open(["--mode", "search"]);
    const found = await server.call(SEARCH, { query: "refund a charge" });
    expect(JSON.parse(found.content[0].text)).toEqual(found.structuredContent);
    expect(found.structuredContent.tools[0].name).toBe("payments_refund_charge");
    const result = await server.call("payments_refund_charge", { charge_id: "ch_1" });
    expect(result.structuredContent).toMatchObject({
      ok: true,
      tool: "payments_refund_charge",
      domain: "payments",
      arguments: { charge_id: "ch_1" },
    });
    const invalid = await server.call("payments_refund_charge", { amount: "ten" });
    expect(invalid).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/charge_id[\s\S]*amount/) }],
    });
    await expect(server.call("nothing")).rejects.toMatchObject({ code: -32602 });
    expect(server.events("tool_result").map(({ outcome }) => outcome)).toEqual([
      "ok",
      "ok",
      "invalid_arguments",
      "unknown_tool",
    ]);
  });

  test("sequences advance, and ordered errors, odd keys and every kind of list arrive as written", async () => {
    await using server = await open(["--config", CONFIG, "--page-size", "2"]);
    for (const text of ["one", "two", "two"])
      expect((await server.call("count")).content).toEqual([{ type: "text", text }]);
    await expect(server.call("denied")).rejects.toMatchObject({ code: -32002, data: { why: "policy" } });
    expect((await server.request("tools/call", { name: "odd" })).content).toEqual([
      { type: "text", text: "a", vendor: 1 },
    ]);
    for (const kind of ["resources", "prompts"]) {
      const first = await server.request(`${kind}/list`, {});
      const last = await server.request(`${kind}/list`, { cursor: first.nextCursor });
      expect([first[kind].length, last[kind].length, last.nextCursor]).toEqual([2, 1, undefined]);
      await expect(server.request("tools/list", { cursor: first.nextCursor })).rejects.toMatchObject({ code: -32602 });
    }
    await expect(server.request("resources/read", { uri: "test://none" })).rejects.toMatchObject({
      code: sdk === "v1" ? -32002 : -32602,
    });
  });

  test.if(duplex)("progress arrives, and a cancelled call is logged as that", async () => {
    await using server = await open(["--config", CONFIG]);
    const abort = new AbortController();
    await expect(server.call("slow", {}, { signal: abort.signal, onprogress: () => abort.abort() })).rejects.toThrow();
    while (!server.events("tool_result").length) await server.request("prompts/list", {});
    expect(server.events("tool_result")).toMatchObject([{ tool: "slow", outcome: "cancelled", bytes: 0 }]);
  });

  test.if(duplex)("a change to the listing is announced", async () => {
    await using server = await open(["--config", CONFIG]);
    let heard = false;
    const method = sdk === "v1" ? ToolListChangedNotificationSchema : "notifications/tools/list_changed";
    server.client.setNotificationHandler(method, () => {
      heard = true;
    });
    if (sdk === "v2") await server.client.listen({ toolsListChanged: true });
    // A handshake client over HTTP opens its stream in the background, and may miss the first.
    while (!heard) await server.call("grow");
    expect((await server.request("tools/list", {})).tools.map(({ name }) => name)).toContain("extra");
    expect(server.events("list_changed")[0]).toMatchObject({ list: "tools" });
  });

  test(
    duplex
      ? "the client's answers reach the template, and the rounds use one step of a sequence"
      : "asking the client fails at once",
    async () => {
      const answers = [
        [ElicitRequestSchema, "elicitation/create", () => ({ action: "accept", content: { name: "Ada" } })],
        [
          CreateMessageRequestSchema,
          "sampling/createMessage",
          ({ params }) => ({ model: "m", role: "assistant", content: params.messages[0].content }),
        ],
        [ListRootsRequestSchema, "roots/list", () => ({ roots: [{ uri: "file:///work" }] })],
      ];
      await using server = await open(
        ["--config", CONFIG],
        { elicitation: { form: {} }, sampling: {}, roots: {} },
        (client) => {
          for (const [schema, method, answer] of answers)
            client.setRequestHandler(sdk === "v1" ? schema : method, answer);
        },
      );
      const { content, isError } = await server.call("interview");
      if (duplex) expect(content[0].text).toBe("Greet Ada in file:///work");
      else expect([isError, content[0].text]).toEqual([true, expect.stringContaining("Cannot request input")]);
      expect(server.events("call_tool").filter(({ resumed }) => !resumed)).toHaveLength(1);
    },
  );
});
