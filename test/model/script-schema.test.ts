import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { SCRIPT_SCHEMA_FILE, scriptJsonSchema } from "../../scripts/script-schema.ts";
import { openDataFile } from "../../src/data/data-file.ts";
import { scriptSchema } from "../../src/model/script.ts";
import { ROOT } from "../support/binary.ts";

const published = JSON.parse(readFileSync(SCRIPT_SCHEMA_FILE, "utf8"));
const fits = new Ajv().compile(published);

test("the JSON Schema of scripts is what `bun run schema` writes", () => {
  expect(published).toEqual(scriptJsonSchema());
});

test("the example fits it, also with a $schema key", async () => {
  const { value } = await openDataFile(join(ROOT, "examples", "model-script.yaml"), "the example");
  const named = { $schema: "./node_modules/mcp-rig/schema/model-script.json", ...value };
  expect([fits(value), fits(named), scriptSchema.safeParse(named).success]).toEqual([true, true, true]);
});

test("it takes exactly the steps that load", () => {
  const fields = [
    ...[{ say: "" }, { say: 1 }, { sai: "a" }, { call: "a" }, { call: "" }, { arguments: { a: 1 } }, { arguments: [] }],
    ...[{ calls: [{ call: "a" }] }, { calls: [{}] }, { search: "a" }, { code: "a" }, { delayMs: 1 }, { delayMs: 0.5 }],
    ...[{ error: { status: 429 } }, { error: { status: 200 } }, { usage: { input: 1, output: 1 } }, { usage: {} }],
  ];
  const scripts = fields.flatMap((one) => fields.map((other) => ({ steps: [{ ...one, ...other }] })));
  expect(scripts.filter((script) => fits(script) !== scriptSchema.safeParse(script).success)).toEqual([]);
  expect(scripts.filter((script) => fits(script)).length).toBeWithin(20, scripts.length / 2);
});
