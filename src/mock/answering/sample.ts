import { type GenerateOptions, generateSync, type JsonSchema } from "json-schema-faker";
import { ExactNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject, mapScalars, withDoubles } from "../../system/json.ts";
import { hashOf } from "../../system/random.ts";
import { enforceable } from "../../toolset/enforceable.ts";
import { schemaIssues } from "../../toolset/validate.ts";

const MOST_VALUES = 100_000;
const ROUNDS = 10;

/** The generator mistakes a property such as `constructor` for the inherited one, so such names get a prefix. */
const INHERITED_NAME = new RegExp(`"(${Object.getOwnPropertyNames(Object.prototype).join("|")})"`, "g");

const respelt = (value: unknown, from: RegExp, to: string): JsonSchema =>
  JSON.parse(JSON.stringify(value).replace(from, to));

/** The generator's own dates depend on the time zone. */
const FORMATS: GenerateOptions["formats"] = {
  "date-time": (random) => momentAt(random.next()),
  date: (random) => momentAt(random.next()).slice(0, 10),
};

function momentAt(share: number): string {
  return new Date(Date.UTC(2025, 0, 1, 0, 0, Math.floor(share * 365 * 86_400))).toISOString();
}

/** Ways to generate, tried in this order: every field with readable values, every field, only what is required. */
const STYLES: { readable: boolean; options: GenerateOptions }[] = [
  { readable: true, options: { alwaysFakeOptionals: true, useExamplesValue: true } },
  { readable: false, options: { alwaysFakeOptionals: true } },
  { readable: false, options: { optionalsProbability: 0 } },
];

/** Data that fits a JSON Schema, the same for a seed. `undefined` if none is found. A remote `$ref` is never fetched. */
export function generateSample(original: JsonObject, seed: string): { data: unknown } | undefined {
  // The generator knows only doubles. A number that it copies from the schema, as from `const`, gets its digits back.
  const exact = new Map<unknown, ExactNumber>();
  mapScalars(original, (scalar) => scalar instanceof ExactNumber && exact.set(Number(scalar), scalar));
  const schema = exact.size > 0 ? withDoubles(original) : original;
  for (let round = 0; round < ROUNDS; round++) {
    for (const { readable, options } of STYLES) {
      try {
        // Odd rounds use the repaired schema, which suits the generator better but has no `format` keywords.
        const source = round % 2 === 0 ? schema : enforceable(schema).schema;
        let left = MOST_VALUES;
        const made = generateSync(respelt(source, INHERITED_NAME, '"\\u0000$1"'), {
          ...options,
          seed: hashOf(`${seed}/${round}`),
          maxDepth: 8,
          maxDefaultItems: 2,
          formats: FORMATS,
          refResolver: () => ({}),
          outputTransform(value, part, path) {
            if (left-- === 0) throw new RangeError("The data is too large");
            return readable && isObject(part) ? readableValue(value, part, path) : value;
          },
        });
        const data = respelt(made, /"\\u0000/g, '"');
        if (schemaIssues(schema, data).length === 0)
          return { data: mapScalars(data, (scalar) => exact.get(scalar) ?? scalar) };
      } catch {
        // The generator gave up on this schema or this seed. Another try may do.
      }
    }
  }
  return undefined;
}

const FREE_KEYWORDS = new Set(["type", "title", "description", "default", "nullable"]);

/** Where the schema allows any string or number, `city-42` and `19` read better than `88rLS` and `-674.0193`. */
function readableValue(value: unknown, schema: JsonObject, path: string): unknown {
  if (schema.type === undefined || !Object.keys(schema).every((key) => FREE_KEYWORDS.has(key))) return value;
  const number = (hashOf(`${path}/${value}`) % 99) + 1;
  if (typeof value === "number") return Number.isInteger(value) ? number : number + 0.5;
  if (typeof value !== "string") return value;
  const field = path.split("/").findLast((step) => !/^(\d*|items|anyOf|oneOf|allOf)$/.test(step));
  return `${field ?? "text"}-${number}`;
}
