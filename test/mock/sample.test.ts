import { expect, test } from "bun:test";
import Ajv from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { generateSample } from "../../src/mock/answering/sample.ts";
import { stringifyJson } from "../../src/system/exact-number.ts";
import { schemaIssues } from "../../src/toolset/validate.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";
import { extremeSchema, filterSchema } from "../support/schemas.ts";

const objectOf = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const keys = Array.from({ length: 12 }, (_, at) => `c${at}`);
const selves = Object.fromEntries(keys.map((key) => [key, { $ref: "#" }]));
const nest = (depth, wrap) => (depth === 0 ? { type: "integer" } : wrap(nest(depth - 1, wrap)));

test(
  "any schema gets data that fits it or none, and its size is paid for in steps",
  () => {
    const isBounded = (schema, seed) => {
      const { data, steps } = generateSample(schema, String(seed));
      if (data === undefined) return;
      expect(schemaIssues(schema, data)).toEqual([]);
      // The steps are an honest measure only if nothing large is made without them.
      expect(stringifyJson(data).length).toBeLessThan(8 * steps + stringifyJson(schema).length);
    };
    fuzz(fc.property(extremeSchema, fc.nat(), isBounded), 40);
  },
  FUZZ_TIMEOUT,
);

test.each([
  ["a query filter", filterSchema()],
  ["a query filter of oneOf", filterSchema("oneOf")],
  ["twelve optional children", { type: "object", properties: selves }],
  ["required fields twenty deep", nest(20, (a) => objectOf({ a }))],
  ["the greatest maxLength", objectOf({ s: { type: "string", maxLength: 2 ** 31 - 1 } })],
  ["lists of lists with great maxItems", nest(5, (items) => ({ type: "array", maxItems: 1000, items }))],
  ["a text of a megabyte", objectOf({ s: { type: "string", minLength: 2 ** 20 } })],
  ["ten thousand rows", { type: "array", minItems: 10_000, items: objectOf({ id: { type: "integer" } }) }],
])("%s gets data that Ajv accepts", (_, schema) => {
  const { data } = generateSample(schema, "seed");
  expect(new Ajv({ strict: false }).validate(schema, data)).toBe(true);
});

test("a reference that loops in place is given up early", () => {
  const { limit, steps } = generateSample({ oneOf: [{ $ref: "#" }] }, "seed");
  expect([limit, steps < 1_000_000]).toEqual(["1,000 schemas inside each other", true]);
});

test("a bound that is no number is let go", () => {
  const schema = { type: "string", maxLength: 2 ** 31, $defs: { a: { maxItems: { toString: 1 } } } };
  expect(generateSample(schema, "seed").data).toBeString();
});

test("nothing fits a negative maxItems", () => {
  expect(generateSample({ type: "array", contains: {}, maxItems: -1 }, "seed").data).toBeUndefined();
});

test("a name that makes a pattern explode is not tested with RegExp", () => {
  const name = `${"a".repeat(60)}!`;
  const schema = { ...objectOf({ [name]: { const: 1 } }), patternProperties: { "^(a+)+$": { type: "string" } } };
  expect(generateSample(schema, "seed").data).toEqual({ [name]: 1 });
});

test.each([
  ["required recursion", objectOf(selves)],
  ["an allOf loop", { type: "object", allOf: [{ $ref: "#" }, { $ref: "#" }] }],
  ["a huge minItems", { type: "array", minItems: 2 ** 31 }],
  ["a huge minLength", { type: "string", minLength: 2 ** 31 }],
  ["a pattern for a huge text", { type: "string", pattern: "^((a{999}){999}){999}$" }],
])("%s stops at the limit", (_, schema) => {
  expect(generateSample(schema, "seed")).toMatchObject({ limit: "14,000,000 steps" });
});
