import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { loadSecrets, parseSecrets, secretsFor } from "../../src/agent/secrets.ts";
import { UserError } from "../../src/system/user-error.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";
import { scratchFile } from "../support/scratch.ts";

const parse = async (text) => Object.fromEntries(await parseSecrets(text, "file"));

test("lines are split at the first =, and lose their outer quotes", async () => {
  const text = `# note\n\nA=x=y#z\n export B = "two words" # note\nC='it"s'\nD=\nE=a b # note \nKEY="line 1\nline 2"\nF="a"b"`;
  const wanted = { A: "x=y#z", B: "two words", C: 'it"s', E: "a b", KEY: "line 1\nline 2", F: 'a"b' };
  expect(await parse(text)).toEqual(wanted);
  expect(await parse(`\ufeff${text.replaceAll("\n", "\r\n")}\r\n\x1a`)).toEqual(wanted);
});

test("JSON may hold numbers, comments and values for one server", async () => {
  const secrets = await parseSecrets(
    '// mine\n{"KEY": "shared", "PORT": 5432, "a/b": {"KEY": "own"}, "NONE": null,}',
    "file",
  );
  expect(Object.fromEntries(secretsFor(secrets, "a/b"))).toEqual({ KEY: "own", PORT: "5432" });
  expect(Object.fromEntries(secretsFor(secrets, "a/c"))).toEqual({ KEY: "shared", PORT: "5432" });
});

test("a file saved as UTF-16 reads the same", async () => {
  const secrets = await loadSecrets(scratchFile("secrets", Buffer.from("\ufeffA=pä\r\n", "utf16le")));
  expect([...secrets]).toEqual([["A", "pä"]]);
});

test.each([
  ["A=1\nhunter2hunter2", /^file:2: .*NAME=value/],
  ['A="hunter2hunter2\nB=2', /^file:1: .*never closed/],
  ['{\n"A": hunter2hunter2}', /^file:2:6: .*not valid JSON/],
  ['{"A": ["hunter2hunter2"]}', /"A" must be text/],
  ['["hunter2hunter2"]', /must be an object/],
])("%p is refused without being quoted", async (text, message) => {
  const error = await parse(text).catch((error) => error);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("hunter2");
});

test(
  "any text gives secrets or a UserError that shows no value",
  async () => {
    const piece = fc.constantFrom(..."A|B|=|\n|\r\n|\"|'|#| |export |{|}|[|:|,|//|\\|\0|__proto__|1e999".split("|"));
    const text = fc
      .array(fc.oneof(piece, piece, piece, fc.string()), { maxLength: 30, size: "max" })
      .map((parts) => parts.join(""));
    await fuzz(
      fc.asyncProperty(text, text, async (before, after) => {
        const outcome = await parseSecrets(`${before}\nKEY=hunter2${after}`, "file").catch((error) => error);
        if (outcome instanceof Map)
          return [...outcome.values()].every((value) => typeof value === "string" && value !== "");
        return outcome instanceof UserError && !outcome.message.includes("hunter2");
      }),
    );
  },
  FUZZ_TIMEOUT,
);

test(
  "what is written in either form is read back exactly",
  async () => {
    const value = fc.string({
      unit: fc.oneof(fc.constantFrom(..."\"'#= $\\"), fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 })),
      minLength: 1,
    });
    const pairs = fc.uniqueArray(fc.tuple(fc.stringMatching(/^[A-Z_]\w{0,8}$/), value), { selector: ([name]) => name });
    await fuzz(
      fc.asyncProperty(pairs, fc.constantFrom('"', "'"), async (all, quote) => {
        expect(await parseSecrets(JSON.stringify(Object.fromEntries(all)), "file")).toEqual(new Map(all));
        const quotable = all.filter(([, text]) => !new RegExp(`${quote}\\s+#`).test(text));
        const lines = quotable.map(([name, text]) => `${name}=${quote}${text}${quote}`);
        expect(await parseSecrets(lines.join("\n"), "file")).toEqual(new Map(quotable));
      }),
    );
  },
  FUZZ_TIMEOUT,
);

test("an unquoted long id keeps its digits", async () => {
  expect((await parseSecrets('{"ID": 12345678901234567891}', "secrets")).get("ID")).toBe("12345678901234567891");
});
