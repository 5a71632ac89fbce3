import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { claudeCodeNameIssue } from "../../src/clients/rules/claude-code/rules.ts";
import { cursorNameIssue } from "../../src/clients/rules/cursor.ts";
import { desktopNameIssue } from "../../src/clients/rules/desktop.ts";
import { geminiName } from "../../src/clients/rules/gemini.ts";
import { byFrontName, byListedName, prefixesOf } from "../../src/toolset/front-names.ts";

const namesFor = (...pairs) => [...byFrontName(pairs.map(([prefix, name]) => ({ prefix, name }))).keys()];

test("a name of 64 characters stays, and a longer one is shortened the same way in every release", () => {
  expect(
    namesFor(["key", "a".repeat(58)], ["key", "a".repeat(59)], ["k".repeat(70), "read_file"]),
  ).toMatchInlineSnapshot(`
    [
      "key___aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
      "key___aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa_dd4c0485",
      "kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk___read_file_a376fe0e",
    ]
  `);
});

test("a shortened name never takes one that a tool really has", () => {
  const long = ["key", "a".repeat(70)];
  const [short] = namesFor(long);
  const [moved, kept] = namesFor(long, ["key", short.slice("key___".length)]);
  expect(kept).toBe(short);
  expect(moved).not.toBe(short);
});

test("keys are made safe, and those that would then meet are told apart", () => {
  const prefixes = prefixesOf(["files", "My Server (work)", "a_b", "a b", "天気"]);
  expect([...prefixes.values()]).toEqual([
    "files",
    "My_Server_work",
    "a_b",
    expect.stringMatching(/^a_b-[\da-f]{8}$/),
    expect.stringMatching(/^server-[\da-f]{8}$/),
  ]);
});

test("every tool of every server gets a legal name of its own, whatever else is listed", async () => {
  const word = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 6 });
  const keys = fc.uniqueArray(word("a", "_", " ", "k".repeat(30)), { minLength: 1, maxLength: 6 });
  const tools = fc.uniqueArray(word("a", "_", "___", "t".repeat(30)), { minLength: 1, maxLength: 6 });
  const property = fc.property(keys, tools, (keys, tools) => {
    const pairs = [...prefixesOf(keys).values()].flatMap((prefix) => tools.map((name) => [prefix, name]));
    const names = namesFor(...pairs);
    expect(names).toHaveLength(keys.length * tools.length);
    for (const name of names) expect(name).toMatch(/^(?=.*___)[\w-]{1,64}$/);
    expect(pairs.flatMap((pair) => namesFor(pair))).toEqual(names);
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});

const listedFor = (...pairs) => [...byListedName(pairs.map(([prefix, name]) => ({ prefix, name }))).keys()];

test("a listed name is changed only where a client would refuse it, keeps its verb, and is the same in every release", () => {
  expect(
    listedFor(
      ["filesystem", "list_directory_with_sizes"],
      ["s", "docs:get.page"],
      ["s", "天気"],
      ["chrome-devtools", "performance_start_trace"],
      ["chrome-devtools", "performance_analyze_insight"],
      ["github-enterprise", "admin_organization_repository_branch_protection_rule_delete"],
      ["awslabs-elasticache-mcp-server-prod", "deleteServerlessCacheSnapshot"],
    ),
  ).toMatchInlineSnapshot(`
    [
      "filesystem___list_directory_with_sizes",
      "s___docs_get_page_6964b4",
      "s___tool_e95d6c",
      "chrome___performance_start_trace_2335cb",
      "chrome___performa_analyze_insight_d2279e",
      "github___admin_rule_delete_2ce78c",
      "awslab___deleteServerCacheSnapsh_31e61d",
    ]
  `);
});

test("every listed name fits every client behind its prefix, and no name means two tools", async () => {
  const word = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 6 });
  const keys = fc.uniqueArray(word("a", "_", "-", " ", "k".repeat(30)), { minLength: 1, maxLength: 4 });
  const tools = fc.uniqueArray(word("a", "B", "_", ".", "/", "😀", "t".repeat(20)), { minLength: 1, maxLength: 8 });
  const entry = "fake-mcp-dispatch";
  const property = fc.property(keys, tools, (keys, tools) => {
    const items = [...prefixesOf(keys).values()].flatMap((prefix) => tools.map((name) => ({ prefix, name })));
    const listed = [...byListedName(items)];
    expect(listed.map(([name, { longName = name }]) => longName)).toEqual([...byFrontName(items).keys()]);
    const all = listed.flatMap(([name, { longName }]) => (longName ? [name, longName] : name));
    expect(new Set(all).size).toBe(all.length);
    for (const [name, item] of listed) {
      expect([claudeCodeNameIssue, cursorNameIssue, desktopNameIssue].flatMap((of) => of(entry, name) ?? [])).toEqual(
        [],
      );
      expect(geminiName(entry, name)).toEndWith(`${entry}_${name}`);
      expect(`mcp__${entry}__${name}`).toMatch(/^(?=.*___)[\w-]{1,64}$/);
      expect(listedFor([item.prefix, item.name])).toEqual([name]);
    }
  });
  await fc.assert(property, { seed: 9, numRuns: 200 });
});
