/** Requests that could freeze a server get an answer from the binary, and it goes on serving. */
import { expect, test } from "bun:test";
import { rig } from "../support/binary.ts";
import { fakeRun } from "../support/events.ts";
import { httpServer, rawHttp } from "../support/http.ts";
import { needs } from "../support/platform.ts";
import { filterSchema, nestedFilter } from "../support/schemas.ts";
import { scratch } from "../support/scratch.ts";
import { configArguments, serve, textOf } from "./serve.ts";

const AWKWARD = `${"a".repeat(60)}!`;
/** The backreference rules out remembering what was tried. */
const ENDLESS = "^(a+)+\\1$";
const LIMIT = /stopped at the limit of [\d,]+ steps/;
const withCases = (...cases) => [{ name: "t", cases, response: "no case" }];

test("a filter nested 100 deep is forwarded, and a fault at its bottom is named", async () => {
  await using server = await serve([{ name: "q", inputSchema: filterSchema(), response: "ran" }], {
    args: ["--mode", "dispatch"],
  });
  const call = (leaf) => server.call("call_tool", { name: "q", arguments: { filter: nestedFilter(100, leaf) } });
  expect(textOf(await call())).toBe("ran");
  expect(textOf(await call({}))).toContain("op is required but missing");
});

test("a $regex that explodes finds its match", async () => {
  await using server = await serve(withCases({ when: { s: { $regex: "^(?:(a+)+$|a+!)" } }, response: "matched" }));
  expect(textOf(await server.call("t", { s: AWKWARD }))).toBe("matched");
});

test("the $regex of a recording, with its lookaheads and backreferences, reads a megabyte", async () => {
  const $regex = "^key=(?=(.*?&b=))\\1(?:)(?=(.*?&c=))\\2(?:).*;$";
  await using server = await serve(withCases({ when: { s: { $regex, $options: "s" } }, response: "matched" }));
  const text = `key=${"x\n".repeat(500_000)}&b=1&c=2`;
  expect(textOf(await server.call("t", { s: `${text};` }))).toBe("matched");
  expect(textOf(await server.call("t", { s: text }))).toBe("no case");
});

test.each([
  ["a $regex", withCases({ when: { s: { $not: { $regex: ENDLESS } } }, response: "x" }), { s: AWKWARD }, LIMIT],
  [
    "made-up data",
    [{ name: "t", outputSchema: { properties: { a: { minItems: 2 ** 31 } }, required: ["a"] } }],
    {},
    LIMIT,
  ],
  ["a template", [{ name: "t", response: "{s}".repeat(1000) }], { s: "x".repeat(2 ** 20) }, /limit of 64 MiB/],
  [
    "a JSON template",
    [{ name: "t", response: { json: Array(1000).fill("{s}") } }],
    { s: ["x".repeat(2 ** 20)] },
    /64 MiB/,
  ],
])("%s that passes its limit is an error that names it", async (_, tools, args, message) => {
  await using server = await serve(tools);
  expect((await server.call("t", args)).error).toMatchObject({ code: -32603, message: expect.stringMatching(message) });
  expect((await server.request("ping")).result).toEqual({});
});

test("a fault whose glob gives up on a name is an error too", async () => {
  await using server = await serve({ tools: [{ name: "t" }], faults: [{ tool: "*?b", do: "hang" }] });
  expect((await server.call("a".repeat(2_000_000))).error.message).toMatch(LIMIT);
});

test("a long URI is matched against a template with many variables", async () => {
  await using server = await serve({ resources: [{ uriTemplate: "x://{a}-{b}-{c}-{d}-{e}/end", text: "{e}" }] });
  const read = (end) => server.request("resources/read", { uri: `x://${"1-".repeat(10_000)}2/${end}` });
  expect((await read("end")).result.contents[0].text).toBe("2");
  expect((await read("other")).error.message).toContain("not found");
});

test("verify does not judge a check whose matcher gave up, and judges the others", async () => {
  const log = fakeRun().startup().connect().call("t", { s: AWKWARD }).text();
  const expected = { calls: ["t"], never: [{ tool: "t", arguments: { s: { $regex: ENDLESS } } }] };
  const cwd = scratch({ log, "expected.json": expected });
  const { code, stdout } = await rig(["verify", "log", "--expect", "expected.json", "--json"], { cwd });
  expect([code, JSON.parse(stdout).checks]).toMatchObject([
    1,
    [{ ok: true }, { ok: false, unknown: true, details: [expect.stringMatching(LIMIT)] }],
  ]);
});

test("the cases of one request share a limit", async () => {
  const cases = Array.from({ length: 5000 }, (_, at) => ({ when: { s: { $regex: `a+b${at}` } }, response: "x" }));
  await using server = await serve(withCases(...cases));
  const { error } = await server.call("t", { s: "a".repeat(100_000) });
  expect(error.message).toMatch(/^Matching cases\[\d+\] of t stopped at the limit/);
});

needs("signals")("another client is served, and SIGTERM obeyed, between the costly calls of one batch", async () => {
  const tools = withCases({ when: { s: { $regex: ENDLESS } }, response: "x" });
  await using server = await httpServer(configArguments(tools));
  const [sender, other] = [rawHttp(server.url), rawHttp(server.url)];
  const { headers } = await sender.initialize();
  await other.initialize();
  const params = { name: "t", arguments: { s: AWKWARD } };
  const batch = Array.from({ length: 100 }, (_, id) => ({ jsonrpc: "2.0", id, method: "tools/call", params }));
  const sent = fetch(server.url, { method: "POST", headers, body: JSON.stringify(batch) }).catch(() => {});
  await server.event(({ event }) => event === "tool_result");
  expect((await other.post("ping", {})).status).toBe(200);
  server.child.kill("SIGTERM");
  expect(await server.exited).toBe(0);
  await sent;
  expect(server.events("tool_result").filter(({ outcome }) => outcome === "error").length).toBeLessThan(50);
});
