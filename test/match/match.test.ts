import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { checkData } from "../../src/data/issues.ts";
import { distanceFrom, explain, nearest } from "../../src/match/explain.ts";
import { exactly, isEqual, matches } from "../../src/match/match.ts";
import { matcherSchema, OPERATORS } from "../../src/match/schema.ts";
import { awkwardName, FUZZ_TIMEOUT, fuzz, jsonObject, jsonValue } from "../support/fuzz.ts";

test.each([
  ["x", ["x"], ["X", undefined, ["x"]]],
  [1, [1], ["1", true]],
  [null, [null], [undefined, 0]],
  [{ b: { c: 1 } }, [{ b: { c: 1, d: 2 }, e: 3 }], [{ b: { c: 2 } }, { b: null }, "x"]],
  [{}, [{}, { b: 1 }], [[], undefined]],
  [[1, { b: 1 }], [[1, { b: 1, c: 2 }]], [[1], [{ b: 1 }, 1], [1, { b: 1 }, 3]]],
  [{ $eq: { b: 1, $gt: 2 } }, [{ $gt: 2, b: 1 }], [{ b: 1 }, { b: 1, $gt: 2, c: 3 }]],
  [{ $ne: 1 }, [2, undefined], [1]],
  [{ $in: [1, { $regex: "^a" }] }, [1, "ab"], [2, undefined]],
  [{ $not: { $gt: 1 } }, [1, "x"], [2]],
  [{ $regex: "^San " }, ["San Jose"], ["san jose", 5, undefined]],
  [{ $regex: "^san", $options: "i" }, ["SAN"], ["xsan"]],
  [{ $regex: "^\\p{Lu}" }, ["Él"], ["él", "p{Lu}"]],
  [{ $contains: "ell" }, ["hello", ["ell"]], ["help", ["hello"], 5]],
  [{ $contains: { b: 1 } }, [[{ b: 2 }, { b: 1, c: 1 }]], [[], { b: 1 }]],
  [{ $exists: true }, [null, 0, ""], [undefined]],
  [{ $exists: false }, [undefined], [null]],
  [{ $type: "integer" }, [3], [3.5, "3"]],
  [{ $gt: 1, $lte: 3 }, [1.5, 3], [1, 4, "2", null]],
  [{ $gte: 1, $lt: 3 }, [1], [3, 0]],
  [{ b: 1, $only: true }, [{ b: 1 }], [{ b: 1, c: 1 }]],
  [{ $$top: 5 }, [{ $top: 5 }], [{ $$top: 5 }, { top: 5 }]],
  [{ constructor: { $exists: false } }, [{}], [{ constructor: 1 }]],
])("%j matches %j but not %j", (matcher, hits, misses) => {
  const checked = checkData({ a: matcher }, "when", matcherSchema);
  const outcome = (a) => matches(checked, a === undefined ? {} : { a });
  expect([...hits, ...misses].map(outcome)).toEqual([...hits.map(() => true), ...misses.map(() => false)]);
});

test.each([
  [{ a: { $regx: "x" } }, 'a.$regx is not an operator. Did you mean "$regex"?'],
  [{ $filter: "x" }, 'For an argument of this name, write "$$filter".'],
  [{ a: { $regex: "(" } }, "a.$regex is not a regular expression"],
  [{ a: { $regex: "(?i)x" } }, 'add "$options": "i"'],
  [{ a: [{ $in: [{ $gt: "5" }] }] }, 'a[0].$in[0].$gt must be a number, not "5".'],
  [{ a: { $options: "i" } }, "needs a $regex beside it"],
  ["x", "when must be an object"],
])("%j is refused", (matcher, message) => {
  expect(() => checkData(matcher, "when", matcherSchema)).toThrow(message);
});

test("a miss is explained field by field, inside $eq too", () => {
  expect(explain({ city: "Oslo", days: { $lte: 7 }, units: { $exists: true } }, { city: "Olso", days: 9 })).toEqual([
    'city: expected "Oslo", got "Olso"',
    "days: expected a number of at most 7, got 9",
    "units: expected any value, but it is absent",
  ]);
  expect(explain({ $eq: { a: [{ b: 1 }] } }, { a: [{ b: 2 }], c: 3 })).toEqual([
    "a[0].b: expected 1, got 2",
    "c: expected no such key, got 3",
  ]);
});

test("the nearest matcher has the fewest differences, then the smallest", () => {
  const matchers = [{ city: "Olso", a: 1, b: 1 }, { city: "Lisbon" }, { city: "Oslo" }];
  expect(nearest(matchers, (matcher) => distanceFrom(matcher, { city: "Olso" }))).toBe(matchers[2]);
});

test("an exact matcher lets a wild value be anything, and nothing else differ", () => {
  const matcher = exactly({ q: { $gt: 1 }, $auth: [{ token: "*" }] }, (value) => value === "*");
  expect(matches(matcher, { q: { $gt: 1 }, $auth: [{ token: 5 }] })).toBe(true);
  expect(matches(matcher, { q: 2, $auth: [{ token: 5 }] })).toBe(false);
  expect(matches(matcher, { q: { $gt: 1 }, $auth: [{ token: 5, more: 1 }] })).toBe(false);
});

describe("properties", () => {
  test(
    "an exact matcher is valid, and matches just the arguments that equal its own",
    () =>
      fuzz(
        fc.property(jsonObject, jsonObject, (a, b) => {
          const copy = JSON.parse(JSON.stringify(a));
          for (const matcher of [exactly(a), exactly(a, (value) => value === true)]) {
            expect(matches(checkData(matcher, "when", matcherSchema), copy)).toBe(true);
          }
          expect(matches(exactly(a), b)).toBe(isEqual(b, a));
          expect(matches(exactly(a), { ...a, "one more": 1 })).toBe(false);
        }),
      ),
    FUZZ_TIMEOUT,
  );

  const operator = fc.constantFrom(...OPERATORS);
  const { matcher } = fc.letrec((tie) => ({
    matcher: fc
      .array(fc.tuple(fc.oneof(awkwardName, operator), fc.oneof({ maxDepth: 3 }, jsonValue, tie("matcher"))), {
        maxLength: 2,
      })
      .map(Object.fromEntries),
  }));

  test(
    "any matcher that is accepted explains every miss, and $not inverts it",
    () =>
      fuzz(
        fc.property(matcher, jsonObject, (written, args) => {
          fc.pre(matcherSchema.safeParse(written).success);
          const hit = matches(written, args);
          expect(explain(written, args).length === 0).toBe(hit);
          expect(distanceFrom(written, args) === 0).toBe(hit);
          expect(matches({ $not: written }, args)).toBe(!hit);
        }),
        500,
      ),
    FUZZ_TIMEOUT,
  );
});
