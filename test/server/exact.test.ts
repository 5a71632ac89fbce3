import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { bundleForNode } from "../../scripts/release/node-bundle.ts";
import { startMock } from "../../src/index.ts";
import { BINARY, cleanEnv, jsonLines } from "../support/binary.ts";
import { jsonText } from "../support/exact.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";
import { POST_HEADERS } from "../support/http.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { eachLine, mailbox, modernMeta, newClient, newLog } from "../support/server.ts";

const BIG = "9007199254740993";
const TEXT_SERVER = join(import.meta.dir, "../support/text-server.mjs");
const NODE_BUILD = scratch();
const RUNTIMES = { Bun: [BINARY], Node: [Bun.which("node"), join(NODE_BUILD, "main.js")] };
beforeAll(() => bundleForNode(NODE_BUILD));

function spawn(command, env = {}) {
  const child = Bun.spawn(command, { env: cleanEnv(env), stdin: "pipe", stderr: "ignore" });
  const lines = mailbox();
  eachLine(child.stdout, lines.put);
  const stop = async () => {
    child.kill();
    await child.exited;
  };
  return { child, lines, stop };
}

/** The rig, driven with text that the test never parses. `via` is how the client reaches it. */
async function textClient(command, { via = "stdio", modern = false } = {}) {
  const { logFile, events } = newLog();
  const http = via === "stdio" ? [] : ["--http", "0"];
  const { child, lines: printed, stop } = spawn([...command, ...http, "--log-file", logFile]);
  const lines = via === "stdio" ? printed : mailbox();
  const headers = { ...POST_HEADERS };
  let url = via === "stdio" ? undefined : new URL(/http\S+/.exec(await printed.next())[0]);
  if (via === "sse") {
    eachLine(
      (await fetch(new URL("/sse", url))).body,
      (line) => line.startsWith("data:") && lines.put(line.slice(6)),
    ).catch(() => {});
    url = new URL(await lines.next(), url);
  }

  async function send(method, params, id = BIG) {
    const meta = modern ? `"_meta":${JSON.stringify(modernMeta())}` : "";
    const body = `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":{${[params, meta].filter(Boolean)}}}`;
    if (!url) {
      child.stdin.write(`${body}\n`);
      return child.stdin.flush();
    }
    const name = /"name":"(\w+)"/.exec(params)?.[1];
    const routing = modern && { "mcp-protocol-version": "2026-07-28", "mcp-method": method, "mcp-name": name };
    const response = await fetch(url, { method: "POST", headers: { ...headers, ...routing }, body });
    if (response.headers.has("mcp-session-id")) headers["mcp-session-id"] = response.headers.get("mcp-session-id");
    const text = await response.text();
    if (via !== "sse") lines.put(text.replace(/^event: message\ndata: /, ""));
  }
  const request = async (...args) => (await Promise.all([send(...args), lines.next()]))[1];
  if (!modern) await request("initialize", '"protocolVersion":"2025-11-25"');
  const call = (name, args) => request("tools/call", `"name":"${name}","arguments":${args}`);
  return { send, lines, request, call, events, logFile, [Symbol.asyncDispose]: stop };
}

/** A file that lists the text server, which is reached over `kind`. */
async function upstream(kind, env = {}) {
  const server = kind === "stdio" ? undefined : spawn([process.execPath, TEXT_SERVER, kind], env);
  const entry = server ? { url: await server.lines.next() } : { command: process.execPath, args: [TEXT_SERVER], env };
  const args = ["--upstream", scratchFile("servers.json", { mcpServers: { s: entry } })];
  return { args, [Symbol.asyncDispose]: async () => server?.stop() };
}

/** Checks that any JSON, sent by `call`, is in the reply and the log as it was written. */
const comesBack = (client, call) =>
  fuzz(
    fc.asyncProperty(jsonText, async (json) => {
      const marked = `["<<",${json},">>"]`;
      const reply = await call(`{"value":${marked}}`);
      expect(reply).toContain(`"value":${marked}`);
      expect(reply).toContain(`"id":${BIG}`);
      expect(readFileSync(client.logFile, "utf8").split("\n").at(-3)).toContain(`"arguments":{"value":${marked}}`);
    }),
    40,
  );

describe.each(Object.keys(RUNTIMES))("on %s, any JSON comes back as it was sent", (runtime) => {
  const rig = RUNTIMES[runtime];
  const mock = [
    "--config",
    scratchFile("mock.json", { tools: [{ name: "echo", response: { json: { value: "{value}" } } }] }),
  ];

  test.each([
    ["stdio", false],
    ["stdio", true],
    ["http", false],
    ["http", true],
    ["sse", false],
  ])(
    "through a mock over %s (2026-07-28: %p)",
    async (via, modern) => {
      await using client = await textClient([...rig, ...mock], { via, modern });
      await comesBack(client, (args) => client.call("echo", args));
    },
    FUZZ_TIMEOUT,
  );

  describe.each(["stdio", "json", "events", "sse"])("with a real server on %s", (kind) => {
    test.each(kind === "sse" ? ["0"] : ["0", "1"])(
      "through the front, in dispatch mode (2026-07-28: %s)",
      async (MODERN) => {
        await using server = await upstream(kind, { MODERN });
        await using client = await textClient([...rig, ...server.args, "--mode", "dispatch"]);
        await comesBack(client, (args) => client.call("call_tool", `{"name":"s___echo","arguments":${args}}`));
      },
      FUZZ_TIMEOUT,
    );

    test(
      "through --passthrough, which keeps even the spelling",
      async () => {
        await using server = await upstream(kind);
        await using client = await textClient([...rig, ...server.args, "--passthrough"]);
        await comesBack(client, (args) => client.call("echo", args));
        const spelt = '["<<", 1.0, {"2": "\\u00e9", "1": 1E2},">>"]';
        expect(await client.call("echo", `{"value":${spelt}}`)).toContain(spelt);
      },
      FUZZ_TIMEOUT,
    );
  });

  test.each(["calls.json", "calls.yaml"])(
    "through the recording %s, which tells neighbouring ids apart",
    async (name) => {
      const file = join(scratch(), name);
      const values = [BIG, "9007199254740992", ...(await fc.sample(jsonText, { seed: 3, numRuns: 30 }))];
      await using server = await upstream("stdio");
      for (const args of [
        [...server.args, "--record", file],
        ["--config", file],
      ]) {
        await using client = await textClient([...rig, ...args]);
        for (const marked of values.map((json) => `["<<",${json},">>"]`)) {
          expect(await client.call("s___echo", `{"value":${marked}}`)).toContain(`{"type":"future","value":${marked}}`);
        }
      }
    },
  );

  test("and verify and report tell a logged id from its neighbour", async () => {
    await using client = await textClient([...rig, ...mock]);
    await client.call("echo", `{"value":${BIG}}`);
    const run = (...args) => Bun.spawnSync([...rig, ...args], { env: cleanEnv() });
    const expecting = (id) => scratchFile("expect.json", `{"calls":[{"tool":"echo","arguments":{"value":${id}}}]}`);
    const verdicts = [BIG, "9007199254740992"].map((id) => run("verify", client.logFile, "--expect", expecting(id)));
    expect(verdicts.map(({ exitCode }) => exitCode)).toEqual([0, 1]);
    expect(run("report", client.logFile, "--json").stdout.toString()).toContain(`"value": ${BIG}`);
  });
});

test("the library takes and gives a long whole number as a bigint", async () => {
  await using mock = await startMock({
    tools: [{ name: "next", response: { json: { id: "{id}", next: 2n ** 63n + 1n } } }],
  });
  const client = newClient("v1");
  await client.connect(mock.transport());
  const { structuredContent } = await client.callTool({ name: "next", arguments: { id: BigInt(BIG) } });
  expect(structuredContent).toEqual({ id: BigInt(BIG), next: 2n ** 63n + 1n });
  expect(mock.calls()[0].arguments).toEqual({ id: BigInt(BIG) });
});

test("long ids that a double cannot tell apart are not refused as repeats", async () => {
  const ids = { type: "array", uniqueItems: true, items: { type: "integer" } };
  const config = scratchFile("ids.json", { tools: [{ name: "a", inputSchema: { properties: { ids } } }] });
  await using client = await textClient([BINARY, "--config", config]);
  expect(await client.call("a", `{"ids":[${BIG},9007199254740992]}`)).toContain('"isError":false');
  expect(await client.call("a", '{"ids":[1,1]}')).toContain('"isError":true');
});

test("progress carries a token past 2^53", async () => {
  const config = scratchFile("slow.json", { tools: [{ name: "a", response: { text: "", progress: 1 } }] });
  await using client = await textClient([BINARY, "--config", config]);
  expect(await client.request("tools/call", `"name":"a","_meta":{"progressToken":${BIG}}`)).toContain(
    `"progressToken":${BIG}`,
  );
});

describe.each([
  ["stdio", "0"],
  ["stdio", "1"],
  ["json", "0"],
  ["events", "1"],
])("a real server on %s (2026-07-28: %s)", (kind, MODERN) => {
  test("has its null optional fields dropped and logged, and its other nulls kept", async () => {
    await using server = await upstream(kind, { MODERN });
    await using client = await textClient([BINARY, ...server.args]);
    const give = async (reply) =>
      JSON.parse(await client.call("s___give", JSON.stringify({ body: JSON.stringify(reply).slice(1, -1) })));
    const own = [
      { type: "future", annotations: null },
      { type: "text", text: "a", vendor: null },
    ];
    const nulls = { annotations: null, _meta: null };
    const content = [...own, { type: "resource", resource: { uri: "a:b", text: "", mimeType: null }, ...nulls }];
    const result = { content, structuredContent: null, isError: null, _meta: null };
    expect((await give({ result, error: null })).result).toEqual({
      content: [...own, { type: "resource", resource: { uri: "a:b", text: "" } }],
    });
    const data = { content: [], structuredContent: { content: null }, _meta: { annotations: null } };
    expect((await give({ result: data })).result).toEqual(data);
    expect((await give({ result: { content: null } })).result).toEqual({ content: [] });
    expect((await give({ error: { code: -32002, message: "No" }, result: null })).error).toEqual({
      code: -32002,
      message: "No",
    });
    expect(client.events("repair").filter(({ name }) => name)).toMatchObject([
      {
        server: "s",
        name: "give",
        reason: expect.stringMatching(/content\[2\]\.resource\.mimeType.*structuredContent.*_meta/),
      },
      { reason: "Dropped the null in content." },
    ]);
  });
});

test("a definition keeps its long numbers, and each repair to one is logged", async () => {
  const schema = `{"type":"object","properties":{"id":{"maximum":9223372036854775807,"default":null}}}`;
  await using server = await upstream("json", {
    TOOLS: `{"name":"a","title":null,"inputSchema":${schema}},{"name":"b"}`,
  });
  await using client = await textClient([BINARY, ...server.args]);
  expect(await client.request("tools/list", "")).toContain(`{"name":"s___a","inputSchema":${schema}}`);
  expect(client.events("repair").map(({ name, reason }) => [name, reason])).toEqual([
    [undefined, expect.stringContaining("null for capabilities.prompts and instructions")],
    ["a", "Dropped the null in title."],
    ["b", 'Added "type": "object" to inputSchema.'],
  ]);
});

test.each(["stdio", "http", "sse"])("over %s, requests that share an id each get their own reply", async (via) => {
  const tools = [
    { name: "slow", response: { result: { content: [{ type: "text", text: "slow", vendor: 1 }] }, delayMs: 300 } },
    { name: "denied", response: { error: { code: -32002, message: "No" } } },
  ];
  await using client = await textClient([BINARY, "--config", scratchFile("ids.json", { tools })], { via });
  await Promise.all(
    [
      ["slow", 7],
      ["denied", 7],
      ["denied", 8],
    ].map(([name, id]) => client.send("tools/call", `"name":"${name}"`, id)),
  );
  const replies = jsonLines(
    [await client.lines.next(), await client.lines.next(), await client.lines.next()].join("\n"),
  );
  expect(replies.map(({ id, error, result }) => [id, error?.code ?? result.content[0].vendor]).sort()).toEqual([
    [7, -32002],
    [7, 1],
    [8, -32002],
  ]);
  expect(
    client
      .events("tool_result")
      .map(({ tool, outcome }) => `${tool} ${outcome}`)
      .sort(),
  ).toEqual(["denied error", "denied error", "slow ok"]);
});
