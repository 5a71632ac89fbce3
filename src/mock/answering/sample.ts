import type { GenerateOptions, JsonSchema } from "json-schema-faker";
import { Budget, LimitError, limited } from "../../system/budget.ts";
import { ExactNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject, mapScalars, withDoubles } from "../../system/json.ts";
import { hashOf } from "../../system/random.ts";
import { subschemasOf } from "../../toolset/schema/subschemas.ts";
import { fitsSchema } from "../../toolset/validate.ts";
import { enforceable } from "../../toolset/validator/enforceable.ts";
import { generateWithin } from "./sampling/metered-generator.ts";

const ROUNDS = 10;
/** The steps for each search: with the schema as it is, then without its upper bounds, then for the least that fits. */
const STEPS = { full: 5_000_000, small: 1_000_000, least: 14_000_000 };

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

interface Style {
  readable: boolean;
  options: GenerateOptions;
}

/** Ways to generate, tried in this order: every field with readable values, every field, only what is required. */
const STYLES: Style[] = [
  { readable: true, options: { alwaysFakeOptionals: true, useExamplesValue: true } },
  { readable: false, options: { alwaysFakeOptionals: true } },
  { readable: false, options: { optionalsProbability: 0 } },
];
/** As little as will do: at the usual depth, and at one for schemas whose required fields go deeper. */
const FRUGAL_STYLES: Style[] = [8, 200].map((maxDepth) => ({
  readable: false,
  options: { optionalsProbability: 0, maxDefaultItems: 0, maxDepth },
}));

export interface Sample {
  /** `undefined` if none was found. */
  data?: unknown;
  /** The limit that ended the search, if one did. */
  limit?: string;
  steps: number;
}

/** Data that fits a JSON Schema, the same for a seed. A remote `$ref` is never fetched. */
export function generateSample(original: JsonObject, seed: string): Sample {
  // The generator knows only doubles. A number that it copies from the schema, as from `const`, gets its digits back.
  const exact = new Map<unknown, ExactNumber>();
  mapScalars(original, (scalar) => scalar instanceof ExactNumber && exact.set(Number(scalar), scalar));
  const schema = exact.size > 0 ? withDoubles(original) : original;
  const seeds: number[] = [];
  const sample: Sample = { steps: 0 };

  function fitting(made: unknown, budget: Budget): unknown {
    const data = respelt(made, /"\\u0000/g, '"');
    const restored = mapScalars(data, (scalar) => exact.get(scalar) ?? scalar);
    return [restored, ...(restored === data ? [] : [data])].find((each) => fitsSchema(original, each, budget));
  }

  function search(source: JsonObject, styles: readonly Style[], budget: Budget): unknown {
    const sources: JsonSchema[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      // Odd rounds use the repaired schema, which suits the generator better but has no `format` keywords.
      const given = sources[round % 2] ?? forGenerator(round % 2 === 0 ? source : changed(source, repair));
      sources[round % 2] = given;
      seeds[round] ??= hashOf(`${seed}/${round}`);
      for (const style of styles) {
        const made = attempt(given, style, seeds[round], budget);
        const data = made === undefined ? undefined : fitting(made, budget);
        if (data !== undefined) return data;
      }
    }
    return undefined;
  }

  function searchWithin(steps: number, source: JsonObject, styles: readonly Style[]): boolean {
    const budget = new Budget(undefined, steps);
    sample.limit = undefined;
    try {
      sample.data = limited(
        () => "Making up data",
        () => search(source, styles, budget),
      );
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      sample.limit = error.limit;
    }
    sample.steps += Math.min(budget.spent, steps);
    return sample.data !== undefined;
  }

  if (searchWithin(STEPS.full, schema, STYLES)) return sample;
  const small = changed(schema, dropUpperBounds);
  if (!searchWithin(STEPS.small, small, STYLES)) searchWithin(STEPS.least, small, FRUGAL_STYLES);
  return sample;
}

function attempt(schema: JsonSchema, { readable, options }: Style, seed: number | undefined, budget: Budget): unknown {
  const all: GenerateOptions = {
    seed,
    maxDepth: 8,
    maxDefaultItems: 2,
    formats: FORMATS,
    refResolver: () => ({}),
    outputTransform: (value, part, path) => (readable && isObject(part) ? readableValue(value, part, path) : value),
    ...options,
  };
  try {
    return generateWithin(schema, all, budget);
  } catch (error) {
    if (error instanceof LimitError) throw error;
    // The generator gave up on this schema or this seed. Another try may do, unless the budget is gone.
    budget.spend(0);
    return undefined;
  }
}

/** The generator has a `template` keyword of its own, with which each field could be twice as long as the last. */
function forGenerator(schema: JsonObject): JsonSchema {
  const tamed = changed(schema, (part) => ({ ...part, template: undefined }));
  return respelt(tamed, INHERITED_NAME, '"\\u0000$1"');
}

/** A copy of a schema, with a change made to it and to each schema inside it. */
function changed(schema: JsonObject, change: (part: JsonObject) => JsonObject): JsonObject {
  const copy: JsonObject = JSON.parse(JSON.stringify(schema));
  for (const { schema: part } of subschemasOf(copy)) {
    const next = change(part);
    for (const key of Object.keys(part)) if (!Object.hasOwn(next, key)) delete part[key];
    for (const key of Object.keys(next)) if (key !== "__proto__") part[key] = next[key];
  }
  return copy;
}

function repair(schema: JsonObject): JsonObject {
  const { properties } = schema;
  if (!isObject(properties)) return enforceable(schema);
  const filled = Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, inner ?? true]));
  return { ...enforceable(schema), properties: filled };
}

/** The generator fills a list or a text up to its bound. With none, it stays near the lower one. */
function dropUpperBounds(schema: JsonObject): JsonObject {
  const numberAt = (key: string): number => (typeof schema[key] === "number" ? schema[key] : 0);
  const isFar = (key: string, near: number): boolean => numberAt(key) > near + numberAt(key.replace("max", "min"));
  const far = Object.entries({ maxLength: 10, maxItems: 2, maxContains: 1 }).filter(([key, near]) => isFar(key, near));
  return { ...schema, ...Object.fromEntries(far.map(([key]) => [key, undefined])) };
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
