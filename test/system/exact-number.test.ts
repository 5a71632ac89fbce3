import { expect, test } from "bun:test";
import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { matches } from "../../src/match/match.ts";
import { compareNumbers, readNumber, stringifyJson } from "../../src/system/exact-number.ts";
import { parseJson, withDoubles } from "../../src/system/json.ts";
import { jsonText } from "../support/exact.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

test(
  "JSON comes back as it was written, and as doubles it is what JSON.parse reads",
  () =>
    fuzz(
      fc.property(jsonText, (text) => {
        expect(stringifyJson(parseJson(text))).toBe(text);
        expect(JSON.stringify(withDoubles(parseJson(text)))).toBe(JSON.stringify(JSON.parse(text)));
      }),
      500,
    ),
  FUZZ_TIMEOUT,
);

test.each(["1.0", "1e3", "0.30000000000000004", "1.5000000000000000000", "12345678901234567000", "1e+300", "0e999"])(
  "%s stays a plain number",
  (text) => expect(parseJson(`[${text}]`)).toEqual([Number(text)]),
);

test("deep equality tells two long numbers apart", () => {
  const [a, b, again] = parseJson("[9007199254740993, 9007199254740995, 9007199254740993]");
  expect([isDeepStrictEqual(a, b), isDeepStrictEqual(a, again)]).toEqual([false, true]);
});

test("whole numbers compare as BigInt compares them", async () => {
  const near = fc.tuple(fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }), fc.bigInt({ min: -99n, max: 99n }));
  await fuzz(
    fc.property(near, ([a, step]) => {
      const order = compareNumbers(readNumber(String(a + step)), readNumber(String(a)));
      expect(Math.sign(order)).toBe(Math.sign(Number(step)));
    }),
    500,
  );
});

test.each([
  ["9007199254740993", "9007199254740993", true],
  ["9007199254740993", "9007199254740992", false],
  ["9007199254740992", "9007199254740993", false],
  ["1e30", "1000000000000000000000000000000", true],
  ["0.1", "0.10000000000000001", true],
  ['{"$gt":9007199254740992}', "9007199254740993", true],
  ['{"$type":"integer"}', "9007199254740993", true],
  ['{"$type":"object"}', "9007199254740993", false],
])("the matcher %s against %s gives %p", (matcher, value, expected) => {
  expect(matches(parseJson(matcher), parseJson(value))).toBe(expected);
});
