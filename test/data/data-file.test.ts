import { describe, expect, test } from "bun:test";
import { truncateSync } from "node:fs";
import * as fc from "fast-check";
import * as z from "zod";
import { openDataFile, parseDataText, readDataFile } from "../../src/data/data-file.ts";
import { checkData } from "../../src/data/issues.ts";
import { hasYamlComments } from "../../src/data/yaml-events.ts";
import { stringifyYaml } from "../../src/data/yaml-writer.ts";
import { stringifyJson } from "../../src/system/exact-number.ts";
import { UserError } from "../../src/system/user-error.ts";
import { FUZZ_TIMEOUT, fuzz, jsonObject } from "../support/fuzz.ts";
import { scratchFile } from "../support/scratch.ts";

const VALUE = { name: "café", list: [1, "two\nlines\n"] };
const TEXTS = {
  "a.json": JSON.stringify(VALUE, null, 2),
  "a.jsonc": '// A "note\n{\n"name": "café", /* [ */\n"list": [1, "two\\nlines\\n",],\n}\n',
  "a.yaml": "# A note\nname: café\nlist:\n  - 1\n  - |\n    two\n    lines\n",
};
const SAVED = {
  "UTF-8": (text) => text,
  "UTF-8 with a mark": (text) => `\ufeff${text}`,
  "two marks": (text) => `\ufeff\ufeff${text}`,
  "UTF-16 from PowerShell": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "Windows-1252": (text) => Buffer.from(text, "latin1"),
  "CR line ends": (text) => text.replaceAll("\n", "\r"),
  "a final Ctrl-Z": (text) => `${text}\x1a`,
};
const LARGE = `# ${"x".repeat(1 << 20)}\n`;

const parse = async (text, name) => (await parseDataText(text, name, "the file")).value;
const refusal = (promise) =>
  promise.then(
    () => "accepted",
    (error) => (error instanceof UserError ? error.message : Promise.reject(error)),
  );

describe.each(Object.keys(TEXTS))("%s", (name) => {
  test.each(Object.keys(SAVED))("reads the same when saved with %s", async (way) => {
    expect((await openDataFile(scratchFile(name, SAVED[way](TEXTS[name])), "the file")).value).toEqual(VALUE);
  });

  test("is known by its content when its name says nothing", async () => {
    expect(await parse(TEXTS[name], "config")).toEqual(VALUE);
  });
});

describe("issues", () => {
  const schema = z.strictObject({
    items: z.array(z.strictObject({ text: z.string(), delayMs: z.number().optional() })),
    mode: z.enum(["fast", "slow"]),
  });
  const issuesIn = async (name, text) => {
    const path = scratchFile(name, text);
    return (await refusal(readDataFile(path, "the file", schema))).replaceAll(path, name).split("\n");
  };

  test("in JSON come all at once, in the file's order, with place and fix", async () => {
    const text =
      '{\r\n  "mode": "fats",\r\n  "items": [{"text": "", "delayMs": "5"},\r\n    {"txt": "a", "delay": 1}]\r\n}';
    expect(await issuesIn("a.json", text)).toEqual([
      'a.json:2:3: mode must be "fast" or "slow", not "fats". Did you mean "fast"?',
      'a.json:3:26: items[0].delayMs must be a number, not "5". Take the quotes off.',
      "a.json:4:5: items[1].text is missing. It must be a string.",
      'a.json:4:6: items[1] has no key "txt". Did you mean "text"?',
      'a.json:4:18: items[1] has no key "delay". Did you mean "delayMs"?',
    ]);
  });

  test("tell a quoted number from a misspelt word", async () => {
    const read = readDataFile(scratchFile("a.json", { version: "1" }), "the file", z.object({ version: z.literal(1) }));
    expect(await refusal(read)).toEndWith('version must be 1, not "1". Take the quotes off.');
  });

  test("in YAML are placed too, even behind an alias", async () => {
    expect(await issuesIn("a.yaml", "mode: fast\nitems:\n  - &one\n    text: {city}\n  - *one\n")).toEqual([
      "a.yaml:4:5: items[0].text must be a string, not an object. Put it in quotes.",
      "a.yaml:4:5: items[1].text must be a string, not an object. Put it in quotes.",
    ]);
  });

  test("past the first 200 are counted", async () => {
    const lines = await issuesIn("a.json", { mode: "fast", items: Array(250).fill(1) });
    expect([lines.length, lines.at(-1)]).toEqual([201, "And 50 more faults."]);
  });

  test("in a value from no file start with the path", () => {
    expect(() => checkData([], "the body", schema)).toThrow("the body must be an object, not a list.");
  });

  test.each([
    ["a.json", '{"a": 1\n "b": 2}', "a.json:2:2: A comma is missing"],
    ["a.json", "{'a': 1}", "a.json:1:2: 'a' is not JSON. Keys and text take straight double quotes"],
    ["a.json", '{"a": "C:\\Users"}', "a.json:1:7: This string has an unknown escape"],
    ["a.json", '{"a": [1', "a.json:1:9: A closing ] is missing"],
    ["a.json", "{} {}", "a.json:1:4: The JSON has ended"],
    ["a.json", "// nothing\n", "it is empty"],
    ["a.json", '{"a": NaN}', "only bare words are true, false and null"],
    ["a.json", "```json\n{}\n```", "a.json:1:1: It starts with a Markdown fence"],
    ["a.yaml", "a:\u00a01\nb: 2", "a.yaml:1:3: This line holds a no-break space"],
    ["a.yaml", "", "it is empty"],
    ["a.yaml", "a: 1\na: 2", 'a.yaml:2:1: The key "a" is given twice'],
    ["a.yaml", "a: {b} c", "Put text that starts with a brace or a bracket in quotes"],
    ["a.yaml", "a: {{b}}", "a.yaml:1:5: A key must be text"],
    ["a.yaml", "a: 1\n---\nb: 2", "a.yaml:2:1: A second document"],
    ["a.yaml", "a:\n\tb: 1", "a.yaml:2:1: Tabs are not allowed as indentation"],
    ["a.yaml", "a: 1\nb:2\n\nc: 3", "a.yaml:2:1: This line needs a colon and a space after its key"],
    ["a.yaml", "a: [\n  1\n]\nb: 2\n]", "a.yaml:5:1: This bracket closes nothing"],
    ["a.yaml", "a: b: c", "put text that holds a colon in quotes"],
    ["a.yaml", "a: [\n  1\n]\nb: [2\nc: 3", "a.yaml:5:1: A quote or bracket above is not closed"],
    ["a.yaml", "a:\n  <<: 1", "a.yaml:2:3: Merge sources must be maps"],
    ["a.yaml", "a: .inf", "JSON has no number .inf"],
    ["a.yaml", "a: &x [*x]", "*x stands inside the value that it names"],
    ["a.yaml", "a: *.txt", "Put text that starts with * in quotes"],
  ])("of syntax in %s: %j", async (name, text, message) => {
    expect(await refusal(parse(text, name))).toContain(message);
  });
});

describe("YAML", () => {
  test.each([
    [
      "[yes, 0o17, 017, 0x1f, 1_000, 1e3, +1, .5, 5., ~, TRUE, 1:30]",
      ["yes", 15, 17, 31, "1_000", 1000, 1, 0.5, 5, null, true, "1:30"],
    ],
    ['[!!str 1, !!int "2", !Ref x, !!binary aGk=]', ["1", 2, "x", "aGk="]],
    [
      "- &a { x: 1, y: 1 }\n- { x: 2, <<: [*a, { y: 3, z: 3 }], z: 4 }",
      [
        { x: 1, y: 1 },
        { x: 2, y: 1, z: 4 },
      ],
    ],
    ["a: {\n  b: [1], # note\n}\nc: |\n  {\n  }\n", { a: { b: [1] }, c: "{\n}\n" }],
    ["a:\t[1,\tb\tc]", { a: [1, "b\tc"] }],
    ["a: \x1b[31mred", { a: "\x1b[31mred" }],
    ["---\n---\na: 1\n---\n", { a: 1 }],
  ])("%j is read", async (text, value) => {
    expect(await parse(text, "a.yaml")).toEqual(value);
  });

  test("is written so that a merge key and blank text read back the same", async () => {
    expect(await parse(stringifyYaml({ "<<": " \n" }), "a.yaml")).toEqual({ "<<": " \n" });
  });

  test("a key given twice is refused in a large file too", async () => {
    expect(await refusal(parse(`${LARGE}a: 1\na: 2`, "a.yaml"))).toBe('a.yaml:3:1: The key "a" is given twice.');
  });

  test.each([
    ["a: 1 # note", true],
    ["# note\na: 1", true],
    ["a: | # note\n  text", true],
    ['a: "# text"\nb: c#d\ne: |\n  # text\n', false],
  ])("%j has a comment: %j", (text, has) => {
    expect(hasYamlComments(text)).toBe(has);
  });
});

describe("a number that a double would change", () => {
  const NUMBERS = "[12345678901234567891,-9007199254740993,0.33333333333333333333,1e999]";

  test.each([
    ["a.json", NUMBERS],
    ["a.jsonc", `// note\n${NUMBERS}`],
    ["a.yaml", `# note\n${NUMBERS}`],
    ["a.yaml", "[0xab54a98ceb1f0ad3, -09007199254740993, +.33333333333333333333, 1.e999]"],
  ])("keeps its digits in %s: %j", async (name, text) => {
    expect(stringifyJson(await parse(text, name))).toBe(NUMBERS);
  });

  test("is written back to YAML as a number, and as a key stays text", async () => {
    const text =
      '"12345678901234567891":\n  - 12345678901234567891\n  - 0.33333333333333333333\n  - 1e999\n  - "1e999"\n';
    expect(stringifyYaml(await parse(text.replace(/"(\d+)":/, "$1:"), "a.yaml"))).toBe(text);
  });

  test("is rounded only where a field needs a plain number", async () => {
    const path = scratchFile("a.yaml", "plain: &id 12345678901234567891\nany: *id");
    const read = await readDataFile(path, "the file", z.object({ plain: z.number(), any: z.unknown() }));
    expect(stringifyJson(read)).toBe('{"plain":12345678901234567000,"any":12345678901234567891}');
  });
});

describe("limits", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

  test.each([
    ["JSON", "a.json", nested],
    ["JSON with comments", "a.json", (depth) => `// "\n${nested(depth)}`],
    ["flow YAML", "a.yaml", (depth) => `# note\n${nested(depth)}`],
    ["block YAML", "a.yaml", (depth) => `${"- ".repeat(depth)}x`],
    ["large YAML", "a.yaml", (depth) => LARGE + nested(depth)],
    ["YAML through an alias", "a.yaml", (depth) => `- &a ${nested(depth - 2)}\n- [*a]`],
  ])("%s may nest 256 levels and no more", async (_, name, make) => {
    expect(await refusal(parse(make(256), name))).toBe("accepted");
    for (const depth of [257, 100_000])
      expect(await refusal(parse(make(depth), name))).toContain("limit of 256 levels");
  });

  test("a file over 256 MiB is refused unread", async () => {
    const path = scratchFile("a.json", "{}");
    truncateSync(path, 256 * 2 ** 20 + 1);
    expect(await refusal(openDataFile(path, "the file"))).toContain("over the limit of 256 MiB");
  });

  test("an anchor may be used often, but aliases may not multiply without end", async () => {
    expect(await parse(`- &a { b: 1 }\n${"- *a\n".repeat(500)}`, "a.yaml")).toHaveLength(501);
    const levels = Array.from({ length: 30 }, (_, at) => `k${at + 1}: &k${at + 1} [${`*k${at}, `.repeat(9)}]`);
    for (const lead of ["", LARGE]) {
      expect(await refusal(parse(`${lead}k0: &k0 x\n${levels.join("\n")}`, "a.yaml"))).toContain("Aliases expand past");
    }
  });
});

describe("properties", () => {
  const same = (actual, expected) => expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));

  test(
    "every syntax gives back what was written, whatever the keys are called",
    () =>
      fuzz(
        fc.asyncProperty(jsonObject, async (object) => {
          same(await parse(JSON.stringify(object), "a.json"), object);
          same(await parse(`/* note */ ${JSON.stringify(object, null, 1)}`, "a.json"), object);
          same(await parse(`# note\n${stringifyYaml(object)}`, "a.yaml"), object);
          expect(hasYamlComments(stringifyYaml(object))).toBe(false);
        }),
      ),
    FUZZ_TIMEOUT,
  );

  const scraps = fc.constantFrom(
    ..."{}[]:,\"'\\\n\t #-&*!|>?%@",
    "//",
    "/*",
    "---",
    "<<: ",
    "!!set ",
    "&a ",
    "*a",
    "\0",
    "\ud800",
  );
  const edits = fc.array(fc.tuple(fc.nat(200), fc.nat(3), scraps), { maxLength: 6 });

  test(
    "damaged text is read or refused, and any issue can be placed in it",
    () =>
      fuzz(
        fc.asyncProperty(fc.constantFrom(...Object.keys(TEXTS)), edits, async (name, changes) => {
          let text = TEXTS[name];
          for (const [at, cut, scrap] of changes) {
            text = text.slice(0, at % text.length) + scrap + text.slice((at % text.length) + cut);
          }
          const placed = parseDataText(text, name, "the file").then(async (file) => {
            throw await file.errorFor([{ path: ["list", 1], message: "is odd." }]);
          });
          expect(await refusal(placed)).toMatch(/^a\.\w+:\d+:[1-9]\d*: |it is empty/);
        }),
        500,
      ),
    FUZZ_TIMEOUT,
  );
});
