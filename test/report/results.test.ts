import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { reportText } from "../../src/report/terminal.ts";
import { agentFiles, agentServer } from "../support/agent.ts";
import { rig } from "../support/binary.ts";
import { fakeRun, reportOf } from "../support/events.ts";
import { front } from "../support/front.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer } from "../support/server.ts";

const text = (words) => ({ type: "text", text: words });
const reasons = (server) => server.events("tool_result").map(({ error, code }) => [error, code]);
const SHOP = scratchFile("shop.json", {
  tools: [
    { name: "fine", response: { text: "All is well" } },
    { name: "sorry", response: { text: "No order x9", isError: true } },
    { name: "busy", response: { error: { code: -32603, message: "Busy", data: { retry: 5 } } } },
    { name: "strict", inputSchema: { type: "object", required: ["id"] } },
  ],
});

test.each([
  ["full", false],
  ["full", true],
  ["dispatch", false],
])("a failed call's reason is logged and shown, in %s mode (2026-07-28: %p)", async (mode, modern) => {
  await using server = rawServer(["--config", SHOP, "--mode", mode], { modern });
  await server.initialize();
  for (const name of ["fine", "sorry", "busy", "strict", "nope"]) {
    await (mode === "dispatch" ? server.call("call_tool", { name, arguments: {} }) : server.call(name));
  }
  expect(reasons(server)).toEqual([
    [undefined, undefined],
    ["No order x9", undefined],
    ['Busy {"retry":5}', -32603],
    [expect.stringContaining("id"), undefined],
    [expect.stringContaining("Unknown tool: nope"), mode === "dispatch" ? undefined : -32602],
  ]);
  const [{ bytes }] = server.events("tool_result");
  const { stdout } = await rig(["report", "-", "--follow"], { input: readFileSync(server.logFile, "utf8") });
  expect(stdout).toMatch(/result +sorry: tool error, .* bytes, No order x9\n/);
  expect(stdout).toMatch(new RegExp(`ok, .* ${bytes} +fine `));
  expect(stdout).toMatch(/sorry .*\n +↳ No order x9\n.*busy .*\n +↳ Busy \{"retry":5\} \(code -32603\)\n/);
  expect(stdout).not.toContain("All is well");
});

/** Answers a call with the reply in its `hex` argument, which no redactor has seen. */
const ECHO = scratchFile(
  "echo.mjs",
  `import { createInterface } from "node:readline";
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line);
    const replies = {
      initialize: () => ({ result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "e", version: "1" } } }),
      "tools/list": () => ({ result: { tools: [{ name: "echo", inputSchema: { type: "object" } }] } }),
      "tools/call": () => JSON.parse(Buffer.from(params.arguments.hex, "hex")),
    };
    const reply = replies[method]?.() ?? { error: { code: -32601, message: "Method not found" } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  }`,
);

describe.each([
  ["--upstream", [], "e___echo"],
  ["--passthrough", ["--passthrough"], "echo"],
])("under %s", (_, flags, tool) => {
  test("a real server's error is redacted, and only then clipped", async () => {
    const env = { API_KEY: "S3kr1tOfTheEntry" };
    await using server = await front({ e: { command: process.execPath, args: [ECHO], env } }, flags);
    const answer = (reply, args = {}) =>
      server.call(tool, { ...args, hex: Buffer.from(JSON.stringify(reply)).toString("hex") });
    const failed = (fields) => ({ result: { content: [], isError: true, ...fields } });
    const padding = "word ".repeat(194);
    await answer(failed({ content: [text("Bad S3kr1tOfTheEntry"), text("or S3kr1tOfTheCall")] }), {
      password: "S3kr1tOfTheCall",
    });
    // Cut first, the address would lose its @, and with it what shows that this is a password.
    await answer({ error: { code: 7, message: `${padding}postgres://u:S3kr1tThatCrossesTheLimit@db/x ${padding}` } });
    await answer(
      failed({ structuredContent: { apiKey: "S3kr1tByName", env: [{ name: "TOKEN", value: "S3kr1tPair9" }] } }),
    );
    await answer(failed({}));
    expect(reasons(server)).toEqual([
      ["Bad [redacted]\nor [redacted]", undefined],
      [`${padding}postgres://u:[redacted]@db/x …`, 7],
      ['{"apiKey":"[redacted]","env":[{"name":"TOKEN","value":"[redacted]"}]}', undefined],
      [undefined, undefined],
    ]);
    expect(readFileSync(server.logFile, "utf8")).not.toContain("S3kr1t");
  });
});

test("the agent's errors are logged without secrets", async () => {
  await using agent = await agentServer(agentFiles());
  await agent.use("init_agent", { system_prompt: "Help." });
  const server_configs = { "postgres://u:S3kr1tWord@db/x": { LEVEL: "S3kr1tValue" } };
  await agent.use("install_servers", { server_names: ["a"], server_configs }).catch(() => {});
  expect(agent.events("tool_result").at(-1).error).toContain("postgres://u:[redacted]@db/x");
  expect(JSON.stringify(agent.events())).not.toContain("S3kr1t");
});

test("a debug log gives each call its reply, and an older one its error too", async () => {
  await using server = rawServer(["--config", SHOP, "--log-level", "debug"]);
  await server.initialize();
  const [fine, busy] = await Promise.all([server.call("fine"), server.call("busy")]);
  const older = server.events().map((event) => JSON.stringify({ ...event, error: undefined, code: undefined }));
  const report = reportOf(older);
  expect(report.runs[0].timeline.slice(-2)).toMatchObject([
    { tool: "fine", reply: fine.result },
    { tool: "busy", reply: busy.error, error: 'Busy {"retry":5}', code: -32603 },
  ]);
  expect(reportText(report)).toMatch(/fine .*\n +↳ .*All is well/);
});

test("a call that got no reply is not given another client's with the same id", () => {
  const run = fakeRun().call("a", {}, { outcome: "error", bytes: 0 });
  const report = reportOf(run.emit("message", { direction: "out", message: { id: 1, result: { tools: [] } } }).lines);
  expect(report.runs[0].timeline[0].reply).toBeUndefined();
  expect(reportText(report)).toMatch(/call +no reply/);
});
