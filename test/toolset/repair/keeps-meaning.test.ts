import { expect, test } from "bun:test";
import Ajv from "ajv";
import Ajv2019 from "ajv/dist/2019";
import Ajv2020 from "ajv/dist/2020";
import { repairTool, SCHEMA_REPAIRS } from "../../../src/toolset/repair/repair.ts";
import { DRAFT_7, generator } from "./random-schemas.ts";

const SCHEMAS = Number(process.env.FIX_SCHEMAS ?? 300);
const options = { strict: false, validateSchema: false, meta: false, logger: false, code: { optimize: false } };

/** Ajv's verdict on each of the arguments. Nothing if the schema does not compile, or refers to itself without end. */
function verdicts(schema, samples, hasTuples) {
  const Draft = schema.$schema === DRAFT_7 ? Ajv : hasTuples ? Ajv2019 : Ajv2020;
  try {
    const validate = new Draft(options).compile(schema);
    return samples.map((sample) => validate(sample));
  } catch {
    return undefined;
  }
}

test("a repair never changes which arguments are valid, and a second one changes nothing", () => {
  const made = {};
  const seen = { schemas: 0, valid: 0, invalid: 0 };
  for (let seed = 0; seed < SCHEMAS; seed++) {
    const { schemas, args } = generator(seed);
    const { meant, sent, hasTuples } = schemas();
    const samples = Array.from({ length: 60 }, () => args());
    const before = JSON.stringify(sent);
    const { definition, repairs } = repairTool({ name: "t", inputSchema: sent });
    expect(JSON.stringify(sent)).toBe(before);
    expect({ seed, again: repairTool(definition).repairs }).toEqual({ seed, again: [] });

    const expected = verdicts(meant, samples, hasTuples);
    if (!expected || repairs.length === 0) continue;
    const { inputSchema } = definition;
    const actual = verdicts(inputSchema, samples, JSON.stringify(inputSchema).includes('"items":['));
    const wrong = samples.find((_, at) => actual?.[at] !== expected[at]);
    if (wrong) throw new Error(JSON.stringify({ seed, repairs, compiles: !!actual, wrong, meant, inputSchema }));
    seen.schemas++;
    for (const isValid of expected) seen[isValid ? "valid" : "invalid"]++;
    for (const name of repairs) made[name] = (made[name] ?? 0) + 1;
  }
  if (process.env.FIX_SCHEMAS) console.log(seen, made);
  expect(seen.schemas).toBeGreaterThan(SCHEMAS * 0.7);
  expect(Math.min(seen.valid, seen.invalid)).toBeGreaterThan((seen.valid + seen.invalid) * 0.3);
  expect(Object.keys(SCHEMA_REPAIRS).filter((name) => !(made[name] >= 5))).toEqual([]);
}, 600_000);
