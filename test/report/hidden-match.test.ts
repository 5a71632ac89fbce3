import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { matches } from "../../src/match/match.ts";
import { matchesLogged } from "../../src/report/verify/hidden-match.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

const R = "[redacted]";

test.each([
  [{ $contains: "prod" }, `get ${R}`, undefined],
  [{ $contains: "act" }, `get ${R}`, undefined],
  [{ $contains: "get" }, `get ${R}`, true],
  [{ $not: { $contains: "get" } }, `get ${R}`, false],
  [{ $contains: R }, `get ${R}`, true],
  [{ $regex: "^get \\[redacted\\]$" }, `get ${R}`, true],
  [{ $regex: "^(rm|delete)\\b" }, `get ${R}`, false],
  [{ $regex: "^GET .+ now$", $options: "i" }, `get ${R} now`, true],
  [{ $regex: "^(?!rm)" }, `get ${R}`, true],
  [{ $regex: "db$" }, `get ${R}`, undefined],
  [{ $regex: "db$" }, `get ${R} now`, false],
  ["get x", `get ${R}`, undefined],
  ["put x", `get ${R}`, false],
  [{ $ne: R }, R, false],
  [{ $in: ["x", R] }, R, true],
  [{ $gt: 5 }, R, undefined],
  [{ a: [1] }, R, undefined],
  [true, R, false],
  [{ $exists: true }, R, true],
  [{ a: "x", b: 1 }, { a: R, b: 2 }, false],
  [{ $eq: { a: "x", b: 1 } }, { a: R, b: 1 }, undefined],
  [{ $eq: { a: R } }, { a: R }, true],
  [{ prod: 1 }, { [R]: 1 }, undefined],
  [{ prod: 1 }, { [R]: 2 }, false],
  [{ $contains: "prod" }, ["dev", R], undefined],
])("%j against %j is %p", (matcher, value, truth) => {
  expect(matchesLogged(matcher, value)).toBe(truth);
});

test(
  "a yes or a no is what the arguments gave before they were redacted",
  async () => {
    const text = (minLength) => fc.string({ unit: fc.constantFrom("a", "b", " "), minLength, maxLength: 3 });
    const pieces = [
      "a",
      "b",
      " ",
      ".*",
      ".+",
      "a+",
      "b{2}",
      "^",
      "$",
      "\\b",
      "(a|b )*",
      "(?!a)",
      "(?=b)",
      "(?<!a)",
      "|",
    ];
    const regex = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => ({ $regex: parts.join("") }));
    const leaf = fc.oneof(regex, regex, text(0), fc.record({ $contains: text(0) }));
    const agrees = (matcher, [first, hidden, middle, again, last]) => {
      const truth = matchesLogged(matcher, first + R + middle + R + last);
      expect([undefined, matches(matcher, first + hidden + middle + again + last)]).toContain(truth);
    };
    await fuzz(fc.property(leaf, fc.tuple(text(0), text(1), text(0), text(1), text(0)), agrees), 5000);
  },
  FUZZ_TIMEOUT,
);
