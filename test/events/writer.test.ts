import { expect, test } from "bun:test";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { memorySink } from "../../src/events/memory.ts";
import { commonFields, eventFields } from "../../src/events/schema.ts";
import { isSecretName } from "../../src/secrets/names.ts";
import { jsonLines, rig } from "../support/binary.ts";
import { needs } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { newLog, rawServer, SEARCH } from "../support/server.ts";

const calls = (count, size) =>
  Array.from({ length: count }, (_, id) => {
    const params = { name: "orders_get_order", arguments: { order_id: "x".repeat(size) } };
    return `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params })}\n`;
  }).join("");

test("the file and stderr get the same events, each fitting its schema; debug adds the raw messages", async () => {
  await using server = rawServer(["--log-level", "debug"]);
  await server.initialize();
  await server.request("tools/list");
  const reply = await server.call(SEARCH, { query: "refund" });
  await server.request("no/such");
  await server.end();
  await server.event(({ event }) => event === "shutdown");
  expect(server.stderr).toEqual(server.events());
  for (const { event, ...fields } of server.events())
    commonFields.extend(eventFields[event].shape).strict().parse(fields);
  expect(server.events("message").flatMap(({ direction, message }) => (direction === "out" ? message : []))).toEqual(
    server.lines,
  );
  expect(server.events("tool_result")[0].bytes).toBe(Buffer.byteLength(JSON.stringify(reply.result)));
});

needs("atomicAppends")("eight processes appending to one file tear no line", async () => {
  const { logFile, events } = newLog();
  await Promise.all(Array.from({ length: 8 }, () => rig(["--log-file", logFile], { input: calls(150, 9000) })));
  const runs = Object.values(Object.groupBy(events("call_tool"), ({ run }) => run));
  expect(runs.map((run) => run.length)).toEqual(Array(8).fill(150));
});

test("a killed process has logged every call that it answered", async () => {
  await using server = rawServer();
  server.write(calls(400, 1));
  await server.reply(100);
  server.child.kill("SIGKILL");
  await server.exited;
  expect(server.events("tool_result").map(({ id }) => id)).toEqual(
    expect.arrayContaining(server.lines.map(({ id }) => id)),
  );
});

test("a file that ends in mid-line does not swallow the next run's first event", async () => {
  const logFile = scratchFile("log.jsonl", '{"event":"call_to');
  await rig(["--log-file", logFile]);
  expect(JSON.parse(readFileSync(logFile, "utf8").split("\n")[1]).event).toBe("startup");
});

test.if(existsSync("/dev/full"))("a log file that fails gives one warning, and serving goes on", async () => {
  const { stdout, stderr, code } = await rig(["--log-file", "/dev/full"], { input: calls(3, 1) });
  expect([code, jsonLines(stdout).length]).toEqual([0, 3]);
  expect(stderr.match(/^mcp-rig: .*/gm)).toEqual([expect.stringContaining("the disk is full")]);
});

needs("shell")(
  "an unread stderr does not stall the server; what it missed is counted, and is in the file",
  async () => {
    // Bun reads a child's pipe whether or not we do, so this is a named pipe that nobody reads until later.
    const fifo = join(scratch(), "stderr");
    Bun.spawnSync(["mkfifo", fifo]);
    const unread = openSync(fifo, "r+");
    await using server = rawServer([], { stderr: unread });
    for (let n = 0; n < 100; n++) await server.call("orders_get_order", { order_id: "x".repeat(50_000) });
    const reader = Bun.spawn(["cat", fifo]);
    let text = "";
    const reading = (async () => {
      for await (const chunk of reader.stdout) text += Buffer.from(chunk).toString();
    })();
    while (!text.includes("stderr_dropped")) await server.call("payments_get_balance");
    await server.end();
    closeSync(unread);
    await reading;
    const shown = jsonLines(text);
    expect(shown.length + shown.reduce((sum, { stderr_dropped = 0 }) => sum + stderr_dropped, 0)).toBe(
      server.events().length,
    );
    expect(shown.filter((event) => event.arguments?.order_id).length).toBeLessThan(30);
  },
);

test("the events kept in memory are bounded, and the rest counted", () => {
  const sink = memorySink(1000);
  for (let n = 0; n < 5000; n++) sink.write(JSON.stringify({ n }));
  expect(sink.events().length).toBeLessThanOrEqual(100);
  expect([sink.events()[0].n, sink.events().at(-1).n]).toEqual([sink.dropped(), 4999]);
});

test("secret-like names are told from ordinary ones", () => {
  const secret = [
    "password",
    "apiKey",
    "API_KEY",
    "x-api-key",
    "GITHUB_TOKEN",
    "accessToken",
    "Authorization",
    "client_secret",
    "DB_PASS",
    "privateKey",
  ];
  const ordinary = [
    "max_tokens",
    "pageToken",
    "key",
    "author",
    "ticket_key",
    "path",
    "bypass",
    "secretary",
    "token_count",
  ];
  expect([...secret, ...ordinary].filter(isSecretName)).toEqual(secret);
});
