import { expect, test } from "bun:test";
import Ajv from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { Budget } from "../../src/system/budget.ts";
import { stringifyJson } from "../../src/system/exact-number.ts";
import { schemaIssues } from "../../src/toolset/validate.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";
import {
  extremeSchema,
  extremeValue,
  filterSchema,
  nestedFilter,
  recursiveSchema,
  smallValue,
} from "../support/schemas.ts";

function check(schema, value) {
  const budget = new Budget(value);
  const lines = schemaIssues(schema, value, budget).map(({ path, message }) => `${path.join(".")}: ${message}`);
  return { lines, steps: budget.spent };
}

const size = (value) => stringifyJson(value).length;
const range = (length, make = (at) => at) => Array.from({ length }, (_, at) => make(at));

test(
  "on recursive schemas the verdict is Ajv's, within steps that the two sizes bound",
  () => {
    const agrees = (schema, values) => {
      const ajv = new Ajv({
        strict: false,
        validateSchema: false,
        meta: false,
        allErrors: true,
        code: { optimize: false },
      });
      // No schema here needs it to track what was evaluated, and its code for that can throw.
      ajv.opts.unevaluated = false;
      const oracle = ajv.compile(schema);
      for (const value of values) {
        const { lines, steps } = check(schema, value);
        expect([value, lines.length === 0]).toEqual([value, oracle(value)]);
        expect(steps).toBeLessThan(10 * size(schema) * size(value));
      }
    };
    fuzz(fc.property(recursiveSchema, fc.array(smallValue, { minLength: 10 }), agrees), 200);
  },
  FUZZ_TIMEOUT,
);

test(
  "any schema and value get a short answer within the limit",
  () => {
    const isBounded = (schema, value) => {
      const { lines, steps } = check(schema, value);
      expect(lines.length).toBeLessThanOrEqual(101);
      expect(lines.join().length).toBeLessThan(200_000);
      // The charge that passes the limit is counted, though its work is not done.
      expect(steps).toBeLessThan(10_100_000 + 10 * size(value));
    };
    fuzz(fc.property(extremeSchema, extremeValue, isBounded), 400);
  },
  FUZZ_TIMEOUT,
);

test.each(["anyOf", "oneOf"])("a filter of %s takes steps in proportion to its depth, right or wrong", (keyword) => {
  for (const depth of [10, 50, 125]) {
    const right = check(filterSchema(keyword), { filter: nestedFilter(depth) });
    expect(right.lines).toEqual([]);
    expect(right.steps).toBeLessThan(250 * depth);
    const wrong = check(filterSchema(keyword), { filter: nestedFilter(depth, { op: "xor" }) });
    expect(wrong.lines).toEqual([expect.stringContaining('op does not match "and"; op does not match "or"')]);
    expect(wrong.steps).toBeLessThan(1500 * depth);
  }
});

test("alternatives that differ only after their recursive part share the work on it", () => {
  const branch = (op) => ({ properties: { args: { items: { $ref: "#" } }, op: { const: op } } });
  const { lines, steps } = check({ oneOf: ["and", "or", "ne"].map(branch) }, nestedFilter(125));
  expect([lines, steps < 50_000]).toEqual([[], true]);
});

test.each(["allOf", "anyOf", "oneOf"])("%s that doubles at each of 100 definitions is not expanded", (keyword) => {
  const twice = (at) => [`d${at}`, { [keyword]: range(2, () => ({ $ref: `#/$defs/d${at + 1}` })) }];
  const schema = { $ref: "#/$defs/d0", $defs: { ...Object.fromEntries(range(100, twice)), d100: { type: "string" } } };
  const { lines, steps } = check(schema, 1);
  expect(lines[0]).toMatch(/^: (must be string|fits none of its alternatives)/);
  expect(steps).toBeLessThan(500_000);
});

test("a loop of references leaves the rest of the schema in force", () => {
  const schema = { allOf: [{ $ref: "#" }, { $ref: "#" }], properties: { a: { type: "string" } } };
  expect(check(schema, { a: "x" }).lines).toEqual([]);
  expect(new Set(check(schema, { a: 1 }).lines)).toEqual(new Set(["a: must be string, not number"]));
});

test("uniqueItems and enum take steps in proportion to a long list", () => {
  const items = range(50_000, (at) => ({ id: at, tag: "x" }));
  const { lines, steps } = check({ uniqueItems: true, items: { enum: items } }, [...items, { tag: "x", id: 7 }]);
  expect(lines).toEqual([": Duplicate items at indexes 7 and 50000"]);
  expect(steps).toBeLessThan(200 * items.length);
});

test("patterns that make backtracking explode get their true verdict", () => {
  const text = `${"a".repeat(100)}!`;
  expect(check({ pattern: "^(a+)+$" }, text).lines).toEqual([": String does not match pattern"]);
  expect(check({ patternProperties: { "^(?:(a+)+$|a+!)": false } }, { [text]: 1 }).lines).toEqual([
    `${text}: is not allowed`,
  ]);
});

test("a list of faults ends at 100, and says so", () => {
  const { lines, steps } = check({ items: { type: "string" } }, range(300_000));
  expect(lines.slice(99)).toEqual([
    "99: must be string, not number",
    ": have more faults than the limit of 100 that are listed",
  ]);
  expect(steps).toBeLessThan(5000);
});

const chain = Object.fromEntries(range(5000, (at) => [`d${at}`, { $ref: `#/$defs/d${at + 1}` }]));

test.each([
  ["steps", { not: { pattern: "^(a+)+\\1$" } }, `${"a".repeat(100)}!`],
  ["steps", { items: { anyOf: [...range(2000, () => ({ type: "null" })), {}] } }, range(2000)],
  ["schemas inside each other", { $ref: "#/$defs/d0", $defs: chain }, 1],
])("a check that passes the limit on %s says so, and is no pass", (unit, schema, value) => {
  expect(check(schema, value).lines).toEqual([
    expect.stringMatching(`^: could not be checked: the check stopped at the limit of [\\d,]+ ${unit}$`),
  ]);
});
