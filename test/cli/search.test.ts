import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { join } from "node:path";
import { BINARY, ROOT, rig } from "../support/binary.ts";
import { WINDOWS } from "../support/platform.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer, SEARCH } from "../support/server.ts";

setDefaultTimeout(60_000);

const json = async (...args) => JSON.parse((await rig(["search", "--json", ...args])).stdout);
const namesOf = ({ results }) => results.map(({ name }) => name);
const labelled = (...queries) => scratchFile("q.jsonl", queries.map((query) => JSON.stringify(query)).join("\n"));

describe("a query", () => {
  test("prints scores, names and descriptions", async () => {
    const { stdout, code } = await rig(["search", "where", "is", "my", "package", "--top-k", "1"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Score +Tool +Description\n0\.\d{3} +orders_track_order +Get an order's .*\n$/);
  });

  test("that finds nothing says so", async () => {
    expect(await rig(["search", "zzzzqqqq"])).toEqual({ stdout: "No match among 108 tools.\n", stderr: "", code: 0 });
  });

  test("that nothing fits gets its hits and a warning", async () => {
    expect((await rig(["search", "book a flight to Rome"])).stdout).toMatch(/calendar_create_event.*\nWeak matches: /s);
    expect(await json("book a flight to Rome")).toMatchObject({ weak: true });
    expect(await json("run a query")).not.toHaveProperty("weak");
  });

  test.each(["full", "gateway", "dispatch"])("gets what the server's search tool gives in %s mode", async (mode) => {
    const flags = ["--mode", mode, "--tools", "300", "--deny", "payments_*", "--top-k", "7"];
    await using server = rawServer(flags);
    await server.initialize();
    await server.call(SEARCH, { query: "refund an invoice" });
    const { results } = await json("refund an invoice", ...flags);
    expect(results).toHaveLength(7);
    expect(results).toMatchObject(server.events("search")[0].results);
  });

  test("keeps a description on one harmless line", async () => {
    const config = scratchFile("t.json", { tools: [{ name: "paint", description: "Red\n\x1b[31mwalls" }] });
    expect((await rig(["search", "paint", "--config", config])).stdout).toContain("paint  Red \\u001b[31mwalls\n");
  });

  test("reaches real servers, and says which could not start", async () => {
    const mcpServers = { shop: { command: BINARY, args: ["--tools", "9"] }, gone: { command: "no-such-program" } };
    const file = scratchFile("servers.json", { mcpServers });
    const { stdout, stderr } = await rig(["search", "refund", "--upstream", file, "--json"]);
    expect(namesOf(JSON.parse(stdout))[0]).toBe("shop___orders_refund_order");
    expect(stderr).toMatch(/^mcp-rig: The tools of gone are left out: .*\n$/);
  });

  test("may be as long as the limit", async () => {
    expect(namesOf(await json("refund ".padEnd(65_536, "x")))[0]).toContain("refund");
  });
});

describe("--eval", () => {
  const HIT = { query: "orders_get_order", relevant: ["orders_get_order"] };
  const MISS = { query: "zzzzqqqq", relevant: ["users_get_user"] };

  test("scores all lines, the even ones and the odd ones", async () => {
    expect(await json("--eval", labelled(HIT, MISS, HIT), "--misses")).toEqual({
      ...{ search: "mcp-rig", queries: 3, "hit@1": 66.7, "hit@5": 66.7, "ndcg@5": 66.7, tool_count: 108 },
      even: { queries: 1, "hit@1": 0, "hit@5": 0, "ndcg@5": 0 },
      odd: { queries: 2, "hit@1": 100, "hit@5": 100, "ndcg@5": 100 },
      misses: [{ ...MISS, found: [], lacks: { users_get_user: ["zzzzqqqq"] } }],
      ranks: [HIT, MISS, HIT].map(({ query }) => ({ query, rank: query === HIT.query ? 1 : null })),
    });
  });

  test("prints a table, and the misses when asked", async () => {
    const { stdout } = await rig(["search", "--eval", labelled(HIT, MISS), "--misses"]);
    expect(stdout).toMatch(/^all +2 +50\.0 +50\.0 +50\.0$/m);
    expect(stdout).toContain("Missed  zzzzqqqq\nFound   nothing\nWanted  users_get_user, which lacks: zzzzqqqq");
  });

  test("finds the built-in tools by everyday wording", async () => {
    const scores = await json("--eval", join(ROOT, "examples", "search-queries.jsonl"));
    expect(scores["hit@1"]).toBeGreaterThan(60);
    expect(scores["hit@5"]).toBeGreaterThan(85);
  });

  test("takes either name of a tool in gateway mode", async () => {
    const file = labelled(HIT, { ...HIT, relevant: "orders___get_order" });
    expect((await json("--eval", file, "--mode", "gateway"))["hit@1"]).toBe(100);
  });

  const lines = [HIT, MISS].map((query) => JSON.stringify(query));
  test.each([
    ["UTF-16 with blank lines", Buffer.from(`\ufeff${lines.join("\r\n\r\n")}\r\n`, "utf16le")],
    ["two files joined", `\ufeff${lines[0]}\n\ufeff${lines[1]}\n\x1a`],
    ["comments and a trailing comma", `// Mine\n[${lines.join(", // Both\n")},]`],
    ["a JSON array", JSON.stringify([HIT, MISS], null, 2)],
  ])("reads %s", async (_, content) => {
    expect(await json("--eval", scratchFile("q.jsonl", content))).toMatchObject({ queries: 2, even: { "hit@1": 0 } });
  });

  test("warns of a label that names no tool", async () => {
    const { stderr, code } = await rig(["search", "--eval", labelled(HIT, { query: "x", relevant: ["nope"] })]);
    expect([code, stderr]).toEqual([0, expect.stringContaining('1 tool that search cannot find, such as "nope"')]);
  });

  test("names every faulty line", async () => {
    const file = scratchFile("q.jsonl", [lines[0], "", "{oops", '{"query":5,"relevant":[]}', "7"].join("\n"));
    const { stderr, code } = await rig(["search", "--eval", file]);
    expect(code).toBe(2);
    expect(stderr.trim().split("\n")).toEqual([
      expect.stringContaining("q.jsonl:3: it is not JSON"),
      expect.stringContaining("q.jsonl:4: query must be a string"),
      expect.stringContaining("q.jsonl:4: relevant must name at least one tool"),
      expect.stringContaining("q.jsonl:5: expected an object"),
    ]);
  });
});

test.each([
  ["Give a query", () => []],
  // A command line on Windows holds half of that.
  ...(WINDOWS ? [] : [["limit of 64 KiB", () => ["x".repeat(65_537)]]]),
  ["limit of 64 KiB", () => ["--eval", labelled({ query: "é".repeat(32_769), relevant: ["a"] })]],
  ["not both", () => ["refund", "--eval", "q.jsonl"]],
  ["--misses needs --eval", () => ["refund", "--misses"]],
  ["it does not exist", () => ["--eval", "q.jsonl"]],
  ["there are none", () => ["--eval", labelled()]],
  ["Choose the tools with --config", () => ["--eval", labelled({ query: "x", relevant: ["nope"] })]],
])("wrong usage exits 2 and says: %s", async (message, args) => {
  expect(await rig(["search", ...args()])).toEqual({ stdout: "", stderr: expect.stringContaining(message), code: 2 });
});
