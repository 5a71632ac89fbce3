import { expect, test } from "bun:test";
import { AjvJsonSchemaValidator as SecondSdk } from "@modelcontextprotocol/client/validators/ajv";
import { AjvJsonSchemaValidator as FirstSdk } from "@modelcontextprotocol/sdk/validation/ajv";
import * as fc from "fast-check";
import { compileFailure } from "../../../src/clients/rules/output-schema.ts";
import type { JsonObject } from "../../../src/system/json.ts";

const SCALARS: Record<string, unknown[]> = {
  type: ["string", "object", "array", ["string", "null"], "null", "str", [], null, 1],
  nullable: [true, false, "yes"],
  enum: [[1], [], "a"],
  const: [null, 1],
  pattern: ["^a", "(", "\\_", "(?P<a>b)", 1],
  format: ["date", null],
  minimum: [1, "1", null],
  exclusiveMinimum: [1, true],
  maxLength: [1, -1, "1"],
  required: [["a"], true, null],
  uniqueItems: [true, 1],
  description: ["text", null],
  id: ["a"],
  $ref: ["#", "#/$defs/a", "#/$defs/missing", "https://example.invalid/a", "http://json-schema.org/draft-07/schema#"],
};
const ONE = ["items", "not", "if", "then", "else", "additionalProperties", "additionalItems", "contains", "made-up"];
const LISTS = ["anyOf", "oneOf", "allOf", "items", "prefixItems"];
const MAPS = ["properties", "patternProperties", "$defs", "dependencies", "dependentSchemas"];

function schemas(depth: number): fc.Arbitrary<JsonObject> {
  const scalar = fc.constantFrom(...Object.entries(SCALARS).flatMap(([key, values]) => values.map((v) => [key, v])));
  if (depth === 0) return fc.array(scalar, { maxLength: 1 }).map(Object.fromEntries);
  const inner = fc.oneof({ arbitrary: schemas(depth - 1), weight: 9 }, fc.constantFrom(true, false, null, "string"));
  const keyword = fc.oneof(
    scalar,
    fc.tuple(fc.constantFrom(...ONE), inner),
    fc.tuple(fc.constantFrom(...LISTS), fc.array(inner, { minLength: 1, maxLength: 2 })),
    fc.tuple(fc.constantFrom(...MAPS), fc.record({ a: inner })),
  );
  return fc.array(keyword, { minLength: 1, maxLength: 2 }).map(Object.fromEntries);
}

test.each([
  ["draft-07", FirstSdk],
  ["2020-12", SecondSdk],
] as const)(
  "a %s schema fails to compile where Ajv says so, and for the same kind of reason",
  async (dialect, Validator) => {
    const ajv = new Validator();
    const byAjv = (schema: JsonObject): string => {
      try {
        ajv.getValidator(schema);
        return "compiles";
      } catch (error) {
        return String(error).includes("can't resolve reference") ? "reference" : "other";
      }
    };
    const samples = await fc.sample(schemas(2), { seed: 1, numRuns: 300 });
    const verdicts = samples.map((schema) => {
      const failure = compileFailure(schema, dialect);
      return {
        schema,
        real: byAjv(schema),
        ours: failure ? (failure.isOfReference ? "reference" : "other") : "compiles",
      };
    });
    expect(new Set(verdicts.map(({ real }) => real)).size).toBe(3);
    expect(verdicts.filter(({ real, ours }) => real !== ours)).toEqual([]);
  },
);

test("a failure behind a $ref names the place where it is written", () => {
  const schema = { properties: { a: { $ref: "#/$defs/name" } }, $defs: { name: { pattern: "\\_" } } };
  expect(compileFailure(schema, "draft-07")?.difference.path).toBe("/outputSchema/$defs/name/pattern");
});
