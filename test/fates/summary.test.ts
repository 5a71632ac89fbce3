import { expect, test } from "bun:test";
import { fatesText } from "../../src/fates/summary/fates-text.ts";
import { difference, fate } from "./summary-support.ts";

const cut = difference("truncated", "long-description", { path: "/description", fix: "Shorten it." });
const victimOf = (culprit) => difference("dropped", "listing-refused", { culprit });

test("the verdict, the rows that need action, then each finding once with the culprit first", () => {
  const odd = difference("dropped", "boolean-schema", {
    message: "properties.n is true",
    fix: "Use {}.",
    basis: "A report",
  });
  const names = ["db___a", "db___b", "db___wordy", "db___odd"];
  const column = (client, details) => ({
    client,
    tools: [...names.map((name, at) => fate(name, details[at])), fate("web___fine")],
  });
  expect(
    fatesText([
      column("codex", [[difference("renamed", "renamed")], [], [cut], []]),
      column("gemini", [[victimOf("odd")], [victimOf("odd")], [cut], [odd]]),
      column("opencode", []),
    ]),
  ).toBe(`Of 5 tools, 3 are lost (in gemini) and 1 has warnings (in codex and gemini). Nothing to fix for opencode.

Tool             codex      gemini     opencode
db___odd         ok         dropped    ok
db___wordy       truncated  truncated  ok
(2 other tools)  ok         dropped*   ok
dropped: the model cannot get at the tool
truncated: its description was cut
* another tool is to blame

error 1 tool dropped in gemini [boolean-schema]
  db___odd: properties.n is true
  Takes 2 other tools with it: db___a and db___b
  Fix: Use {}.
  Basis: A report

warning 1 tool truncated in codex and gemini [long-description]
  db___wordy: long-description happened
  Fix: Shorten it.

Notes, which need no action: 1 tool renamed (its name changed, beyond gaining a prefix).`);
});

test("sound tools get one line, and no tools is not called sound", () => {
  expect(fatesText([{ client: "codex", tools: [fate("a")] }])).toBe("No errors or warnings for 1 tool in codex.");
  expect(fatesText([{ client: "codex", tools: [] }])).toBe("There are no tools to judge.");
  expect(fatesText([])).toBe("There are no tools to judge.");
});

test("tools that share a name keep their own rows, and a client need not have every tool", () => {
  const text = fatesText([
    { client: "codex", tools: [fate("a"), fate("a", [cut]), fate("a", [cut], { server: "web" })] },
    { client: "gemini", tools: [fate("a")] },
  ]);
  expect(text).toMatch(
    /a \(db\) #2 +truncated +-\na \(web\) +truncated +-\ntruncated: .*\n- the server does not list it/,
  );
});

test("a victim whose culprit has no finding is still told of, with the culprit's name", () => {
  const text = fatesText([{ client: "gemini", tools: [fate("a", [victimOf("ghost")])] }]);
  expect(text).toContain("a: listing-refused happened (because of ghost)");
});

test("a case says which clients it is in, and its own fix, when the finding's differ", () => {
  const text = fatesText([
    { client: "codex", tools: [fate("a", [cut]), fate("b")] },
    { client: "gemini", tools: [fate("a"), fate("b", [{ ...cut, fix: "Split it." }])] },
  ]);
  expect(text).toContain("  a (in codex): long-description happened\n    Fix: Shorten it.\n  b (in gemini)");
});

test("500 tools in 7 clients with hundreds of rules fit on a few screens, and their text stays text", () => {
  const columns = Array.from({ length: 7 }, (_, client) => ({
    client: `client${client}`,
    tools: Array.from({ length: 500 }, (_, at) => {
      const message = `\u001b[31m${at}\n${"long ".repeat(500)}`;
      const change = (at + client) % 3 ? "rewritten" : "dropped";
      return fate(
        `\u001b${"n".repeat(200)}${at}`,
        (at >> client) % 2 ? [difference(change, `rule-${at % 100}`, { message })] : [],
      );
    }),
  }));
  const lines = fatesText(columns).split("\n");
  expect(lines.length).toBeLessThan(160);
  expect(lines.filter((line) => line.length > 510 || line.includes("\u001b"))).toEqual([]);
  expect(lines.at(-1)).toMatch(/^\d+ more findings/);
});

test("the verdict counts by client where they differ, and a rare finding's tool keeps its row", () => {
  const lost = [difference("dropped", "odd")];
  const column = (client, losing) => ({
    client,
    tools: [...Array.from({ length: 50 }, (_, at) => fate(`t${at}`, at < losing ? lost : [])), fate("wordy", [cut])],
  });
  const text = fatesText([column("a", 50), column("b", 1), column("c", 1)]);
  expect(text).toStartWith("Of 51 tools, 50 are lost (50 in a; 1 in b and c) and 1 has warnings (in every client).");
  expect(text).toMatch(/\nwordy +truncated.*\n\(31 more tools\) +dropped +ok +ok\n/);
});
