import { describe, expect, test } from "bun:test";
import { sinceTime } from "../../src/report/since-time.ts";
import { fakeRun, PYTHON_LOG, reportOf } from "../support/events.ts";

const begun = (options) => fakeRun(options).startup().connect();
const findingsOf = ({ lines }) => reportOf(lines).findings.map(({ text }) => text);

describe("findings", () => {
  test.each([
    [begun().list(1), ["stopped after page 1: got 50 of 108 tools", "called no tool"]],
    [begun().list(3).list(2), ["stopped after page 2: got 100 of 108 tools", "called no tool"]],
    [
      begun().list(1, 108, { tool_count: undefined }),
      ["stopped after page 1: got 50 tools, and there were more", "called no tool"],
    ],
    [
      begun().list(1).list(3).call("a"),
      ["got all 108 tools in 3 pages, about 2,700 tokens", "made 1 call, which succeeded"],
    ],
    [begun(), ["connected, but never asked for the tool list"]],
    [fakeRun().startup().stop(), ["started, but no client connected"]],
  ])("say all there is to say of a listing (%#)", (run, expected) => {
    expect(findingsOf(run)).toEqual(expected);
  });

  const changed = { list: "tools", reason: "found" };
  test.each([
    [
      "searched 3 times and called nothing that it found",
      begun().search("a", ["x"]).search("b", ["y"]).search("c", ["z"]),
    ],
    ["searched once and called nothing that it found", begun().call("x").search("a", ["x"]).call("y")],
    ["searched once and made 1 of its 2 calls to a tool that it found", begun().search("a", ["x"]).call("x").call("y")],
    ['found nothing in 1 search: "zzz"', begun().search("zzz", [])],
    [
      "had the search tool, and made 1 call without a search",
      begun()
        .list(1, 1, { tools: ["find"] })
        .call("a"),
    ],
    [
      "called 1 hidden tool, on no page that it fetched: x",
      begun().call("x", {}, { hidden: true }).call("nope", {}, { hidden: true, outcome: "unknown_tool" }),
    ],
    [
      "made 1 call to a tool that does not exist or is denied: nope",
      begun().call("nope", {}, { outcome: "unknown_tool" }),
    ],
    [
      "sent arguments that break the tool's schema in 1 call: a",
      begun().call("a", {}, { outcome: "invalid_arguments" }),
    ],
    ["got no reply to 1 call: a", begun().call("a", {}, { outcome: "error", bytes: 0 })],
    ["got a JSON-RPC error for 1 call: a", begun().call("a", {}, { outcome: "error", bytes: 40 })],
    ["got no result for 1 call", begun().call("a", {}, { outcome: null })],
    ["called a 3 times in a row with the same arguments", begun().call("a").call("a").call("a").call("a", { n: 1 })],
    ["asked for the tool list 3 times, though it never changed", begun().list().list().list()],
    ["did not fetch the tool list again after its last change", begun().list().emit("list_changed", changed)],
    ["fetched the tool list again after it changed", begun().list().emit("list_changed", changed).list()],
    ["met 1 fault that the config ordered: hang", begun().emit("fault", { do: "hang", reason: "nth" })],
    [
      "tried what the server does not offer: server/discover",
      begun().emit("protocol_error", { code: -32601, method: "server/discover" }),
    ],
    ["met 1 protocol error: not JSON", begun().emit("protocol_error", { reason: "not JSON" })],
    ["read stderr too slowly, so this log lacks 9 events", begun().call("a", {}, { outcome: null, stderr_dropped: 9 })],
  ])("include: %s", (text, run) => {
    expect(findingsOf(run)).toContain(text);
  });

  test("do not count a refused call of the search tool as a search", () => {
    const run = begun().call("find", { query: "" }, { outcome: "invalid_arguments" });
    expect(reportOf(run.lines).totals.searches).toBe(0);
  });

  test("count a call that asks for input once, and say when the input never came", () => {
    const run = begun().call("ask", {}, { input_required: true });
    expect(findingsOf(run)).toContain("was asked for input and gave none in 1 call");
    expect(findingsOf(run.call("ask", {}, { resumed: true }))).toContain("made 1 call, which succeeded");
  });

  test("claim no more of a claude-desktop-mcp log than it shows", () => {
    const report = reportOf(PYTHON_LOG.trim().split("\n"));
    expect(report.findings.map(({ text }) => text)).toEqual([
      "asked for a list of 1 tool, about 120 tokens",
      "searched once, then made 1 call",
      "called 1 hidden tool, on no page that it fetched: payments_refund_charge",
    ]);
    expect(report.footprints).toEqual([
      {
        mode: "search",
        server_name: "claude-desktop-mcp",
        client: null,
        client_version: null,
        tool_count: 1,
        bytes: 480,
        est_tokens: 120,
        searches: 1,
        run_count: 1,
      },
    ]);
  });
});

test("runs whose lines alternate in one file are told apart, and what they share is said once", () => {
  const runs = [begun().list(1).call("a"), begun().list(3).call("b"), begun().list(1).call("c")];
  const report = reportOf(runs[1].lines.flatMap((_, at) => runs.flatMap(({ lines }) => lines[at] ?? [])));
  expect(report.findings[0]).toMatchObject({
    id: "stopped_paging",
    run_count: 2,
    of_runs: 3,
    runs: [runs[0].run, runs[2].run],
  });
  expect(report.footprints.map((row) => [row.delivered_count, row.run_count])).toEqual([
    [50, 2],
    [108, 1],
  ]);
  expect(report.runs.map(({ timeline }) => timeline.at(-1).tool)).toEqual(["a", "b", "c"]);
});

test("each HTTP connection is a run, and the process that held them is not one more", () => {
  const server = fakeRun().startup().connect("one", { conn: "c1" }).connect("two", { conn: "c2" });
  server.list(1, 108, { conn: "c1" }).list(3, 108, { conn: "c2" }).search("q", ["x"], { conn: "c2" }).stop();
  const { runs, totals, findings } = reportOf(server.lines);
  expect(runs.map((run) => [run.client, run.server_name, run.listing.complete, run.searches])).toEqual([
    ["one", "fake", false, 0],
    ["two", "fake", true, 1],
  ]);
  expect(totals).toMatchObject({ runs: 2, searches: 1, calls: 0 });
  expect(findings.map(({ id }) => id)).not.toContain("no_client");
});

test("the timeline joins results to calls in any order, and calls to the latest search that found them", () => {
  const run = begun().list().search("one", ["x", "y"]).search("two", ["z", "x"]);
  run.call("x", { n: 1 }, { id: 7, outcome: null }).call("y", {}, { id: "7", outcome: "error" });
  run.emit("tool_result", { id: 7, tool: "x", outcome: "ok", ms: 5, bytes: 9 });
  expect(reportOf(run.lines).runs[0].timeline.slice(2)).toMatchObject([
    { step: 3, kind: "list_tools", text: "up to page 3: 108 tools in all, about 2,700 tokens" },
    { step: 4, kind: "search", query: "one", results: ["x", "y"], outcome: "ok" },
    { step: 5, kind: "search", query: "two" },
    { step: 6, tool: "x", arguments: { n: 1 }, outcome: "ok", ms: 5, found_by: { step: 5, rank: 2 } },
    { step: 7, tool: "y", outcome: "error", found_by: { step: 4, rank: 2 } },
  ]);
});

test("the heaviest tools are the top five of all pages and modes", () => {
  const page = (...sizes) => ({ heaviest: sizes.map((bytes) => ({ name: `t${bytes}`, bytes })) });
  const lines = [begun().list(1, 9, page(9, 7, 5, 3, 1)), begun({ mode: "dynamic" }).list(1, 9, page(9, 8, 6))];
  const { heaviest } = reportOf(lines.flatMap((run) => run.lines));
  expect(heaviest.map(({ bytes }) => bytes)).toEqual([9, 8, 7, 6, 5]);
  expect(heaviest[0].modes).toEqual(["full", "dynamic"]);
});

test("a long log keeps its latest runs and steps, and its totals count everything", () => {
  const lines = Array.from({ length: 2500 }, () => begun().list(1).call("a").stop().lines).flat();
  const report = reportOf(lines, { steps: 7 });
  expect(report.totals).toMatchObject({ runs: 2500, calls: 2500, events: lines.length });
  expect(report.findings[0]).toMatchObject({ id: "stopped_paging", run_count: 2500 });
  expect(report.runs.length + report.omitted.runs).toBe(2500);
  expect(report.runs.slice(-3).map(({ timeline }) => timeline.length)).toEqual([0, 2, 5]);
});

test("a run that outlasts thousands of others is still one run", () => {
  const lasting = begun().list();
  const others = Array.from({ length: 5000 }, () => fakeRun().startup().stop().lines).flat();
  const { lines } = lasting.call("a");
  const { totals, findings } = reportOf([...lines.slice(0, -2), ...others, ...lines.slice(-2)]);
  expect(totals.runs).toBe(5001);
  expect(findings.map(({ id }) => id)).toEqual(["listed_all", "calls_ok", "no_client"]);
});

test("a start time leaves out earlier calls and runs, but not who the client is or what it had listed", () => {
  const old = begun({ start: "2026-03-01T09:00:00Z" }).list().call("gone");
  const run = begun().list(1).call("early").call("late");
  const report = reportOf([...old.lines, ...run.lines], { since: "2026-03-01T10:00:05.000Z" });
  expect(report.runs).toMatchObject([
    { client: "desk", calls: 1, listing: { complete: false }, timeline: [{ tool: "late" }] },
  ]);
});

test("--since takes an age or a time, and refuses anything else", () => {
  const now = Date.parse("2026-03-01T12:00:00Z");
  const times = ["90m", "2 hours ago", "2026-03-01 11:00+01:00", "2026-03-01T10:00:00.5Z"];
  expect(times.map((text) => sinceTime(text, now).slice(11))).toEqual([
    "10:30:00.000Z",
    "10:00:00.000Z",
    "10:00:00.000Z",
    "10:00:00.500Z",
  ]);
  for (const text of ["", "10", "01/02/2026", "2026-02-30", "2026-03-01T25:00", "5 months"]) {
    expect(() => sinceTime(text)).toThrow("--since is");
  }
});

describe("a request that the server left unanswered is not held against the client", () => {
  const fault = (run, method = "tools/list", kind = "hang") =>
    run.emit("fault", { do: kind, method, reason: "ordered" });
  const changed = (run) => run.emit("list_changed", { list: "tools", reason: "found" });
  test.each([
    [fault(begun()), ["asked for the tool list, and did not get it"]],
    [fault(begun().list(1)), ["asked for tools again after page 1, and got no more"]],
    [fault(changed(begun().list())), ["asked for the tool list again, and did not get it"]],
    [fault(fakeRun().startup(), "initialize"), ["sent a request, but finished no handshake"]],
    [fault(begun(), "tools/list", "delay").list(1), ["stopped after page 1: got 50 of 108 tools"]],
  ])("%#", ({ lines }, problems) => {
    const { findings } = reportOf(lines);
    expect(findings.filter(({ level }) => level === "problem").map(({ text }) => text)).toEqual(problems);
    expect(findings.filter(({ id }) => id === "never_listed" || id === "no_client")).toEqual([]);
  });

  test("nor is a call that was open when the connection ended", () => {
    expect(findingsOf(begun().call("a", {}, { outcome: "cancelled" }))).toContain(
      "cancelled 1 call, or the connection ended before the reply: a",
    );
  });
});
