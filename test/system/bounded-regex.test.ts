import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { Budget, LimitError } from "../../src/system/budget.ts";
import { BoundedRegex } from "../../src/system/regex/bounded-regex.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";
import { nativeRegex, regexSource, regexText } from "../support/regexes.ts";

function run(source, text, flags = "") {
  const budget = new Budget(text);
  return { found: new BoundedRegex(source, flags).test(text, budget), steps: budget.spent };
}

/** Past its first steps, the machine remembers what it has tried. This budget has it do so from the start. */
class Advanced extends Budget {
  spend(steps) {
    super.spend(steps + (this.spent > 0 && this.spent < 1000 ? 1000 : 0));
  }
}

test(
  "it finds what RegExp finds",
  () => {
    const agrees = (source, flags, texts) => {
      const native = nativeRegex(source, flags);
      fc.pre(native !== undefined);
      const regex = new BoundedRegex(source, flags);
      for (const text of texts) {
        for (const budget of [new Advanced(), new Budget()]) {
          try {
            expect(regex.test(text, budget)).toBe(native.test(text));
          } catch (error) {
            // Only a counted group rules out remembering enough to matter on texts this short.
            if (!(error instanceof LimitError && source.includes("30000"))) throw error;
          }
        }
      }
    };
    const flags = fc.subarray([..."imsu"]).map((letters) => letters.join(""));
    fuzz(fc.property(regexSource, flags, fc.array(regexText, { minLength: 8 }), agrees), 1000);
  },
  FUZZ_TIMEOUT,
);

test.each([
  ["(a|ab)(c|bcd)(d*)", "", "abcd"],
  ["(z)((a+)?(b+)?(c))*", "", "zaacbbbcac"],
  ["(?=(a+))a*b\\1", "", "baaabac"],
  ["(?<=(\\d+)(\\d+))$", "", "1053"],
  ["(?<q>['\"]).*?\\k<q>", "", "say 'a\"b' c"],
  ["^(.)(.*)\\1$", "iu", "É😀é"],
  ["^(\\p{Lu}+)(.)", "u", "ÀB😀"],
  ["^(ab|a){3,30000}(b)$", "", "aababab"],
  ["^(?:a?){30000}(b)$", "", "aab"],
  ["^(?:ab){2,30000}?(.*)", "", "abababab"],
])("/%s/%s has RegExp's groups in %j", (source, flags, text) => {
  expect(new BoundedRegex(source, flags).groups(text, new Budget())).toEqual(
    new RegExp(source, flags).exec(text).slice(1),
  );
});

test.each([
  "^(a+)+$",
  "^(a|a)*$",
  "^(a|aa)+$",
  "(.*)*b",
  "a*a*a*a*b",
  "^(\\w+\\s?)*$",
  "^(a+){2,9}$",
  "a+$",
  ".*?.*?b",
])("/%s/, which makes backtracking explode, takes steps in proportion to the text", (source) => {
  for (const length of [100, 5000]) {
    const { found, steps } = run(source, `${"a".repeat(length)}!`);
    expect(found).toBe(false);
    expect(steps).toBeLessThan(150 * length);
  }
});

test("a match that lies behind an explosion is found", () => {
  expect(run("^(?:(a+)+$|a+!)", `${"a".repeat(60)}!`).found).toBe(true);
});

test("text in which no match can start is skipped", () => {
  const { found, steps } = run("\\b(error|fault): \\d+", `${"the rest of it ".repeat(10_000)}Fault: 1`, "i");
  expect([found, steps < 50_000]).toEqual([true, true]);
});

test("megabytes of ordinary text are within the limit", () => {
  expect(run("^[A-Za-z0-9+/]*={0,2}$", "QUJD".repeat(1_000_000)).found).toBe(true);
  expect(run("^(?:[A-Za-z0-9+/]{4})*$", "QUJD".repeat(500_000)).found).toBe(true);
});

test.each(["^(a+)+\\1$", "^(?=(a+)+$)", "(?:(?:a?){99999}){99999}b"])(
  "/%s/ stops at the limit, and is no miss",
  (source) => {
    expect(() => run(source, `${"a".repeat(60)}!`)).toThrow(LimitError);
  },
);
