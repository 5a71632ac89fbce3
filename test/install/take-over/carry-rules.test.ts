import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { bypassedBook } from "../../../src/clients/guards/behind-front.ts";
import { DECISIONS } from "../../../src/clients/guards/types.ts";
import { clientConfigNamed } from "../../../src/clients/known.ts";
import { carryRules, ruleObstacle } from "../../../src/install/take-over/carry-rules.ts";
import { resolveSettings } from "../../../src/rig/settings.ts";
import { FUZZ_TIMEOUT, fuzz } from "../../support/fuzz.ts";
import { scratch } from "../../support/scratch.ts";

const READS = { readOnlyHint: true };
const TOOLS = [
  { name: "read", annotations: READS },
  { name: "read_all", annotations: READS },
  { name: "write" },
  { name: "drop" },
];
const LATER = [{ name: "read_new", annotations: READS }, { name: "write_new" }];
const SERVERS = ["a", "b"].map((key) => ({ key, tools: TOOLS }));
const [HOME, FOLDER] = [scratch(), scratch()];

const endings = ["*", "read", "read*", "write", "write*", "write_new", "drop", "*all"];
const claudeRule = fc.constantFrom(
  "*",
  "mcp__*",
  "mcp__a",
  "mcp__b",
  "mcp__*__write*",
  ...["a", "b"].flatMap((key) => endings.map((end) => `mcp__${key}__${end}`)),
);
const claudeSettings = fc.record({
  permissions: fc.record(
    Object.fromEntries(["deny", "ask", "allow"].map((key) => [key, fc.array(claudeRule, { maxLength: 2 })])),
  ),
});
const opencodeKey = fc.constantFrom(
  "*",
  "*_write*",
  ...["a", "b"].flatMap((key) => endings.map((end) => `${key}_${end}`)),
);
const opencodeRules = fc.record({
  permission: fc.dictionary(opencodeKey, fc.constantFrom("deny", "ask", "allow"), { maxKeys: 3 }),
});

const CASES = {
  "claude-code": [
    `${HOME}/.claude.json`,
    fc.record({
      [`${HOME}/.claude/settings.json`]: claudeSettings,
      [`${FOLDER}/.claude/settings.json`]: claudeSettings,
    }),
  ],
  opencode: [
    `${HOME}/opencode.json`,
    fc
      .tuple(opencodeRules, opencodeRules)
      .map(([all, plan]) => ({ [`${HOME}/opencode.json`]: { ...all, agent: { plan } } })),
  ],
};

function booksOf(client, files) {
  const scene = {
    host: { platform: "linux", env: { HOME } },
    config: CASES[client][0],
    folder: FOLDER,
    servers: new Map(),
  };
  return clientConfigNamed(client).guards({ ...scene, read: (path) => files[path] ?? {} }).books;
}

function withRules(files, carried) {
  const next = structuredClone(files);
  for (const { file, path, item, key, value } of [...carried.rules].flatMap(([book, rules]) =>
    book.write("front", rules),
  )) {
    const holder = [file, ...path].reduce(
      (parent, step, at) => (parent[step] ??= item && at === path.length ? [] : {}),
      next,
    );
    if (item) holder.push(item);
    else holder[key] = value;
  }
  return next;
}

/** The names by which a model can run a real tool through the front, where this book is in force. */
function routesTo(key, tool, { deny, direct, pin }, book) {
  const name = `${key}___${tool.name}`;
  if (deny.includes(name)) return [];
  const forwarders = ["call_tool", ...(tool.annotations ? ["call_read_tool"] : [])];
  const ways = direct.includes(name) ? [name] : [...forwarders, ...(pin.includes(name) ? [name] : [])];
  return bypassedBook({ key, real: tool, listed: name }, ways, [book], "front") ? [] : ways;
}

test.each(Object.keys(CASES))(
  "under any rules of %s, no tool runs more freely behind the front, and none is lost",
  (client) => {
    let moved = 0;
    const property = fc.property(CASES[client][1], (files) => {
      const books = booksOf(client, files);
      const standing = {
        name: "front",
        books,
        settings: resolveSettings({ mode: "dispatch", searchToolName: "search" }, {}),
      };
      const moving = SERVERS.filter((server) => !ruleObstacle(server, standing));
      if (moving.length === 0) return;
      moved++;
      const carried = carryRules(moving, standing);
      booksOf(client, withRules(files, carried)).forEach((after, at) => {
        for (const { key } of moving) {
          for (const tool of [...TOOLS, ...LATER]) {
            const before = books[at].decide(key, tool);
            const now = routesTo(key, tool, carried, after).map((name) => after.decide("front", { name }));
            const where = `${key}.${tool.name} in book ${at}: ${before}, then ${now}`;
            expect(
              now.every((decision) => DECISIONS.indexOf(decision) <= DECISIONS.indexOf(before)),
              where,
            ).toBe(true);
            if (TOOLS.includes(tool) && before !== "deny")
              expect(
                now.some((decision) => decision !== "deny"),
                where,
              ).toBe(true);
          }
        }
      });
    });
    fuzz(property, 300);
    expect(moved).toBeGreaterThan(100);
  },
  FUZZ_TIMEOUT,
);
