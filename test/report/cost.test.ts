import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { reportText } from "../../src/report/terminal.ts";
import { BINARY, ROOT, rig } from "../support/binary.ts";
import { fakeRun, PYTHON_LOG, reportOf } from "../support/events.ts";
import { front, toolsOf } from "../support/front.ts";
import { httpServer, rawHttp } from "../support/http.ts";
import { rawServer, SEARCH } from "../support/server.ts";

const tokensOf = (value) => Math.ceil(JSON.stringify(value).length / 4);
const linesOf = (server) => server.events().map((event) => JSON.stringify(event));
const QUERIES = ["refund a charge", "send an email", "refund a charge", "zzzzqq"];

/** Runs searches, and gives the tokens of the definitions that came back. */
async function searchAll(server, call = (query) => server.call(SEARCH, { query })) {
  let tokens = 0;
  for (const query of QUERIES) {
    const { tools } = (await call(query)).result.structuredContent;
    if (tools.length > 0) tokens += tokensOf(tools);
  }
  return tokens;
}

describe("a run costs its listing and what its searches returned", () => {
  test.each([
    ["gateway", false],
    ["search", false],
    ["search", true],
    ["dispatch", true],
  ])("in %s mode (2026-07-28: %p)", async (mode, modern) => {
    await using server = rawServer(["--mode", mode], { modern });
    await server.initialize();
    const listed = tokensOf(await toolsOf(server));
    const forwarded = (query) => server.call("call_tool", { name: SEARCH, arguments: { query } });
    const found = await searchAll(server, mode === "dispatch" ? forwarded : undefined);
    expect(found).toBeGreaterThan(1000);
    expect(reportOf(linesOf(server)).footprints).toMatchObject([
      { searches: 4, delivered_est_tokens: listed, found_est_tokens: found, total_est_tokens: listed + found },
    ]);
  });

  test("in dynamic mode, where a found tool that is also listed counts once", async () => {
    await using server = rawServer(["--mode", "dynamic"]);
    await server.initialize();
    const before = tokensOf(await toolsOf(server));
    const reply = server.call(SEARCH, { query: "refund a charge" });
    await server.next(({ method }) => method === "notifications/tools/list_changed");
    const after = tokensOf(await toolsOf(server));
    const found = tokensOf((await reply).result.structuredContent.tools);
    const [row] = reportOf(linesOf(server)).footprints;
    expect(row).toMatchObject({ delivered_est_tokens: after, found_est_tokens: found });
    expect(after - before).toBeGreaterThan(300);
    expect(row.total_est_tokens).toBe(Math.max(before + found, after));
  });

  test("under --passthrough, where the search is another server's", async () => {
    await using server = await front({ inner: { command: BINARY, args: ["--mode", "search"] } }, ["--passthrough"]);
    await toolsOf(server);
    const found = await searchAll(server);
    expect(reportOf(linesOf(server)).footprints).toMatchObject([{ searches: 4, found_est_tokens: found }]);
  });

  test.each([[[]], [["--stateless"]]])("over HTTP %j, for a client of 2026-07-28", async (flags) => {
    await using server = await httpServer(["--mode", "search", ...flags]);
    const client = rawHttp(server.url, { modern: true });
    const listed = tokensOf(await toolsOf(client));
    const found = await searchAll(client, (query) =>
      client.request("tools/call", { name: SEARCH, arguments: { query } }),
    );
    expect(reportOf(linesOf(server)).footprints).toMatchObject([{ total_est_tokens: listed + found }]);
  });

  test("also from the replies of an older debug log", async () => {
    await using server = rawServer(["--mode", "search", "--log-level", "debug"]);
    await server.initialize();
    const found = await searchAll(server);
    const older = server.events().map((event) => JSON.stringify({ ...event, found_est_tokens: undefined }));
    expect(reportOf(older).footprints).toMatchObject([{ found_est_tokens: found }]);
  });
});

const begun = (mode, client = "desk", server = {}) => fakeRun({ mode }).startup(server).connect(client);
const full = (...rest) => begun("full", ...rest).list();
/** A listing of 25 tokens. */
const searching = (mode, ...rest) => begun(mode, ...rest).list(1, 1, { tools: ["find"] });
const searched = (run, times, tokens) => {
  for (let at = 0; at < times; at++) run.search(`q${at}`, ["x"], { tokens });
  return run;
};
const reportOn = (...runs) => reportOf(runs.flatMap(({ lines }) => lines));

test.each([
  ["grew by less than was found", (run) => run.search("q", ["a"], { tokens: 90 }).list(1, 3, { tools: ["a"] }), 115],
  ["grew by more", (run) => run.search("q", ["a"], { tokens: 30 }).list(1, 3, { tools: ["a"] }), 75],
  ["was never fetched again", (run) => run.search("q", ["a"], { tokens: 90 }), 115],
])("a dynamic listing that %s", (_, go, total) => {
  expect(reportOn(go(searching("dynamic"))).footprints[0].total_est_tokens).toBe(total);
});

test("a dynamic listing that was first fetched after a search", () => {
  const run = begun("dynamic").search("q", ["a", "b"], { tokens: 50 });
  run.list(1, 3, { tools: ["find", "a", "b"] });
  expect(reportOn(run).footprints).toMatchObject([{ overlap_est_tokens: 50, total_est_tokens: 75 }]);
});

describe("the comparison of modes", () => {
  test.each([
    [
      "30 searches cost more than the whole list",
      [searched(searching("search"), 30, 490), full()],
      "full mode was cheapest: about 2,700 tokens, 12,025 (81%) fewer than search mode.",
    ],
    [
      "few cost less",
      [full().call("x"), searched(searching("search"), 1, 475).call("x"), searched(searching("dispatch"), 2, 475)],
      "search mode was cheapest: about 500 tokens, 475 (48%) fewer than dispatch mode and 2,200 (81%) fewer than full mode.",
    ],
    [
      "runs are averaged, and a spare copy that only listed is left out",
      [full(), searching("search"), searched(searching("search"), 1, 2975), searched(searching("search"), 1, 3975)],
      "full mode was cheapest: about 2,700 tokens a run, 800 (22%) fewer than search mode.",
    ],
    [
      "a tie",
      [full(), searched(searching("search"), 1, 2675)],
      "full mode and search mode cost the same: about 2,700 tokens.",
    ],
    [
      "an older log's listing alone proves nothing",
      [full(), searched(searching("search"), 30)],
      "Cannot tell which mode was cheapest: search mode at least 25 tokens, full mode 2,700.",
      "The log of search mode does not say what its searches returned.",
    ],
    [
      "unless it already costs more",
      [full(), searched(begun("gateway").list(3, 120), 1)],
      "full mode was cheapest: about 2,700 tokens, at least 300 (10%) fewer than gateway mode.",
      "The log of gateway mode does not say what its searches returned.",
    ],
    [
      "searches count though the client kept its listing",
      [full(), searched(begun("search"), 6, 500)],
      "full mode was cheapest: about 2,700 tokens, at least 300 (10%) fewer than search mode.",
      "The log of search mode does not have its listing.",
    ],
    [
      "lost events may have been searches",
      [full(), searched(searching("search").emit("gap", { reason: "full", lost: 90 }), 1, 75)],
      "Cannot tell which mode was cheapest: search mode at least 100 tokens, full mode 2,700.",
      "The log of search mode lacks events.",
    ],
  ])("%s", (_, runs, text, ...caveats) => {
    const report = reportOn(...runs);
    expect(report.comparisons).toMatchObject([{ text, caveats }]);
    expect(report.comparisons[0].cheapest).toBe(/^(\w+) mode was cheapest/.exec(text)?.[1]);
    expect(reportText(report)).toContain(text);
  });

  const once = (...rest) => searched(searching("search", ...rest), 1, 1975);
  test.each([
    [
      [begun("full").list(1), once()],
      "In full mode a client fetched only a part of the list; all of it is about 2,700 tokens.",
    ],
    [[full(), searching("search")], "In search mode the client never searched, and each search adds to the cost."],
    [[full().call("a").call("b"), once().call("a")], "In search mode the client did less: 1 call against 2."],
    [[full(), once("other")], "The modes had different clients: other and desk."],
    [[full(), once("desk", { server_name: "shop" })], "The servers have different names: shop and fake."],
  ])("says when runs are not like for like (%#)", (runs, caveat) => {
    expect(reportOn(...runs).comparisons).toMatchObject([
      { text: expect.stringMatching(/^These runs are not like for like\. /), caveats: [caveat] },
    ]);
  });

  test("names its tools where a log has others too", () => {
    const { comparisons } = reportOn(full(), once(), once("desk", { catalog_size: 2 }));
    expect(comparisons).toMatchObject([{ text: expect.stringMatching(/^For fake with 108 tools: search mode was/) }]);
  });

  test("is not made between different tools", () => {
    const behind = (mode, server) => begun(mode).emit("upstream", { server, state: "ready" }).list();
    for (const runs of [
      [full("desk", { catalog_size: 2 }), once()],
      [behind("full", "git"), behind("gateway", "slack")],
    ]) {
      const report = reportOn(...runs);
      expect(report.comparisons).toEqual([]);
      expect(reportText(report)).toContain("served different tools, so their costs are not comparable");
    }
  });
});

test("the terminal shows both parts and their sum", () => {
  expect(reportText(reportOn(searched(searching("search"), 30, 490), full()))).toMatch(
    /Searches +Listing +\+ Found += Tokens.*\n +search .* 30 +25 +14,700 +14,725 .*\n +full .* 0 +2,700 +0 +2,700 /,
  );
});

test.each([
  ["the last release", readFileSync(join(ROOT, "test/released/v1/stdio.jsonl"), "utf8"), "92"],
  ["claude-desktop-mcp", PYTHON_LOG, "120"],
])("a log of %s claims no figure for its searches", (_, log, listed) => {
  const report = reportOf(log.trim().split("\n"));
  expect(report.footprints[0]).not.toContainAnyKeys(["found_est_tokens", "total_est_tokens"]);
  expect(reportText(report)).toMatch(
    new RegExp(`${listed} +\\? +${listed}\\+ .*does not say what its searches returned`, "s"),
  );
});

test("check says that its figures leave out the searches", async () => {
  expect((await rig(["check", "--mode", "search"])).stdout).toContain("These are the listings alone.");
});
