import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { startChild } from "../../src/system/process/child-process.ts";
import { BINARY, cleanEnv, jsonLines, ROOT, rig } from "../support/binary.ts";
import { scriptedModel } from "../support/clients.ts";
import { has } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

async function started(...args) {
  const child = await startChild({ command: BINARY, args: ["model", "--json", ...args], env: cleanEnv() });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  return { url: (await next()).url, next, stop: child.stop, [Symbol.asyncDispose]: () => child.stop() };
}

async function ask(url, turns, tools = [{ type: "function", function: { name: "echo" } }]) {
  const messages = Array.from({ length: 2 * turns + 1 }, (_, at) => ({
    role: at % 2 ? "assistant" : "user",
    content: "Hi",
  }));
  const response = await fetch(`${url}/v1/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ messages, tools }),
  });
  return response.ok ? (await response.json()).choices[0].message : response.status;
}

test("the example script drives an agent through the example server, and each request is logged", async () => {
  const log = join(scratch(), "logs", "requests.jsonl");
  await using model = await started("--script", join(ROOT, "examples/model-script.yaml"), "--log-file", log);
  const server = JSON.stringify([BINARY, "mock", "--config", join(ROOT, "examples/weather.json")]);
  const env = { RIG_MODEL_URL: model.url, RIG_SERVER_COMMAND: server, RIG_PROMPT: "Weather?" };
  expect((await rig(["probe", "--be-agent", "sdk-v1"], { env })).code).toBe(0);

  expect(await model.next()).toMatchObject({ event: "request", api: "anthropic", turn: 0, results: [] });
  expect((await model.next()).results[0].text).toContain("Forecast for Lisbon");
  expect(jsonLines(readFileSync(log, "utf8")).map(({ body }) => body.messages.length)).toEqual([1, 3]);
  expect(model.url).toStartWith("http://127.0.0.1:");
  expect(await model.stop()).toMatchObject(has.signals ? { code: 0, forced: false } : { forced: true });
});

test("a conversation's own length picks the step, so agents and side requests do not disturb each other", async () => {
  await using model = scriptedModel([{ calls: [{ call: "echo" }, { call: "unknown" }] }, { say: "Second." }]);
  expect((await ask(model.url, 0, [])).content).toBe("The request offers no tools.");
  expect((await ask(model.url, 1)).content).toBe("Second.");
  expect((await ask(model.url, 0)).tool_calls.map((call) => call.function.name)).toEqual(["echo", "unknown"]);
  expect((await ask(model.url, 2)).content).toBe("Done.");
});

test("an error that is ordered some times gives way to the rest of its step", async () => {
  await using model = scriptedModel([{ error: { status: 429, times: 2 }, say: "At last." }]);
  expect([await ask(model.url, 0), await ask(model.url, 0), (await ask(model.url, 0)).content]).toEqual([
    429,
    429,
    "At last.",
  ]);
});

test("--strict gives the vendor's 400 for a sure rule, and only reports a likely one", async () => {
  const post = (url, tool) =>
    fetch(`${url}/v1/chat/completions`, {
      method: "POST",
      body: JSON.stringify({ messages: [], stream: true, tools: [{ type: "function", function: tool }] }),
    });
  const long = { name: "a".repeat(65) };
  await using lenient = await started();
  expect((await post(lenient.url, long)).status).toBe(200);
  expect(await lenient.next()).not.toHaveProperty("findings");

  await using model = await started("--strict");
  const refused = await post(model.url, long);
  expect([refused.status, (await refused.json()).error]).toEqual([
    400,
    {
      message:
        "Invalid 'tools[0].function.name': string too long. Expected a string with maximum length 64, but got a string with length 65 instead.",
      type: "invalid_request_error",
      param: "tools[0].function.name",
      code: "string_above_max_length",
    },
  ]);
  expect((await model.next()).findings).toMatchObject([
    { rule: "api-name-length", severity: "error", tool: long.name },
  ]);
  expect((await post(model.url, { name: "bare", parameters: { type: "object" } })).status).toBe(200);
  expect((await model.next()).findings).toMatchObject([{ rule: "api-root-properties", severity: "warning" }]);
});

test("a wrong script exits 2 with each fault's line", async () => {
  const script = scratchFile("script.yaml", "steps:\n  - cal: echo\n  - delayMs: 5\n");
  const { code, stderr } = await rig(["model", "--script", script]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/script.yaml:2:.*Did you mean "call"/);
  expect(stderr).toMatch(/script.yaml:3:.*needs one of say/);
});

test("a port in use, or no port at all, exits 2", async () => {
  await using taken = scriptedModel([]);
  expect(await rig(["model", "--port", new URL(taken.url).port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is in use"),
  });
  expect(await rig(["model", "--port", "http"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--port is "http"'),
  });
});

test("the log may not be the script", async () => {
  const script = scratchFile("script.yaml", "steps: [{ say: Hi }]\n");
  const { code, stderr } = await rig(["model", "--script", script, "--log-file", script]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("is the script")]);
});
