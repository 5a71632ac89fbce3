import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { patternFor } from "../../src/probe/search/finders.ts";
import { lackingWords } from "../../src/search/evaluation/lacking-words.ts";
import { ownQuestions } from "../../src/search/evaluation/self-check.ts";
import { BINARY, rig } from "../support/binary.ts";
import { serversFile } from "../support/front.ts";
import { scratchFile } from "../support/scratch.ts";

setDefaultTimeout(120_000);

const toolsFile = (descriptions) =>
  scratchFile("tools.json", {
    tools: Object.entries(descriptions).map(([name, description]) => ({
      name,
      description,
      inputSchema: { type: "object" },
    })),
  });
const labelled = (labels) =>
  scratchFile(
    "q.json",
    Object.entries(labels).map(([query, relevant]) => ({ query, relevant })),
  );
function agent(...quirks) {
  const command = [process.execPath, join(import.meta.dir, "searching-agent.mjs"), ...quirks];
  return ["--client", scratchFile("agent.json", { name: quirks[0]?.split("=")[0] ?? "plain", command })];
}
async function search(...args) {
  const { stdout, stderr, code } = await rig(["search", "--json", ...args]);
  if (code === 2) throw new Error(stderr);
  return { ...JSON.parse(stdout), code, stdout };
}
const ranksOf = ({ ranks }) => ranks.map(({ rank }) => rank);

const TOOLS = {
  "wall.paint": "Paint a wall",
  fence_paint: "Paint a fence",
  mow: "Mow the lawn",
  fetch_page: "Bring the morning paper",
};
const CONFIG = ["--config", toolsFile(TOOLS)];
const EVAL = [
  ...CONFIG,
  "--eval",
  labelled({ "paint wall": "wall.paint", paint: "fence_paint", lawn: "mow", "cut grass": "mow", fetch: "fetch_page" }),
];
/** The agent's own `fetch_page` comes before the user's. */
const RANKS = [1, 2, 1, null, 2];

describe("--client", () => {
  test("scores the client's search, and sets ours beside it", async () => {
    const scores = await search(...EVAL, ...agent(), "--misses");
    expect(scores).toMatchObject({ search: "plain", queries: 5, "hit@1": 40, "hit@5": 80, tool_count: 4, code: 0 });
    expect(ranksOf(scores)).toEqual(RANKS);
    expect(scores.misses).toEqual([
      { query: "cut grass", relevant: ["mow"], found: [], lacks: { mow: ["cut", "grass"] } },
    ]);
    const { code, stdout, ...alone } = await search(...EVAL, "--misses");
    expect(scores.searches.map(({ search }) => search)).toEqual(["plain", "mcp-rig"]);
    expect(scores.searches[1]).toEqual(alone);
  });

  test("shows the hits for one query, with the client's own tools marked", async () => {
    expect((await search("fetch", ...CONFIG, ...agent())).results).toEqual([
      { name: "plain:fetch_page", score: null, description: "", built_in: true },
      { name: "fetch_page", score: null, description: TOOLS.fetch_page },
    ]);
  });

  test("gives each real server its own entry, less what --deny takes out", async () => {
    const server = { command: BINARY, args: CONFIG };
    const args = ["--upstream", serversFile({ home: server, farm: server }), "--deny", "home___mow"];
    const { results } = await search("farm lawn", "--top-k", "9", ...args, ...agent());
    const names = results.map(({ name }) => name);
    expect(names).toEqual([
      "farm___mow",
      expect.stringMatching(/^farm___wall/),
      "farm___fence_paint",
      "farm___fetch_page",
    ]);
  });

  test.each(["calls=2", "budget=2", "remembers"])("gets the same ranks from a client with %s", async (quirk) => {
    expect(ranksOf(await search(...EVAL, ...agent(quirk)))).toEqual(RANKS);
  });

  test("counts a dropped tool as missed, and leaves out what needs no search or has no whole answer", async () => {
    const { stdout } = await rig([
      "search",
      ...EVAL,
      ...agent("drops=mow", "shows=fetch_page", "chokes=paint"),
      "--misses",
    ]);
    expect(stdout).toMatch(/^drops +all +3 +33\.3 +33\.3 /m);
    expect(stdout).toContain("Wanted  mow, which never reaches the model");
    expect(stdout).toContain("leave out 1 query whose right tool is in the prompt");
    expect(stdout).toMatch(/such as "\[cut\]"\.\nThe scores leave out 1 query with no whole answer/);
  });

  test("names the words that a missed tool has only in a form or a place that a client may not match", async () => {
    const inputSchema = { type: "object", properties: { blade: { enum: ["rotary"] } } };
    const config = scratchFile("tools.json", { tools: [{ name: "mow", description: "Mow the lawn", inputSchema }] });
    const args = ["--config", config, "--eval", labelled({ "rotary lawns zorp": "mow" }), "--misses", ...agent()];
    const [miss] = (await search(...args)).misses;
    expect([miss.lacks, miss.not_as_written]).toEqual([{ mow: ["zorp"] }, { mow: ["rotary", "lawns"] }]);
    expect((await rig(["search", ...args])).stdout).toMatch(/lacks: zorp\n +Not as written .*: rotary, lawns\n/);
  });

  test("does not credit a tool with the catalog's search words, which no client is given", async () => {
    const args = ["--allow", "orders_track_order", "--eval", labelled({ parcel: "orders_track_order" }), "--misses"];
    const [theirs, ours] = (await search(...args, ...agent())).searches;
    expect([theirs.misses[0].lacks, ours["hit@1"]]).toEqual([{ orders_track_order: ["parcel"] }, 100]);
  });

  test("gives no score for a client with no search, or with no program, and scores the rest", async () => {
    const scores = await search(...EVAL, ...agent("eager"), "--client", "codex", ...agent());
    expect(scores).not.toHaveProperty("hit@1");
    expect([scores.code, ...scores.searches.map((each) => each.reason ?? each.queries)]).toEqual([
      1,
      expect.stringContaining("no search of its own"),
      expect.stringContaining("could not be asked"),
      5,
      5,
    ]);
  });

  test("makes Copilot CLI's pattern from the telling words, within its limit", () => {
    expect(patternFor("Refund the order (42), refund it!")).toBe("refund|order");
    expect(patternFor("/^orders_.*fund/")).toBe("^orders_.*fund");
    expect(patternFor(Array.from({ length: 99 }, (_, at) => `word${at}x`).join(" "))).toMatch(/^.{190,199}x$/);
  });
});

describe("real servers", () => {
  const server = (tools) => ({ command: BINARY, args: ["--config", toolsFile(tools)] });
  const home = server({ mow: "Mow the lawn", bake: "Bake bread" });

  test("may be labelled by their own names for their tools, unless two share one", async () => {
    const upstream = ["--upstream", serversFile({ home, farm: server({ mow: "Mow the hay" }) })];
    const labels = labelled({ bread: "bake", hay: "mow", lawn: "home___mow" });
    const { stdout, stderr } = await rig(["search", ...upstream, "--eval", labels, "--json"]);
    expect(ranksOf(JSON.parse(stdout))).toEqual([1, null, 1]);
    expect(stderr).toContain('"mow". Several servers have it: write home___mow or farm___mow.');
  });

  test("are listed once for ours and a client's search, and a dead one is warned of once", async () => {
    const counted = (marks) => ({
      command: "/bin/sh",
      args: ["-c", 'echo >> "$0"; exec "$@"', marks, home.command, ...home.args],
    });
    const [bySearch, byLint] = [scratchFile("starts", ""), scratchFile("starts", "")];
    const dead = { command: BINARY, args: ["--no-such-flag"] };
    const upstream = ["--upstream", serversFile({ home: counted(bySearch), farm: dead })];
    const { stdout, stderr, code } = await rig(["search", ...upstream, "--self-check", ...agent(), "--json"]);
    expect(stderr.match(/The tools of farm are left out/g)).toHaveLength(1);
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { tool_count: 2, absent_servers: ["farm"] }]);
    // One listing starts a server for each era and capability that it tries.
    await rig(["lint", "--upstream", serversFile({ home: counted(byLint) })]);
    expect(readFileSync(bySearch).length).toBeGreaterThan(0);
    expect(readFileSync(bySearch).length).toBe(readFileSync(byLint).length);
  });

  test("fail a self-check if one does not start, though not if it is switched off", async () => {
    const dead = { command: BINARY, args: ["--no-such-flag"] };
    const check = (farm) => search("--upstream", serversFile({ home, farm }), "--self-check");
    expect(await check(dead)).toMatchObject({ code: 1, absent_servers: ["farm"] });
    const { stdout } = await rig(["search", "--upstream", serversFile({ home, farm: dead }), "--self-check"]);
    expect(stdout).toEndWith("\n\nNot searched: the tools of farm.\n");
    expect(await check({ ...dead, disabled: true })).toMatchObject({ code: 0, tool_count: 2 });
  });
});

describe("--baseline", () => {
  const queries = ["--eval", labelled({ zorp: "a", quux: "b", blick: "c" })];
  const [before, after] = [
    { a: "Zorp.", b: "Nothing.", c: "Blick." },
    { a: "Nothing.", b: "Quux.", c: "Blick." },
  ].map((tools) => ["--config", toolsFile(tools)]);
  const saved = async (...args) => ["--baseline", scratchFile("before.json", (await search(...args)).stdout)];

  test("shows what a rewording won and lost, and fails on a loss", async () => {
    const baseline = await saved(...before, ...queries, ...agent());
    const changed = await search(...after, ...queries, ...agent(), ...baseline);
    expect(changed.code).toBe(1);
    expect(changed.baseline).toMatchObject({
      compared: 3,
      won: [{ query: "quux", before: null, rank: 1 }],
      lost: [{ query: "zorp", before: 1, rank: null }],
    });
    expect((await rig(["search", ...after, ...queries, ...baseline])).stdout).toMatch(/^lost +1 +\w+ +a +zorp$/m);
    expect(await search(...before, ...queries, ...baseline)).toMatchObject({
      code: 0,
      baseline: { won: [], lost: [] },
    });
  });

  test("does not count what a client gives either way, by chance", async () => {
    const ranks = [{ query: "paint", rank: 1 }];
    const file = scratchFile("before.json", { searches: [{ search: "shuffles", ranks }, { ranks }] });
    const args = [...CONFIG, "--eval", labelled({ paint: "fence_paint" }), "--baseline", file];
    const { code, baseline } = await search(...args, ...agent("shuffles"));
    expect([code, baseline]).toMatchObject([0, { lost: [], by_chance: [{ query: "paint", rank: 2 }] }]);
  });

  test("follows a tool through a self-check when its first sentence changes", async () => {
    const twins = ["--config", toolsFile({ a: "Zorp.", b: "Zorp.", c: "Blick." })];
    const { baseline } = await search(...before, "--self-check", ...(await saved(...twins, "--self-check")));
    expect(baseline).toMatchObject({ compared: 6, won: [{ tool: "b", by: "sentence", before: 2, rank: 1 }], lost: [] });
  });

  test("fails a self-check on a new tool that cannot be found, and not on one that never could", async () => {
    const copies = (digits) => [
      ...["--config", toolsFile(Object.fromEntries([...digits].map((digit) => [`tool_${digit}`, "Send a letter."])))],
      "--self-check",
    ];
    const baseline = await saved(...copies("123456"));
    expect((await search(...copies("123456"), ...baseline)).code).toBe(0);
    const { code, stdout } = await rig(["search", ...copies("1234567"), ...baseline]);
    expect([code, stdout]).toEqual([1, expect.stringContaining("Missed, and not in the baseline: tool_7.")]);
  });

  test.each([
    ['has no "ranks"', { queries: 3, "hit@1": 50 }],
    ["has no scores of mcp-rig", { search: "codex", ranks: [] }],
    ["has none of these queries", { ranks: [{ query: "other", rank: 1 }] }],
    ["ranks[0].rank", { ranks: [{ query: "zorp", rank: 0 }] }],
  ])("refuses one that %s", async (message, content) => {
    const result = await rig(["search", ...before, ...queries, "--baseline", scratchFile("before.json", content)]);
    expect(result).toEqual({ stdout: "", stderr: expect.stringContaining(message), code: 2 });
  });
});

describe("--self-check", () => {
  test("passes tools that their own words find", async () => {
    const { stdout, code } = await rig(["search", ...CONFIG, "--self-check"]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("comes first for its own words")]);
  });

  test("names the tools that shadow others, and fails on one that cannot be found", async () => {
    const copies = Object.fromEntries([..."123456"].map((digit) => [`tool_${digit}`, "Send a letter. Quickly."]));
    const { code, misses, shadows, by_name } = await search("--config", toolsFile(copies), "--self-check");
    expect([code, by_name["hit@1"]]).toEqual([1, 100]);
    expect(misses).toMatchObject([{ query: "Send a letter", by: "sentence" }]);
    expect(shadows).toContainEqual({ tool: "tool_3", shadowed_by: "tool_2", by: ["sentence"], mutual: false });
  });

  test.each([
    ["getURLs.v2", "Gets links, e.g. of a page. More.", ["get urls v2", "Gets links, e.g. of a page"]],
    ["HTTPServer", "\n  Starts a\n  server\n\n  Args:\n", ["http server", "Starts a server"]],
    ["搜索", "搜索网页。其他", ["搜索", "搜索网页"]],
    ["bare", " ", ["bare"]],
  ])("asks for %s by its words and its first sentence", (name, description, queries) => {
    expect(ownQuestions({ name, bareName: name, description }).map(({ query }) => query)).toEqual(queries);
  });
});

test("a word is lacking only if the tool has it nowhere, in any inflection", () => {
  const tool = { name: "list_issues", aliases: [], description: "From Github", details: [["label"]] };
  expect(lackingWords("Listing the GitHub issue by labels, on GitLab, 3 tickets", tool)).toEqual(["gitlab", "tickets"]);
});

test.each([
  ["--bin needs --client", ["x", "--bin", "codex"]],
  ["--baseline needs --eval FILE or --self-check", ["x", "--baseline", "b.json"]],
  ["Give a query or --self-check, not both", ["x", "--self-check"]],
  ['Did you mean "codex"', ["x", "--client", "codx"]],
  ['Did you mean "mow"', [...CONFIG, "--eval", labelled({ lawn: "mwo" })]],
  ["names no --client", ["x", "--client", "codex", "--model", "qwen=gpt-4.1"]],
  ["cannot go with gateway mode", ["x", "--client", "codex", "--mode", "gateway"]],
])("wrong usage exits 2 and says: %s", async (message, args) => {
  expect(await rig(["search", ...args])).toEqual({ stdout: "", stderr: expect.stringContaining(message), code: 2 });
});
