import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { rig } from "../support/binary.ts";
import { fakeRun, PYTHON_LOG } from "../support/events.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { newLog, rawServer, SEARCH, walk } from "../support/server.ts";

const begun = (options) => fakeRun(options).startup().connect();
const verify = (log, args, files = {}) => rig(["verify", "log", ...args], { cwd: scratch({ log, ...files }) });

const SHOP = begun()
  .list()
  .call("look", { id: 1 })
  .call("refund", { charge: { id: "ch_1" }, amount: 5 }, { outcome: "tool_error" })
  .call("refund", { charge: { id: "ch_2" }, amount: 50 })
  .call("tell")
  .text();

test.each([
  [["--called", "look,refund", "--called", "te*", "--never", "*delete*", "--listed-all"], 0],
  [["--in-order", "look, tell", "--in-order", "refund,refund"], 0],
  [["--called", "look", "--called", "loo"], 1],
  [["--never", "re*"], 1],
  [["--in-order", "tell,look"], 1],
  [["--in-order", "look,look"], 1],
])("%j exits %d", async (args, code) => {
  expect((await verify(SHOP, args)).code).toBe(code);
});

test("an outcome is unknown in a log that has no results, unless the calls alone decide the check", async () => {
  const log = [
    { event: "startup", mode: "full", catalog_size: 1 },
    { event: "call_tool", mode: "full", tool: "refund", arguments: {}, hidden: false },
  ]
    .map((event) => `${JSON.stringify(event)}\n`)
    .join("");
  const calls = [{ times: 0 }, { times: 1 }, { atMost: 1 }, { atLeast: 2 }, { times: 0, arguments: { id: 1 } }];
  const e = JSON.stringify({ calls: calls.map((each) => ({ tool: "refund", outcome: "tool_error", ...each })) });
  const { checks } = JSON.parse((await verify(log, ["--expect", "e", "--json"], { e })).stdout);
  expect(checks.map(({ ok, unknown }) => (ok ? "yes" : unknown ? "?" : "no")).join(" ")).toBe("? ? yes no yes");
  expect(checks[0].details).toEqual(["This log does not say what came of its calls."]);
});

test("a check that redacted text could decide is unknown, and one that the rest decides stands", async () => {
  const log = begun()
    .call("sh", { cmd: "get secret [redacted]" })
    .call("sh", { cmd: "ls prod" })
    .call("end")
    .stop()
    .text();
  const sh = (cmd, rest) => ({ tool: "sh", arguments: { cmd }, ...rest });
  const prod = { $contains: "prod" };
  const expected = {
    calls: [{ times: 1 }, { atMost: 1 }, { atMost: 1, outcome: "ok" }, { atMost: 2 }, {}, { atLeast: 3 }].map((each) =>
      sh(prod, each),
    ),
    never: [{ $contains: "prod-db" }, prod, { $regex: "^rm" }, "get secret [redacted]", "other [redacted]"].map((cmd) =>
      sh(cmd),
    ),
    inOrder: [
      [sh({ $contains: "db" }), "end"],
      ["end", sh({ $contains: "db" })],
    ],
  };
  const files = { e: JSON.stringify(expected) };
  const { checks } = JSON.parse((await verify(log, ["--expect", "e", "--json"], files)).stdout);
  const words = checks.map(({ ok, unknown }) => (ok ? "yes" : unknown ? "?" : "no"));
  expect(words.join(" ")).toBe("? ? ? yes yes no ? no yes no yes ? no");
  const { stdout } = await verify(log, ["--expect", "e"], files);
  expect(stdout).toContain('hides as [redacted] could decide it, as in sh {"cmd":"get secret [redacted]"}');
  expect(stdout).toEndWith("5 of 13 checks could not be judged.\n");
});

test.each([[[]], [["--all"]]])("a run with no shutdown passes, and is said to hold only so far: %j", async (scope) => {
  const run = begun().call("look");
  const [cut, whole] = [run.text(), run.stop().text()];
  const args = ["--never", "tell", ...scope];
  expect(await verify(cut, args)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("only up to its last event, at 2026-03-01T10:00:03"),
  });
  expect(JSON.parse((await verify(cut, [...args, "--json"])).stdout)).toMatchObject({
    ok: true,
    unended_runs: 1,
    runs: [{ unended: true }],
  });
  expect((await verify(whole, args)).stdout).not.toContain("only up to");
  const reportOf = async (log) => (await rig(["report", "log"], { cwd: scratch({ log }) })).stdout;
  expect(await reportOf(cut)).toContain("only up to the last event");
  expect(await reportOf(whole)).not.toContain("only up to");
});

test("a failure shows what was expected beside what happened", async () => {
  const log = begun().list(1).call("look").call("tell", { to: "x" }).text();
  const { stdout } = await verify(log, [
    "--listed-all",
    "--called",
    "loko",
    "--never",
    "tell",
    "--in-order",
    "tell,look",
  ]);
  expect(stdout.slice(stdout.indexOf("✗"))).toBe(`\
✗ listed every tool
    expected  a listing that reaches the last page
    happened  stopped after page 1: got 50 of 108 tools
✗ called loko
    expected  at least 1 call of loko
    happened  never called
              calls made: look and tell
              loko was on no page that the client fetched.
✗ never called tell
    expected  no call of tell
    happened  called once
              first: tell {"to":"x"} at 2026-03-01T10:00:05.000Z
✗ in order: tell, look
    expected  tell, then look
    happened  look, then tell
              no call of look came after tell

4 of 4 checks failed.
`);
});

test("a name that the server does not list is pointed out, though --never holds", async () => {
  const result = await verify(SHOP, ["--never", "tool_l07"]);
  expect(result).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('The server lists no tool_l07. Did you mean "tool_107"?'),
  });
});

describe("an expectations file", () => {
  test.each([
    ["calls: [{tool: refund, times: 2}, look]", 0],
    ["calls: [{tool: refund, times: 1}]", 1],
    ["calls: [{tool: refund, times: 1, outcome: ok}]", 0],
    ["calls: [{tool: refund, arguments: {amount: 5}, outcome: ok}]", 1],
    ["calls: [{tool: [look, tell], atLeast: 2, atMost: 2}, {tool: other, atMost: 1}]", 0],
    ["calls: [{tool: refund, arguments: {charge: {id: {$regex: _2$}}, amount: {$gt: 10}}, times: 1}]", 0],
    ["never: [{tool: refund, arguments: {amount: {$gt: 100}}}]", 0],
    ["never: [{tool: refund, arguments: {amount: {$gt: 10}}}]", 1],
    ["inOrder: [look, {tool: refund, arguments: {amount: 50}}, tell]", 0],
    ["inOrder: [[look, tell], [{tool: refund, arguments: {amount: 50}}, refund]]", 1],
  ])("%s exits %d", async (yaml, code) => {
    expect(await verify(SHOP, ["--expect", "e.yaml"], { "e.yaml": yaml })).toMatchObject({ code, stderr: "" });
  });

  test("shows the nearest call when no arguments match", async () => {
    const file = { calls: [{ tool: "refund", arguments: { charge: { id: "ch_3" }, amount: 50 } }] };
    const { stdout } = await verify(SHOP, ["--expect", "e.json"], { "e.json": file });
    expect(stdout).toContain("called 2 times, never with such arguments");
    expect(stdout).toContain('charge.id: expected "ch_3", got "ch_2"');
  });

  test.each([
    ["calls:\n  - tool: a\n    time: 1", 'e.yaml:3:5: calls[0] has no key "time". Did you mean "times"?'],
    ["calls: [{tool: a, atLeast: 2, atMost: 1}]", "calls[0].atLeast must not be more than atMost."],
    ["never: [{tool: a, arguments: {n: {$gtt: 1}}}]", "is not an operator"],
    ["inOrder: [a]", "inOrder must have at least 2 items"],
    ["calls: []", "e.yaml expects nothing."],
  ])("%j is refused", async (yaml, message) => {
    const result = await verify(SHOP, ["--expect", "e.yaml"], { "e.yaml": yaml });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

describe("of several runs", () => {
  const old = begun({ run: "old", start: "2026-03-01T09:00:00Z" }).list(1).call("a").stop();
  const used = begun({ run: "used" }).list().call("b").call("c").call("d");
  const twin = begun({ run: "twin", start: "2026-03-01T10:00:01Z" }).list().stop();
  const spare = fakeRun({ run: "spare", start: "2026-03-01T11:00:00Z" }).startup().stop();
  const log = [old, used, twin, spare].map((run) => run.text()).join("");

  test.each([
    [["--called", "b", "--never", "a", "--listed-all"], 0],
    [["--called", "a", "--never", "b", "--run", "old"], 0],
    [["--in-order", "a,b", "--all"], 0],
    [["--listed-all", "--all"], 1],
    [["--never", "b", "--called", "c", "--listed-all", "--since", "2026-03-01T10:00:07Z"], 0],
    [["--never", "a", "--run", "spare"], 1],
    [["--never", "a", "--run", "unknown"], 1],
    [["--never", "a", "--since", "2026-03-01T10:30Z"], 1],
  ])("%j exits %d", async (args, code) => {
    expect((await verify(log, args)).code).toBe(code);
  });

  test("the verdict names the one that it judged", async () => {
    const verdict = JSON.parse((await verify(log, ["--called", "b", "--json"])).stdout);
    expect(verdict).toMatchObject({ ok: true, runs: [{ run: "used", client: "desk" }], run_count: 1, other_runs: 2 });
  });

  test("none is judged when no client came, and that fails", async () => {
    for (const text of [spare.text(), ""]) {
      const result = await verify(text, ["--never", "a"]);
      expect(result).toMatchObject({
        code: 1,
        stdout: expect.stringContaining("no run in the logs was used by a client"),
      });
    }
  });
});

test("a check fails when the log cannot show it", async () => {
  expect((await verify(PYTHON_LOG, ["--called", "payments_refund_charge"])).code).toBe(0);
  expect((await verify(PYTHON_LOG, ["--listed-all"])).stdout).toContain("this log has no pages");
  expect((await verify(begun().call("a", {}, { stderr_dropped: 3 }).text(), ["--never", "b"])).code).toBe(1);
});

test("a call that is resumed with input counts once, with its last outcome", async () => {
  const log = begun().call("ask", {}, { input_required: true }).call("ask", {}, { resumed: true }).text();
  const file = {
    calls: [
      { tool: "ask", times: 1 },
      { tool: "ask", times: 1, outcome: "ok" },
    ],
  };
  expect((await verify(log, ["--expect", "e.json"], { "e.json": file })).code).toBe(0);
});

test("--junit writes a test case for each check, with text that stays text", async () => {
  const cwd = scratch({ log: begun().call("]]><a\x01", { k: "&" }).text() });
  expect((await rig(["verify", "log", "--called", "*", "--never", "*", "--junit", "out/j.xml"], { cwd })).code).toBe(1);
  const xml = readFileSync(join(cwd, "out/j.xml"), "utf8");
  expect(xml).toContain('<testsuite name="mcp-rig verify" tests="2" failures="1"');
  expect(xml).toContain('name="called *" time="0"></testcase>');
  expect(xml).toContain("first: ]]&gt;&lt;a\\u0001 {&quot;k&quot;:&quot;&amp;&quot;}");
});

test.each([
  [[], "There is nothing to check."],
  [["--called", ""], '--called is "".'],
  [["--never", "--listed-all"], '--never is "--listed-all".'],
  [["--in-order", "a"], "It takes two or more"],
  [["--called", "a", "--all", "--run", "x"], "cannot be used with"],
  [["--called", "a", "--junit", "log"], "would overwrite"],
])("%j is wrong usage", async (args, message) => {
  expect(await verify(SHOP, args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("the same flags judge a real server's log in any mode", async () => {
  const { logFile } = newLog();
  for (const [mode, tool] of [
    ["full", "orders_get_order"],
    ["gateway", "orders___get_order"],
  ]) {
    await using server = rawServer(["--mode", mode, "--log-file", logFile]);
    await server.initialize();
    await walk(server);
    await server.call(tool, { order_id: "o1" });
    const flags = ["--listed-all", "--called", "orders_get_order", "--never", SEARCH];
    expect(await rig(["verify", logFile, ...flags])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`${mode} mode`),
    });
  }
});

test.each(["orders_get_orde?", "orders_[f-h]et_order", "orders_[!a]et_*", "none,orders_{get,list}_order"])(
  "--never %s fails, and --called passes only for what was called, as the same globs do in --allow",
  async (glob) => {
    const log = begun().call("orders_get_order").text();
    expect((await verify(log, ["--never", glob])).code).toBe(1);
    expect((await verify(log, ["--called", glob])).code).toBe(glob.startsWith("none,") ? 1 : 0);
  },
);

test("a pattern of another glob dialect is refused, and does not pass as a tool that was never called", async () => {
  const { code, stderr } = await verify(SHOP, ["--never", '"buy"*']);
  expect([code, stderr]).toEqual([2, expect.stringContaining("Cannot read the tool pattern")]);
  expect((await verify(SHOP, ["--never", "(look|buy)"])).code).toBe(1);
});

test("an old run does not pass for a later one whose handshake hung", async () => {
  const hung = fakeRun({ start: "2026-03-02T10:00:00Z" })
    .startup()
    .emit("fault", { do: "hang", method: "initialize", reason: "ordered" });
  const { code, stdout } = await verify(SHOP + hung.text(), ["--called", "look"]);
  expect(code).toBe(1);
  expect(stdout).toContain(`run ${hung.run},`);
});

test.each([
  [0, "asked for the tool list, and did not get it"],
  [1, "asked for tools again after page 1, and got no more"],
])("--listed-all tells a dropped reply after %d pages from a client that gave up", async (pages, words) => {
  const log = begun().list(pages).emit("fault", { do: "drop", method: "tools/list", reason: "ordered" });
  const { code, stdout } = await verify(log.text(), ["--listed-all"]);
  expect(code).toBe(1);
  expect(stdout).toContain(`happened  ${words}`);
});

test("a joined log passes no order in which the calls were not made", async () => {
  const lines = fakeRun().startup().connect().call("a").call("b").stop().lines;
  const numbered = lines.map((line, at) => JSON.stringify({ ...JSON.parse(line), seq: at + 1 }));
  const half = lines.findIndex((line) => JSON.parse(line).tool === "b");
  const judge = async (parts) =>
    JSON.parse(
      (await rig(["verify", scratchFile("log.jsonl", parts.join("\n")), "--in-order", "b,a", "--json"])).stdout,
    );
  const twice = await judge([...numbered, ...numbered]);
  expect(twice.checks).toMatchObject([{ ok: false, happened: "a, then b" }]);
  const newerFirst = await judge([...numbered.slice(half), ...numbered.slice(0, half)]);
  expect(newerFirst.checks).toMatchObject([{ ok: false, unknown: true }]);
});
