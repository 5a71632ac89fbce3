import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { BINARY, cleanEnv, jsonLines, rig } from "../support/binary.ts";
import { needs } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { modernMeta, newLog, rawServer, SEARCH, sdkServer } from "../support/server.ts";

const MIB = 1024 * 1024;
const line = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const call = (id, name, args = {}) => line(id, "tools/call", { name, arguments: args });
const delays = scratchFile("delays.json", {
  tools: [
    { name: "soon", response: { text: "done", delayMs: 200 } },
    { name: "never", response: { text: "late", delayMs: 600_000 } },
  ],
});

test("a ping and a cancellation get their turn between costly calls, which keep their order", async () => {
  const inputSchema = { type: "object", properties: { s: { pattern: "^(a+)+\\1$" } } };
  await using server = rawServer(["--config", scratchFile("costly.json", { tools: [{ name: "t", inputSchema }] })]);
  await server.initialize();
  const ids = Array.from({ length: 200 }, (_, at) => 100 + at);
  await server.write(ids.map((id) => call(id, "t", { s: `${"a".repeat(60)}!` })).join(""));
  await server.reply(100);
  for (const requestId of ids.slice(1, -1)) server.send({ method: "notifications/cancelled", params: { requestId } });
  expect((await server.request("ping")).result).toEqual({});
  expect(server.lines.length).toBeLessThan(100);
  expect((await server.reply(299)).result.isError).toBe(true);
  expect(server.events("call_tool").map(({ id }) => id)).toEqual(ids);
  expect(server.events("tool_result").filter(({ outcome }) => outcome === "cancelled").length).toBeGreaterThan(100);
});

describe("protocol revisions", () => {
  test.each(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])("initialize agrees on %s", async (protocol) => {
    await using server = rawServer();
    expect((await server.initialize(protocol)).result).toMatchObject({
      protocolVersion: protocol,
      serverInfo: { name: "claude-desktop-mcp" },
    });
    expect((await server.request("ping")).result).toEqual({});
    expect((await server.request("no/such")).error.code).toBe(-32601);
  });

  test("--protocol narrows the offer, and the log keeps what was asked for", async () => {
    await using server = rawServer(["--protocol", "2025-03-26, 2025-06-18"]);
    expect((await server.request("server/discover", { _meta: modernMeta() })).error.code).toBe(-32601);
    expect((await server.initialize("2025-11-25")).result.protocolVersion).toBe("2025-06-18");
    expect(server.events("initialize")).toMatchObject([{ protocol: "2025-06-18", requested_protocol: "2025-11-25" }]);
  });

  test("with 2026-07-28 alone, a handshake client is refused and a newer one served", async () => {
    await expect(sdkServer("v1", ["--protocol", "2026-07-28"])).rejects.toThrow(/protocol version/i);
    await using server = await sdkServer("v2", ["--protocol", "2026-07-28"]);
    expect((await server.client.listTools()).tools).toHaveLength(108);
  });

  test("a client that discovers and then falls back is logged with the revision that it ends on", async () => {
    await using server = rawServer();
    await server.request("server/discover", { _meta: modernMeta() });
    await server.initialize("2025-11-25");
    expect(server.events("initialize").map(({ protocol }) => protocol)).toEqual(["2026-07-28", "2025-11-25"]);
    expect((await server.request("tools/list")).result.tools).toHaveLength(50);
  });

  test.each([true, false])(
    "the bytes logged follow what the era changes in a definition (modern: %p)",
    async (modern) => {
      const tools = [
        { name: "a", execution: { taskSupport: "forbidden" }, outputSchema: { type: "array" }, description: "é😀" },
      ];
      await using server = rawServer(["--config", scratchFile("c.json", { tools })], { modern });
      const json = JSON.stringify((await server.request("tools/list")).result.tools);
      expect(json.includes("execution")).toBe(!modern);
      expect(server.events("list_tools")).toMatchObject([
        { bytes: Buffer.byteLength(json), est_tokens: Math.ceil(json.length / 4) },
      ]);
    },
  );
});

describe("bad lines", () => {
  test.each([
    ["not json", -32700, null],
    ['{"id":7,"method":"ping"}', -32600, 7],
    ['{"jsonrpc":"2.0","id":"a","method":"ping","params":null}', -32600, "a"],
    ['{"jsonrpc":"2.0","id":7,"method":"ping","params":[]}', -32600, 7],
    ['{"jsonrpc":"2.0","id":7,"method":"ping","extra":1}', -32600, 7],
    ['{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600, null],
    ['{"jsonrpc":"2.0","id":7}', -32600, 7],
    ['[{"jsonrpc":"2.0","id":7,"method":"ping"}]', -32600, null],
    ["42", -32600, null],
  ])("%s gets %d, and the server carries on", async (text, code, id) => {
    const { stdout, stderr } = await rig([], { input: `${text}\n${line(1, "ping")}` });
    expect(jsonLines(stdout)).toMatchObject([
      { id, error: { code } },
      { id: 1, result: {} },
    ]);
    expect(jsonLines(stderr)[1]).toMatchObject({ event: "protocol_error", code });
  });

  test("blank lines, CRLF, a byte-order mark and a missing last line end are ordinary", async () => {
    const input = `\ufeff${line(1, "ping").trim()}\r\n\r\n  \n${line(2, "ping").trim()}`;
    expect(jsonLines((await rig([], { input })).stdout).map(({ id }) => id)).toEqual([1, 2]);
  });

  test("a character split across reads arrives whole", async () => {
    await using server = rawServer();
    const bytes = Buffer.from(line(1, "ping") + call(2, "orders_get_order", { order_id: "😀" }));
    const cut = bytes.indexOf("😀") + 2;
    await server.write(bytes.subarray(0, cut));
    await server.reply(1);
    await server.write(bytes.subarray(cut));
    expect((await server.reply(2)).result.structuredContent.arguments).toEqual({ order_id: "😀" });
  });
});

describe("limits", () => {
  const replies = async (input) =>
    jsonLines((await rig([], { input: input + line(9, "ping") })).stdout).sort((a, b) => a.id - b.id);

  test("a message of 16 MiB is served, and one byte more is refused", async () => {
    const ofSize = (id, size) => line(id, "ping", { pad: "x".repeat(size - line(id, "ping", { pad: "" }).length + 1) });
    expect(await replies(ofSize(1, 16 * MIB) + ofSize(2, 16 * MIB + 1))).toMatchObject([
      { id: 1, result: {} },
      { id: 2, error: { code: -32600, message: expect.stringContaining("16 MiB") } },
      { id: 9, result: {} },
    ]);
  });

  test("256 levels are served, and 257 or a million refused", async () => {
    const nested = (id, levels) =>
      `{"jsonrpc":"2.0","id":${id},"method":"ping","params":{"a":${"[".repeat(levels - 2)}${"]".repeat(levels - 2)}}}\n`;
    const refused = { error: { message: expect.stringContaining("256 levels") } };
    expect(await replies(nested(1, 256) + nested(2, 257) + nested(3, 1_000_000))).toMatchObject([
      { result: {} },
      refused,
      refused,
      { id: 9 },
    ]);
  });

  test("a query of 64 KiB is searched, and one byte more is refused", async () => {
    const search = (id, size) => call(id, SEARCH, { query: "refund ".padEnd(size, " ") });
    const [fits, over] = await replies(search(1, 65_536) + search(2, 65_537));
    expect(fits.result.structuredContent.tools).not.toBeEmpty();
    expect(over.result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("64 KiB") }] });
  });
});

describe("ending", () => {
  test("piped requests are answered and logged in order, though initialize has empty params", async () => {
    const input = line(1, "initialize", {}) + line(2, "tools/list", {}) + call(3, "storage_list_buckets");
    const { stdout, stderr, code } = await rig([], { input });
    expect([code, jsonLines(stdout).map(({ id, result }) => result && id)]).toEqual([0, [1, 2, 3]]);
    expect(jsonLines(stderr)).toMatchObject([
      { event: "startup" },
      { event: "initialize", client: null },
      { event: "list_tools" },
      { event: "call_tool", hidden: true },
      { event: "tool_result" },
      { event: "shutdown", reason: "end of input" },
    ]);
  });

  needs("shell")("a large reply reaches a reader that starts only after the server has finished", async () => {
    const script = `"$0" --tools 5000 --page-size all 2>"$HOME/log" | { until grep -q shutdown "$HOME/log"; do :; done 2>/dev/null; cat; }`;
    const env = cleanEnv({ PATH: "/usr/bin:/bin" });
    const child = Bun.spawn(["/bin/sh", "-c", script, BINARY], { env, stdin: new Blob([line(1, "tools/list")]) });
    expect((await child.stdout.json()).result.tools).toHaveLength(5000);
  });

  test("at end of input a slow reply is waited for, and one that stays unready is abandoned", async () => {
    const { stdout, stderr, code } = await rig(["--config", delays], { input: call(1, "never") + call(2, "soon") });
    expect([code, jsonLines(stdout).map(({ id }) => id)]).toEqual([0, [2]]);
    expect(jsonLines(stderr).slice(-2)).toMatchObject([
      { tool: "never", outcome: "cancelled" },
      { event: "shutdown", abandoned: 1 },
    ]);
  });

  test("a subscription and a cancelled call are not waited for", async () => {
    await using server = rawServer(["--config", delays], { modern: true });
    server.start("subscriptions/listen", { notifications: { toolsListChanged: true } });
    server.send({
      method: "notifications/cancelled",
      params: { requestId: server.start("tools/call", { name: "never" }) },
    });
    expect(await server.end()).toBe(0);
    expect(server.events("shutdown")[0]).not.toHaveProperty("abandoned");
  });

  needs("signals")("SIGTERM ends it in mid-call with the log complete", async () => {
    await using server = rawServer(["--config", delays]);
    server.start("tools/call", { name: "never" });
    await server.event(({ event }) => event === "call_tool");
    server.child.kill("SIGTERM");
    expect(await server.exited).toBe(0);
    expect(server.events().slice(-2)).toMatchObject([
      { outcome: "cancelled" },
      { event: "shutdown", reason: "SIGTERM" },
    ]);
    expect(await server.event(({ event }) => event === "shutdown")).toMatchObject({ abandoned: 1 });
  });

  needs("shell")("it exits when its stdout has no reader, though stdin stays open", async () => {
    const { logFile } = newLog();
    const script = `{ "$0" 2>/dev/null; echo "$?" >&2; } | { exec <&-; echo closed; }`;
    const child = Bun.spawn(["/bin/sh", "-c", script, BINARY], {
      env: cleanEnv({ MCP_LOG_FILE: logFile }),
      stdin: "pipe",
      stderr: "pipe",
    });
    await child.stdout.getReader().read();
    child.stdin.write(line(1, "ping"));
    await child.stdin.flush();
    expect(await child.stderr.text()).toBe("0\n");
    expect(jsonLines(readFileSync(logFile, "utf8")).at(-1)).toMatchObject({
      event: "shutdown",
      reason: "stdout closed",
    });
  });
});

test("a .env or bunfig.toml in the working folder changes nothing", async () => {
  const cwd = scratch({ ".env": "MCP_MODE=search\n", "bunfig.toml": 'preload = ["./missing.ts"]\n' });
  const { stderr, code } = await rig([], { cwd });
  expect([code, jsonLines(stderr)[0].mode]).toEqual([0, "full"]);
});

test("an argument named __proto__ is logged and echoed as received", async () => {
  await using server = rawServer();
  const args = JSON.parse('{"order_id":"1","__proto__":{"a":1}}');
  const { result } = await server.call("orders_get_order", args);
  for (const seen of [result.structuredContent, server.events("call_tool")[0]])
    expect(JSON.stringify(seen.arguments)).toBe(JSON.stringify(args));
});

test("a new walk through the pages forgets what the last one delivered", async () => {
  await using server = rawServer(["--page-size", "100"]);
  await server.call("storage_list_buckets");
  await server.request("tools/list", { cursor: (await server.request("tools/list")).result.nextCursor });
  await server.call("storage_list_buckets");
  await server.request("tools/list");
  await server.call("storage_list_buckets");
  expect(server.events("call_tool").map(({ hidden }) => hidden)).toEqual([false, false, true]);
});
