import { describe, expect, test } from "bun:test";
import { compare } from "../../src/probe/output/comparison.ts";
import { comparisonText, resultsText } from "../../src/probe/output/terminal.ts";
import { difference, fate } from "../fates/summary-support.ts";
import { rig } from "../support/binary.ts";
import { scratchFile } from "../support/scratch.ts";
import { probe, quirky } from "./support.ts";

const run = (...results) => ({ clients: [{ client: "codex", results }] });
const own = (tools, servers = []) => ({
  scenario: "own_tools",
  verdict: "fail",
  summary: "",
  measured: { tools, servers },
});
const shifts = (before, after) => {
  const { changes } = compare(run(before), run(after));
  return changes.flatMap(({ differences, worse }) =>
    differences.map((each) => (worse.includes(each) ? `! ${each}` : each)),
  );
};
const lost = difference("dropped", "odd", { message: "odd" });
const vague = (path) => difference("rewritten", "vague", { path, message: path });
const cut = (message) => difference("truncated", "cut", { message });

test.each([
  ["another order", [fate("a"), fate("b", [lost])], [fate("b", [lost]), fate("a")], []],
  ["new wording", [fate("a", [lost])], [fate("a", [{ ...lost, message: "other", fix: "Do." }])], []],
  ["a shorter description", [fate("a")], [fate("a", [], { definition_bytes: 80 })], ["a: 100 bytes became 80"]],
  ["less to cut", [fate("a", [cut("5 of 9")])], [fate("a", [cut("5 of 7")])], ["a: still truncated: 5 of 7"]],
  ["a new clean tool", [fate("a")], [fate("new"), fate("a")], ["new: added"]],
  ["a new lost tool", [], [fate("new", [lost])], ["! new: added, and dropped"]],
  ["a second tool of one name", [fate("a")], [fate("a"), fate("a", [lost])], ["! a: added, and dropped"]],
  [
    "a tool that is lost",
    [fate("a")],
    [fate("a", [{ ...lost, culprit: "z" }])],
    ["! a: now dropped: odd (because of z)"],
  ],
  [
    "a tool that is back",
    [fate("a", [lost])],
    [fate("a", [vague("/x")])],
    ["a: now rewritten: /x", "a: no longer dropped: odd"],
  ],
  [
    "a warning in one more place",
    [fate("a", [vague("/x")])],
    [fate("a", [vague("/x"), vague("/y")])],
    ["! a: now rewritten: /y"],
  ],
  ["a new note", [fate("a")], [fate("a", [difference("extended", "closed")])], ["a: now extended: closed happened"]],
  ["removed tools", [fate("a"), fate("b", [lost])], [], ["! a: removed", "b: removed"]],
])("changes are named by tool: %s", (_, before, after, expected) => {
  expect(shifts(own(before), own(after))).toEqual(expected);
});

test("a server that stops listing is worse, and one that starts is not", () => {
  const [up, down] = [own([], [{ key: "db" }]), own([], [{ key: "db", failure: "It exited." }])];
  expect(shifts(up, down)).toEqual(["! server db: could not be listed: It exited."]);
  expect(shifts(down, up)).toEqual(["server db: can be listed now"]);
});

test("a version 1 baseline differs only where a fate or a definition does", () => {
  const old = (name, changes) => ({
    name,
    shown_as: `mcp__probe__${name}`,
    changes,
    differences: changes.map(() => "in the words of that time"),
    definition_bytes: 107,
    in_prompt: true,
  });
  const before = own([old("db___a", ["truncated"]), old("db___b", [])], undefined);
  const now = (name, details) => fate(`db___${name}`, details, { shown_as: `mcp__db__${name}`, definition_bytes: 99 });
  expect(shifts(before, own([now("a", [cut("5 of 9")]), now("b", [])], [{ key: "db" }]))).toEqual([]);
  const risky = now("b", [difference("at_risk", "root")]);
  const withB = (b) => own([now("a", [cut("5 of 9")]), b]);
  expect(shifts(before, withB(risky))).toEqual([]);
  expect(shifts(before, withB({ ...risky, definition_bytes: 50 }))).toContain("! db___b: now at_risk: root happened");
  expect(shifts(before, own([now("a", []), now("b", [vague("/x")])]))).toEqual([
    "db___a: no longer truncated",
    "! db___b: now rewritten: /x",
  ]);
});

test("in another scenario, a fail or fewer reachable tools is worse, and the reverse is not", () => {
  const paging = (verdict, tools_reachable) => ({ scenario: "pagination", verdict, measured: { tools_reachable } });
  expect(shifts(paging("pass", 9), paging("fail", 5))).toEqual([
    "! pass became fail",
    "! ~ tools_reachable: 9 became 5",
  ]);
  expect(shifts(paging("fail", 5), paging("pass", 9))).toEqual(["fail became pass", "~ tools_reachable: 5 became 9"]);
});

test("a long list of changes is cut, but never what got worse", () => {
  const added = Array.from({ length: 500 }, (_, at) => fate(`t${at}`, at === 499 ? [lost] : []));
  const lines = comparisonText(compare(run(own([])), run(own(added)))).split("\n");
  expect([lines[1], lines.at(-1)]).toEqual([
    "  codex/own_tools: t499: added, and dropped [worse]",
    "  codex/own_tools: and 480 more, which --json has",
  ]);
});

test("the terminal says what was probed and what was not judged, then the answer, failed servers and costs", () => {
  const broken = { scenario: "own_tools", verdict: "error", summary: "It exited:\nno licence", measured: {} };
  const servers = [{ key: "db" }, { key: "web", failure: "It sent broken JSON." }];
  const clients = [...run(own([fate("a", [lost])], servers)).clients, { client: "gemini", results: [broken] }];
  const text = resultsText({ clients }, "servers.json");
  expect(text).toStartWith(`Probed the servers db and web of servers.json in codex and gemini.
Not judged: 1 server that could not be listed, and gemini, whose run gave no answer. See below.

Of 1 tool, 1 is lost (in codex).`);
  expect(text).toMatch(/web could not be listed\n {2}It sent broken JSON.*Bytes up front.*no licence/s);
});

describe("--fail-on", () => {
  const tool = (name, description = "Does a thing.") => ({
    name,
    description,
    inputSchema: { type: "object", properties: {} },
  });
  const args = (...tools) => [
    ...quirky("picky"),
    "--scenario",
    "own_tools",
    "--config",
    scratchFile("tools.json", { tools }),
  ];

  test("worse lets an improvement and an addition through, which the default does not", async () => {
    const file = scratchFile("baseline.json", (await probe(args(tool("a")))).stdout);
    const better = [...args(tool("a", "Does."), tool("b")), "--baseline", file];
    expect(await rig(["probe", ...better])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("/own_tools: b: added"),
    });
    expect((await probe([...better, "--fail-on", "worse"])).code).toBe(0);
    const { code, stderr } = await probe([
      ...args(tool("a"), tool("has.dot")),
      "--baseline",
      file,
      "--fail-on",
      "worse",
    ]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("has.dot: added, and dropped [worse]")]);
  });

  test("fail needs no baseline", async () => {
    expect((await probe([...args(tool("a")), "--fail-on", "fail"])).code).toBe(0);
    expect((await probe([...args(tool("has.dot")), "--fail-on", "fail"])).code).toBe(1);
  });

  test.each([
    ["worse", "needs --baseline"],
    ["change", "needs --baseline"],
    ["worst", "change, worse, fail"],
  ])("%s alone exits 2 at once", async (value, cause) => {
    expect(await rig(["probe", "--fail-on", value])).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  });
});

describe("the bytes of a footprint", () => {
  const sizes = { full: [900, 900], gateway: [1000, 1000], dispatch: [80, 80] };
  const footprint = (modes) => ({
    scenario: "footprint",
    verdict: "info",
    measured: Object.fromEntries(
      Object.entries(modes).map(([mode, [listing_bytes, prompt_bytes]]) => [mode, { listing_bytes, prompt_bytes }]),
    ),
  });

  test.each([
    ["are no change when our own tools grew", { gateway: [1030, 994], dispatch: [120, 100] }, []],
    ["are one when the client adds more", { dispatch: [80, 95] }, ["dispatch.prompt_bytes"]],
    [
      "are one when the tools under test grew",
      { full: [950, 900], gateway: [1050, 1000] },
      ["full.listing_bytes", "gateway.listing_bytes"],
    ],
  ])("%s", (_, now, changed) => {
    const seen = shifts(footprint(sizes), footprint({ ...sizes, ...now }));
    expect(seen.map((text) => /\w+\.\w+/.exec(text)[0])).toEqual(changed);
  });
});
