import { describe, expect, test } from "bun:test";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { BINARY, rig } from "../support/binary.ts";
import { dataOf, front, namesOf, serversFile, startRunning, textOf, toolsOf } from "../support/front.ts";
import { givenNames, has, signal, WINDOWS, writeProgram } from "../support/platform.ts";
import { httpServer, modernServer, rawServer as quirkyServer } from "../support/real-servers.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { rawServer, SEARCH, sdkServer } from "../support/server.ts";
import { unusedPort } from "../support/unused-port.ts";

const listing = (...tools) => quirkyServer("", { TOOLS: JSON.stringify(tools) });
const tool = (name, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });

describe.each([
  ["stdio with the handshake", () => quirkyServer(), "2025-11-25"],
  ["stdio with 2026-07-28", () => modernServer(), "2026-07-28"],
  ["HTTP with the handshake", () => httpServer("handshake"), "2025-11-25"],
  ["HTTP with 2026-07-28", () => httpServer("modern"), "2026-07-28"],
  ["SSE", () => httpServer("sse"), "2025-11-25"],
])("a server over %s", (_, make, protocol) => {
  test.each([false, true])("passes on results, progress and changes (2026-07-28 client: %p)", async (modern) => {
    const real = make();
    await using _http = real.url ? real : undefined;
    const cancelled = new Promise((onCancel) => real.state && Object.assign(real.state, { onCancel }));
    await using server = await front({ one: real.url ? { url: real.url } : real }, [], { modern });
    expect(await namesOf(server)).toContain("one___echo");
    expect(await server.state("one", "ready")).toMatchObject({ protocol });

    const echoed = await server.call("one___echo", { a: [1, "é"] });
    expect(dataOf(echoed)).toEqual({ a: [1, "é"] });
    expect(JSON.stringify(echoed)).not.toContain('"sdk"');

    const { id, progress } = await startRunning(server, "one___hang");
    expect(progress).toMatchObject({ progress: 1, total: 2 });
    server.send({ method: "notifications/cancelled", params: { requestId: id } });
    if (real.url) await cancelled;

    await server.call("one___add", { name: "later" });
    await server.event(({ event, list }) => event === "list_changed" && list === "tools");
    if (!modern) await server.next(({ method }) => method === "notifications/tools/list_changed");
    expect(await namesOf(server)).toContain("one___later");
  });
});

test("a stdio server is told of a cancellation", async () => {
  await using server = await front({ one: quirkyServer() });
  const { id } = await startRunning(server, "one___hang");
  server.send({ method: "notifications/cancelled", params: { requestId: id } });
  expect(dataOf(await server.call("one___cancelled"))).toHaveLength(1);
});

test("results and errors arrive as the server gave them", async () => {
  await using server = await front({ one: quirkyServer() });
  const result = {
    content: [{ type: "image", data: "AAAA", mimeType: "image/png", "x-own": 1 }],
    structuredContent: { a: null },
    isError: true,
    _meta: { trace: "t" },
  };
  expect((await server.call("one___give", { result })).result).toEqual(result);
  expect((await server.call("one___fail")).error).toEqual({
    code: -32050,
    message: "Quota used up",
    data: { retry: 7 },
  });
  expect((await server.call("echo")).error).toEqual({ code: -32602, message: "Unknown tool: echo" });
});

test("a tool with a shortened name is called by its real one", async () => {
  const names = ["x", "y"].map((end) => "long_".repeat(14) + end);
  await using server = await front({ one: listing(...names.map((name) => tool(name))) });
  const listed = await namesOf(server);
  expect(listed.map(({ length }) => length)).toEqual([39, 39]);
  for (const [at, name] of listed.entries()) expect(dataOf(await server.call(name))).toEqual({ called: names[at] });
});

test.each(["v1", "v2"])("one server's faulty definitions do not make the %s client refuse the listing", async (sdk) => {
  const file = serversFile({
    odd: listing(
      tool("nulls", { title: null, annotations: { title: null } }),
      { name: "bare" },
      tool("broken", { description: 5 }),
      tool("nulls"),
    ),
    good: listing(tool("fine")),
  });
  await using server = await sdkServer(sdk, ["--upstream", file]);
  const { tools } = await server.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["odd___nulls", "odd___bare", "good___fine"]);
  expect(server.events("upstream").findLast((event) => event.server === "odd").reason).toMatch(
    /"broken" of its tools is left out \(description/,
  );
});

test("definitions keep their unknown keys, and the nulls inside their schemas", async () => {
  const definition = { "x-own": 1, name: "a", inputSchema: { type: "object", properties: { b: { default: null } } } };
  await using server = await front({ one: listing(definition) });
  expect(JSON.stringify(await toolsOf(server))).toBe(JSON.stringify([{ ...definition, name: "one___a" }]));
});

test.each(["gateway", "search", "dynamic", "dispatch"])("a tool is key___tool in %s mode", async (mode) => {
  await using server = await front({ one: listing(tool("refund"), tool("other")) }, ["--mode", mode]);
  const found = (await server.call(SEARCH, { query: "refund" })).result.structuredContent.tools;
  expect(found[0].name).toBe("one___refund");
  const reply = await (mode === "dispatch"
    ? server.call("call_tool", { name: "one___refund", arguments: {} })
    : server.call("one___refund"));
  expect(dataOf(reply)).toEqual({ called: "refund" });
});

test("a child gets a minimal environment and its own, with variables filled in", async () => {
  const env = { GIVEN: "filled", OTHER_KEY: "ours", MCP_MODE: "full" };
  await using server = await front({ one: quirkyServer("", { OWN: "${GIVEN}" }) }, [], { env });
  const seen = dataOf(await server.call("one___env"));
  // Windows adds variables of its own to every process.
  if (WINDOWS) expect(Object.keys(seen).filter((name) => name in env)).toEqual([]);
  else expect(givenNames(seen)).toEqual(["HOME", "OWN", "PATH", "RIG_FRONTS", "TMPDIR"]);
  expect(seen.OWN).toBe("filled");
});

test("an HTTP server gets its headers, and the arguments that it wants in headers", async () => {
  await using http = httpServer("modern", { token: "t0ken" });
  const entry = { type: "http", url: http.url, headers: { Authorization: "Bearer ${TOKEN}" } };
  await using server = await front({ one: entry }, [], { env: { TOKEN: "t0ken" } });
  expect(dataOf(await server.call("one___headers", { region: "eu" }))).toMatchObject({
    authorization: "Bearer t0ken",
    "mcp-param-region": "eu",
  });
});

test("no secret reaches the log, even at the debug level", async () => {
  await using http = httpServer("handshake", { token: "the-right-one" });
  const crash = "console.error('bad key', process.env.PLAIN, process.argv.at(-1)); process.exit(1)";
  const entries = {
    one: quirkyServer("", { API_KEY: "s3cret-env", PLAIN: "s3cret-plain" }),
    refused: { url: `${http.url}?key=s3cret-query`, headers: { Authorization: "Bearer s3cret-header" } },
    crash: {
      command: process.execPath,
      args: ["-e", crash, "--", "--token=s3cret-flag"],
      env: { PLAIN: "s3cret-stderr" },
    },
  };
  await using server = await front(entries, ["--log-level", "debug"]);
  expect(textOf(await server.call("one___env"))).toContain("s3cret-env");
  expect(textOf(await server.call("one___echo", { deep: { password: "s3cret-arg" }, city: "Oslo" }))).toContain(
    "s3cret-arg",
  );
  expect((await server.state("refused", "failed")).reason).toContain("HTTP 401: Bad credentials: [redacted]");
  expect((await server.state("crash", "failed")).reason).toContain("bad key [redacted] --token=[redacted]");
  expect(server.events("call_tool").at(-1).arguments).toEqual({ deep: { password: "[redacted]" }, city: "Oslo" });
  expect(readFileSync(server.logFile, "utf8")).not.toContain("s3cret");
});

test.each([
  ["its input ends", (server) => server.end()],
  ["it is signalled", (server) => signal(server.child, has.signals ? "SIGTERM" : "SIGINT") ?? server.exited],
])("children and what they started end when %s", async (_, stop) => {
  await using server = await front({ one: quirkyServer("stubborn") });
  const pids = [dataOf(await server.call("one___pid")), dataOf(await server.call("one___fork"))];
  expect(pids.map(isAlive)).toEqual([true, true]);
  expect(await stop(server)).toBe(0);
  expect(pids.map(isAlive)).toEqual([false, false]);
});

describe("an entry that would start this same front again is skipped", () => {
  const folder = scratch();
  const file = join(folder, "servers.json");
  if (has.symlinks) symlinkSync(file, join(folder, "link.json"));

  test.each([
    ["by flag", { command: BINARY, args: ["--mode", "dispatch", "--upstream", file] }],
    [
      "by a link, from its own folder",
      { command: BINARY, args: [`--upstream=${has.symlinks ? "link" : "servers"}.json`], cwd: folder },
    ],
    ["by variable", { command: BINARY, env: { MCP_UPSTREAM: file } }],
    ["through a shell", { command: writeProgram(join(folder, "wrapper"), [BINARY, "--upstream", file]) }],
  ])("%s", async (_, self) => {
    writeFileSync(file, JSON.stringify({ mcpServers: { self, one: listing(tool("a")) } }));
    await using server = await front(file);
    expect(await namesOf(server)).toEqual(["one___a"]);
    expect((await server.state("self", "skipped")).reason).toBe("It would start this same front again.");
  });

  test("by its own port", async () => {
    const port = unusedPort();
    const file = serversFile({ self: { url: `http://127.0.0.1:${port}/mcp` } });
    await using server = rawServer(["--upstream", file, "--http", String(port)]);
    expect(await server.event(({ event }) => event === "upstream")).toMatchObject({ server: "self", state: "skipped" });
  });

  test("but another front, or a mock, is not", async () => {
    const inner = serversFile({ back: { command: BINARY, args: ["--upstream", file] }, one: listing(tool("a")) });
    const mcpServers = {
      inner: { command: BINARY, args: ["--upstream", inner], env: { MCP_UPSTREAM_WAIT_MS: "50000" } },
      fake: { command: BINARY, args: ["--tools", "1"] },
    };
    writeFileSync(file, JSON.stringify({ mcpServers }));
    await using server = await front(file);
    expect(await namesOf(server)).toEqual(["inner___one___a", expect.stringMatching(/^fake___/)]);
  });
});

describe("the upstream file", () => {
  test("may be VS Code's, with comments, and an entry that is off or faulty costs only itself", async () => {
    const lines = [
      '{ "servers": { // mine',
      '"off": {"command": "x", "disabled": true},',
      '"typo": {"comand": "x"},',
      '"unset": {"command": "${NOPE}"},',
      `"one": ${JSON.stringify(listing(tool("a")))},}}`,
    ];
    const file = scratchFile("mcp.json", lines.join("\n"));
    await using server = await front(file);
    expect(await namesOf(server)).toEqual(["one___a"]);
    expect(server.events("upstream").map(({ state, reason }) => [state, reason?.replace(file, "")])).toEqual([
      ["skipped", "It is disabled."],
      ["failed", expect.stringMatching(/^:3:\d+: servers.typo needs a "command" or a "url".$/)],
      ["failed", expect.stringMatching(/^:4:\d+: servers.unset cannot be used: \$\{NOPE\} is not set.$/)],
      ["ready", undefined],
    ]);
  });

  test.each([
    [{ tools: [] }, 'has no "mcpServers". It should look like'],
    [{ mcpservers: {} }, 'Is "mcpservers" a slip?'],
    [{ mcpServers: [] }, "mcpServers must be an object with a key for each server."],
    [{ mcpServers: {} }, "mcpServers holds no server."],
    [{ mcpServers: { a: { command: "x", args: "-y" } } }, 'mcpServers.a.args must be a list, not "-y".'],
    [{ mcpServers: { a: { url: "localhost/mcp" } } }, "is not an http:// or https:// address."],
  ])("is refused when nothing in it can be served: %j", async (content, message) => {
    const { code, stderr, stdout } = await rig(["--upstream", scratchFile("servers.json", content)]);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toContain(message);
  });
});
