/**
 * json-schema-faker under a budget. It has no limit of its own, and catches errors to try another branch. But it shows
 * each schema to our keyword extensions before it acts, so they charge for the work ahead, and throw from then on.
 */
import { define, type GenerateOptions, generateSync, type JsonSchema, reset } from "json-schema-faker";
import { type Budget, LimitError } from "../../../system/budget.ts";
import { isObject, type JsonObject } from "../../../system/json.ts";
import { count } from "../../../system/words.ts";
import { generationCost, testingCost } from "./pattern-cost.ts";

const STEPS_PER_SCHEMA = 40;
const STEPS_PER_KEY = 4;
const STEPS_PER_RANDOM_CHARACTER = 20;
/** A text that must be longer than this is filler, since random letters are slow to make. */
const LONGEST_RANDOM_TEXT = 10_000;
/** The generator tries a pattern this often to meet a length, and this many names to meet `minProperties`. */
const PATTERN_TRIES = 50;
const NAME_TRIES = 1000;
const MOST_STEPS_PER_NAME = 1_000_000;
/** Schemas entered in a row with no value made. More are a loop of references, whose every turn holds memory. */
const MOST_FRUITLESS = 1000;

const COUNT = /^(min|max)(Length|Items|Contains|Properties)$/;

/** Any schema with which the generator can loop, or make much, has one of these. */
const KEYWORDS = [
  ...[
    "$ref",
    "$defs",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "type",
    "const",
    "enum",
    "required",
    "pattern",
    "format",
  ],
  ...["properties", "patternProperties", "additionalProperties", "minProperties", "maxProperties", "dependencies"],
  ...["dependentRequired", "dependentSchemas", "items", "prefixItems", "contains", "minItems", "maxItems"],
  ...["uniqueItems", "minLength", "maxLength"],
];

/** The part of the generator's state that bears on cost. */
interface Context {
  depth: number;
  maxDepth: number;
  refStack: Set<string>;
  refRegistry: Map<string, unknown>;
}

/** Throws `LimitError` when the budget runs out, or the generator's own error. It may change `schema`. */
export function generateWithin(schema: JsonSchema, options: GenerateOptions, budget: Budget): unknown {
  const sizes = new WeakMap<object, number>();
  function sizeOf(value: unknown): number {
    if (typeof value !== "object" || value === null) return typeof value === "string" ? value.length : 1;
    let size = sizes.get(value);
    size ??= Object.entries(value).reduce((sum, [key, inner]) => sum + 8 + key.length + sizeOf(inner), 1);
    sizes.set(value, size);
    return size;
  }

  let fruitless = 0;
  let loop: LimitError | undefined;
  for (const keyword of KEYWORDS) {
    define(keyword, (_, part, context) => {
      // Each keyword's extension is called, so only one of them charges.
      if (!isObject(part) || keyword !== KEYWORDS.find((each) => Object.hasOwn(part, each))) return undefined;
      dropOddCounts(part);
      dropCostlyPatterns(part);
      const filler = fillerLength(part);
      budget.spend(filler ?? costOf(part, context, sizeOf));
      if (++fruitless > MOST_FRUITLESS) loop ??= new LimitError(`${count(MOST_FRUITLESS)} schemas inside each other`);
      if (loop) throw loop;
      return filler === undefined ? undefined : "".padEnd(filler, "filler ");
    });
  }
  try {
    return generateSync(schema, {
      ...options,
      outputTransform(value, part, path) {
        fruitless = 0;
        const isCopied = isObject(part) && ["const", "enum", "examples", "example"].some((key) => key in part);
        budget.spend(STEPS_PER_SCHEMA + (path.length >> 2) + (isCopied ? sizeOf(value) : 0));
        return options.outputTransform ? options.outputTransform(value, part, path) : value;
      },
    });
  } finally {
    for (const keyword of KEYWORDS) reset(keyword);
  }
}

const amount = (value: unknown): number => (typeof value === "number" ? value : 0);
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const widthOf = (value: unknown): number =>
  typeof value === "string" || Array.isArray(value) ? value.length : isObject(value) ? Object.keys(value).length : 0;

const madeUpNames = (schema: JsonObject): number => Math.min(amount(schema.minProperties), NAME_TRIES);

function fillerLength(schema: JsonObject): number | undefined {
  const isFree = !["$ref", "allOf", "anyOf", "oneOf", "const", "enum", "pattern", "format"].some(
    (key) => key in schema,
  );
  const length = amount(schema.minLength);
  return schema.type === "string" && isFree && length > LONGEST_RANDOM_TEXT ? Math.ceil(length) : undefined;
}

/** The steps that the generator takes on one schema, less those for the schemas inside it. */
function costOf(schema: JsonObject, context: Context, sizeOf: (value: unknown) => number): number {
  const keys = breadthOf(schema) + context.refStack.size + keysMerged(schema, context) + keysRevisited(schema);
  // It inserts each item for `contains` at a random place.
  const contained = Math.max(amount(schema.minContains), amount(schema.maxContains));
  const items = STEPS_PER_KEY * amount(schema.minItems) + contained ** 2 / 100;
  // At its greatest depth, it copies defaults and the like without showing them to us.
  const copied = context.depth >= context.maxDepth ? sizeOf(schema.properties) : 0;
  return STEPS_PER_SCHEMA + STEPS_PER_KEY * keys + items + copied + textCost(schema) + namesCost(schema);
}

/** A schema's keywords, and the entries of each. */
function breadthOf(schema: unknown): number {
  const values = isObject(schema) ? Object.values(schema) : [];
  return values.reduce<number>((sum, value) => sum + 1 + (typeof value === "string" ? 0 : widthOf(value)), 0);
}

/** It copies all that it has merged so far for each part that it adds, and the fields for each alternative. */
function keysMerged(schema: JsonObject, { refRegistry }: Context): number {
  const resolved = (part: unknown): unknown => (isObject(part) && refRegistry.get(String(part.$ref))) || part;
  const parts = [...listIn(schema.allOf), schema.if, schema.then, schema.else].filter((part) => part !== undefined);
  const whole = parts.reduce<number>((sum, part) => sum + breadthOf(resolved(part)), breadthOf(schema));
  const alternatives = widthOf(schema.anyOf) + widthOf(schema.oneOf);
  const fields = widthOf(schema.properties) + widthOf(schema.required);
  return (parts.length + breadthOf(resolved(schema.if))) * whole + alternatives * fields;
}

/** It goes through the dependencies again after each that adds a field, and counts the fields after each that it makes up. */
function keysRevisited(schema: JsonObject): number {
  const dependencies =
    widthOf(schema.dependencies) + widthOf(schema.dependentRequired) + widthOf(schema.dependentSchemas);
  return dependencies ** 2 + (widthOf(schema.properties) + madeUpNames(schema)) * madeUpNames(schema);
}

function textCost({ pattern, minLength, maxLength, format }: JsonObject): number {
  const tries = (minLength ?? maxLength) === undefined ? 1 : PATTERN_TRIES;
  const isRandom = !pattern && !(typeof format === "string" && amount(maxLength) <= LONGEST_RANDOM_TEXT);
  const letters = Math.max(amount(minLength), isRandom ? amount(maxLength) / 2 : 0);
  return STEPS_PER_RANDOM_CHARACTER * letters + (pattern ? STEPS_PER_KEY * tries * generationCost(String(pattern)) : 0);
}

function namesCost(schema: JsonObject): number {
  if (!isObject(schema.patternProperties)) return 0;
  const names = widthOf(schema.properties) + widthOf(schema.required) + madeUpNames(schema);
  const longest = longestName(schema);
  return (
    names *
    Object.keys(schema.patternProperties).reduce((sum, pattern) => sum + 20 + testingCost(pattern, longest) / 100, 0)
  );
}

/** The generator would shorten a list for ever to meet a negative `maxItems`, and adds to a count that is text. */
function dropOddCounts(schema: JsonObject): void {
  for (const [keyword, value] of Object.entries(schema)) {
    if (COUNT.test(keyword) && !(typeof value === "number" && value >= 0)) delete schema[keyword];
  }
}

/** The generator tests names against `patternProperties` with `RegExp`. What it makes without one is still checked. */
function dropCostlyPatterns(schema: JsonObject): void {
  if (!isObject(schema.patternProperties)) return;
  const longest = longestName(schema);
  schema.patternProperties = Object.fromEntries(
    Object.entries(schema.patternProperties).filter(
      ([pattern]) => testingCost(pattern, longest) <= MOST_STEPS_PER_NAME,
    ),
  );
}

function longestName({ properties, required, dependencies, dependentRequired, propertyNames }: JsonObject): number {
  if (propertyNames !== undefined) return LONGEST_RANDOM_TEXT;
  const needed = [dependencies, dependentRequired].flatMap((map) => (isObject(map) ? Object.values(map).flat() : []));
  const names = [...Object.keys(isObject(properties) ? properties : {}), ...listIn(required), ...needed];
  return names.reduce<number>((longest, name) => Math.max(longest, String(name).length), 10);
}
