import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { backOffMs } from "../../src/upstream/supervisor.ts";
import { rig } from "../support/binary.ts";
import { dataOf, front, namesOf, serversFile, startRunning, textOf } from "../support/front.ts";
import { needs } from "../support/platform.ts";
import { httpServer, rawServer as quirkyServer } from "../support/real-servers.ts";
import { scratch } from "../support/scratch.ts";
import { unusedPort } from "../support/unused-port.ts";

const keysOf = async (server) => [...new Set((await namesOf(server)).map((name) => name.split("___")[0]))];
const changed = (server, why) => server.event(({ event, reason }) => event === "list_changed" && reason === why);

test("the wait before a restart doubles, up to a minute", () => {
  expect([1, 2, 3, 7, 8, 5000].map(backOffMs)).toEqual([500, 1000, 2000, 32_000, 60_000, 60_000]);
});

test("servers that cannot start or list cost only their own tools, and are tried again ever later", async () => {
  await using server = await front({
    missing: { command: "/no/such" },
    loop: quirkyServer("loop"),
    good: quirkyServer(),
  });
  expect(await keysOf(server)).toEqual(["good"]);
  const reason = "Cannot start /no/such: it does not exist.";
  expect(await server.state("missing", "failed")).toMatchObject({ reason, retry_in_ms: 500 });
  expect(await server.state("missing", "failed")).toMatchObject({ reason, retry_in_ms: 1000 });
  const looped = await server.state("loop", "failed");
  expect(looped.reason).toContain("tools/list loops");
  await server.state("loop", "failed");
  expect(isAlive(looped.server_pid)).toBe(false);
});

test("servers start side by side, and a slow one joins the listing when it is ready", async () => {
  const GATE = join(scratch(), "open");
  const env = { MCP_UPSTREAM_WAIT_MS: "1" };
  await using server = await front({ slow: quirkyServer("gated", { GATE }), good: quirkyServer() }, [], { env });
  await Promise.all([server.state("slow", "late"), server.state("good", "ready")]);
  expect(await keysOf(server)).toEqual(["good"]);
  writeFileSync(GATE, "");
  await changed(server, "slow is ready");
  expect(await keysOf(server)).toEqual(["slow", "good"]);
});

test("a search names a server that is still starting, and waits for one whose entry gives it time", async () => {
  const GATE = join(scratch(), "open");
  const slow = quirkyServer("gated", { GATE });
  const options = { env: { MCP_UPSTREAM_WAIT_MS: "1" } };
  const args = ["--mode", "dispatch", "--search-tool-name", "find"];
  await using hasty = await front({ slow }, args, options);
  await using patient = await front({ slow: { ...slow, startup_timeout_sec: 60 } }, args, options);
  const found = patient.call("find", { query: "echo" });
  const called = patient.call("call_tool", { name: "slow___echo", arguments: {} });
  await patient.state("slow", "late");
  expect(dataOf(await hasty.call("find", { query: "echo" }))).toEqual({
    tools: [],
    weak: true,
    note: expect.stringContaining("may be among those that are unavailable"),
    unavailable: ['The tools of "slow" could not be searched. It is still starting.'],
  });
  writeFileSync(GATE, "");
  expect(Object.keys(dataOf(await found))).toEqual(["tools"]);
  expect(dataOf(await found).tools[0].name).toBe("slow___echo");
  expect((await called).result.isError).toBeUndefined();
});

test("a server that never answers is reported and started again", async () => {
  await using server = await front({ mute: quirkyServer("silent") }, [], { env: { MCP_UPSTREAM_TIMEOUT_MS: "100" } });
  expect(await namesOf(server)).toEqual([]);
  expect((await server.state("mute", "failed")).reason).toBe("The server did not answer the handshake within 0.1 s.");
  expect((await server.state("mute", "failed")).retry_in_ms).toBe(1000);
});

test("a server that dies fails its calls, loses its tools, and comes back", async () => {
  await using server = await front({ one: quirkyServer(), two: quirkyServer() });
  const before = dataOf(await server.call("one___pid"));
  const running = await startRunning(server, "one___hang");
  await server.call("one___die");
  expect((await server.reply(running.id)).result).toEqual({
    content: [
      { type: "text", text: expect.stringMatching(/"one" gave no answer.*exited with code 3 during tools\/call/) },
    ],
    isError: true,
  });
  expect(await server.state("one", "exited")).toMatchObject({
    reason: "The server exited with code 3. Its stderr ends:\n  out of cheese",
    server_pid: before,
    retry_in_ms: 500,
  });
  await changed(server, "one exited");
  expect(dataOf(await server.call("two___echo", { a: 1 }))).toEqual({ a: 1 });
  await changed(server, "one is ready");
  expect(dataOf(await server.call("one___pid"))).not.toBe(before);
});

test("a call that stays silent is cancelled, and its server is kept while it shows life", async () => {
  await using server = await front({ one: quirkyServer() }, [], { env: { MCP_UPSTREAM_CALL_TIMEOUT_MS: "100" } });
  expect(textOf(await server.call("one___hang"))).toContain("It was silent for 0.1 s, so the call was cancelled.");
  await server.call("one___echo");
  expect(server.events("upstream").map(({ state }) => state)).toEqual(["ready"]);
});

needs("signals")("a server that has frozen is replaced once a call to it is given up", async () => {
  await using server = await front({ one: quirkyServer() }, [], { env: { MCP_UPSTREAM_TIMEOUT_MS: "2000" } });
  const { server_pid } = await server.state("one", "ready");
  const { id } = await startRunning(server, "one___hang");
  process.kill(server_pid, "SIGSTOP");
  server.send({ method: "notifications/cancelled", params: { requestId: id } });
  await server.event(({ state, reason }) => state === "failed" && reason.includes("did not answer ping"));
  await server.state("one", "ready");
  expect(isAlive(server_pid)).toBe(false);
  expect(dataOf(await server.call("one___echo", { a: 1 }))).toEqual({ a: 1 });
});

test("calls go on in a new session when an HTTP server has forgotten the old one", async () => {
  await using http = httpServer("handshake");
  await using server = await front({ one: { url: http.url } });
  await namesOf(server);
  http.sessions.clear();
  const replies = await Promise.all([1, 2, 3].map((n) => server.call("one___echo", { n })));
  expect(replies.map(dataOf)).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
  expect(server.events("upstream").map(({ state }) => state)).toEqual(["ready", "exited", "ready"]);
  expect(server.events("list_changed")).toEqual([]);
});

test.each(["handshake", "modern", "sse"])(
  "a %s HTTP server that goes away in mid-call is taken up again",
  async (kind) => {
    await using http = httpServer(kind, { port: unusedPort() });
    await using server = await front({ one: { url: http.url } });
    const { id } = await startRunning(server, "one___hang");
    await http.stop();
    expect((await server.reply(id)).result.isError).toBe(true);
    await server.state("one", "failed");
    expect(await namesOf(server)).toEqual([]);
    expect(textOf(await server.call("one___echo"))).toContain("It is down, and will be started again.");
    await using _again = httpServer(kind, { port: http.port });
    await changed(server, "one is ready");
    expect(dataOf(await server.call("one___echo", { a: 1 }))).toEqual({ a: 1 });
  },
);

test("a deadline that is no number is refused", async () => {
  const { code, stderr } = await rig(["--upstream", serversFile({ one: quirkyServer() })], {
    env: { MCP_UPSTREAM_WAIT_MS: "8s" },
  });
  expect(code).toBe(2);
  expect(stderr).toContain('MCP_UPSTREAM_WAIT_MS is "8s". Use a whole number of milliseconds');
});

test("a 2026-07-28 server that was restarted between calls is listened to again", async () => {
  await using http = httpServer("modern", { port: unusedPort() });
  await using server = await front({ one: { url: http.url } });
  await namesOf(server);
  await http.stop();
  await using again = httpServer("modern", { port: http.port });
  again.state.tools.push("added_in_the_gap");
  await changed(server, "one changed its listing");
  expect(await namesOf(server)).toContain("one___added_in_the_gap");
});
