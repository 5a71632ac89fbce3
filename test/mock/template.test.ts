import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { fillerFor } from "../../src/mock/answering/template.ts";
import { FUZZ_TIMEOUT, fuzz, jsonObject, jsonValue } from "../support/fuzz.ts";

const VALUES = { city: "Oslo", n: 0, no: null, a: { b: [7, { c: true }] }, "x.y": "dotted", trap: "{city} $& $1" };

test.each([
  ["{city}, {city}", "Oslo, Oslo"],
  ["{n} {no}", "0 null"],
  ["{a.b.1.c} {a.b[0]}", "true 7"],
  ["{a}", '{"b":[7,{"c":true}]}'],
  ["{x.y}", "dotted"],
  ["{trap}", "{city} $& $1"],
  ['{"city": "{city}"}', '{"city": "Oslo"}'],
  ["{{city}}", "{Oslo}"],
])("%s becomes %s", (template, filled) => {
  expect(fillerFor(VALUES).text(template)).toBe(filled);
});

test.each([
  "{town}",
  "{}",
  "{city",
  "{ city }",
  "{a.z}",
  "{constructor}",
  "{__proto__}",
  "{city.length}",
  "{a.b.length}",
])("%s names no argument and stays as typed", (template) => {
  expect([fillerFor(VALUES).text(template), fillerFor(VALUES).json(template)]).toEqual([template, template]);
});

test("in json, a string that is only a placeholder keeps the type", () => {
  expect(fillerFor(VALUES).json({ n: "{n}", no: "{no}", list: ["{a.b}", " {n}"], "{city}": 1 })).toEqual({
    n: 0,
    no: null,
    list: [VALUES.a.b, " 0"],
    Oslo: 1,
  });
});

test(
  "a value arrives whole, and is never read as a template",
  () =>
    fuzz(
      fc.property(jsonObject, jsonValue, fc.stringMatching(/^[^{]*$/), (others, value, around) => {
        const fill = fillerFor({ ...others, it: value });
        const asText = typeof value === "string" ? value : JSON.stringify(value);
        expect(fill.text(`${around}{it}${around}`)).toBe(around + asText + around);
        expect(fill.json(["{it}"])[0]).toBe(value);
      }),
    ),
  FUZZ_TIMEOUT,
);

test(
  "with no arguments, every template stays as it is",
  () =>
    fuzz(
      fc.property(jsonValue, fc.string({ unit: fc.constantFrom(..."{}.[]0a\\$") }), (data, text) => {
        expect(JSON.stringify(fillerFor({}).json([data, text]))).toBe(JSON.stringify([data, text]));
      }),
    ),
  FUZZ_TIMEOUT,
);
