import * as fc from "fast-check";
import { ExactNumber } from "../../src/system/exact-number.ts";
import { awkwardName, jsonValue } from "./fuzz.ts";
import { regexSource } from "./regexes.ts";

const operator = (op) => ({
  type: "object",
  properties: { op: { const: op }, args: { type: "array", items: { $ref: "#/$defs/filter" } } },
  required: ["op"],
});

/** A query filter: every operator takes more filters. */
export const filterSchema = (keyword = "anyOf") => ({
  type: "object",
  properties: { filter: { $ref: "#/$defs/filter" } },
  required: ["filter"],
  $defs: { filter: { [keyword]: ["and", "or", "not", "eq", "ne"].map(operator) } },
});

export const nestedFilter = (depth, leaf = { op: "and" }) =>
  depth === 0 ? leaf : { op: "ne", args: [nestedFilter(depth - 1, leaf)] };

const key = fc.constantFrom("a", "b", "c");
const scalar = fc.constantFrom(null, true, false, 0, 1, 2, 3, -1, 1.5, "", "a", "ab", "b😀");
const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];

/** Values over so few keys and scalars that generated schemas often accept them. */
export const { value: smallValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    scalar,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { noNullPrototype: true }),
  ),
}));

const one = (keywords, value) =>
  fc.tuple(fc.constantFrom(...keywords), value).map((entry) => Object.fromEntries([entry]));
const merged = (part, maxLength) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => Object.assign({}, ...parts));
const reference = fc.constantFrom("#", "#/$defs/x", "#/$defs/y").map(($ref) => ({ $ref }));
const COUNTS = ["Length", "Items", "Properties", "Contains"].flatMap((noun) => [`min${noun}`, `max${noun}`]);
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];

function schemas({ name, count, bound, divisor, pattern, loops, extra }) {
  const mapOf = (keys, value) =>
    fc.array(fc.tuple(keys, value), { minLength: 1, maxLength: 3 }).map(Object.fromEntries);
  const names = fc.uniqueArray(name, { maxLength: 3 });
  const plain = fc.oneof(
    one(["type"], fc.oneof(fc.constantFrom(...TYPES), fc.subarray(TYPES, { minLength: 1 }))),
    one(["const"], smallValue),
    one(["enum"], fc.uniqueArray(scalar, { minLength: 1 })),
    one(COUNTS, count),
    one(BOUNDS, bound),
    one(["multipleOf"], divisor),
    one(["pattern"], pattern),
    one(["required"], names),
    one(["dependentRequired"], mapOf(name, names)),
    fc.constant({ uniqueItems: true }),
    ...extra,
  );
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof(tie("schema"), tie("schema"), reference, fc.boolean());
    const inPlace = loops ? inner : tie("schema");
    const list = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
    const keyword = fc.oneof(
      plain,
      one(["properties"], mapOf(name, inner)),
      one(["patternProperties"], mapOf(pattern, inner)),
      one(["items", "additionalProperties"], inner),
      // Without a maximum, Ajv can pass an empty list on the strength of the list before it.
      inner.map((contains) => ({ contains, maxContains: 9 })),
      // On a list shorter than the tuple, Ajv can skip the keywords that come after it.
      list(inner).map((prefixItems) => ({ prefixItems, ...(!loops && { minItems: prefixItems.length }) })),
      one(["anyOf", "oneOf", "allOf"], list(inPlace)),
      one(["not", "if", "then", "else", "propertyNames"], inPlace),
      one(["dependentSchemas"], mapOf(name, inPlace)),
      ...(loops ? [reference, one(["unevaluatedProperties", "unevaluatedItems"], inner)] : []),
    );
    return { schema: fc.oneof({ maxDepth: 3 }, merged(plain, 2), merged(keyword, 3), merged(keyword, 4)) };
  });
  return fc.tuple(schema, schema, schema).map(([root, x, y]) => ({ ...root, $defs: { x, y } }));
}

/** Valid schemas of 2020-12, whose references loop only by way of a part of the value. */
export const recursiveSchema = schemas({
  name: key,
  count: fc.nat(3),
  bound: fc.constantFrom(0, 1, 1.5, 2),
  divisor: fc.constantFrom(0.5, 1, 2),
  pattern: fc.constantFrom("^a", "b", "^.{2}$", "^[bc]$"),
  loops: false,
  extra: [],
});

const huge = fc.constantFrom(0, 1, 5, 300, 20_000, 1e6, 2 ** 31 - 1, 1e308, -1, 0.5, 5e-324);
const exact = fc.constantFrom("1e999999999", "-1e-999999999", "9".repeat(400)).map((text) => new ExactNumber(text));
const KEYWORDS = [
  ...COUNTS,
  ...BOUNDS,
  "$ref",
  "$id",
  "$schema",
  "$dynamicRef",
  "$recursiveRef",
  "type",
  "enum",
  "required",
];
KEYWORDS.push("properties", "items", "anyOf", "allOf", "pattern", "dependencies", "examples", "default", "multipleOf");

/** Schemas with huge bounds, costly patterns, references that loop in place, and rubbish for keywords. */
export const extremeSchema = schemas({
  name: fc.oneof(key, awkwardName, fc.constant(`${"a".repeat(60)}!`)),
  count: huge,
  bound: fc.oneof(huge, exact),
  divisor: fc.oneof(huge, exact),
  pattern: fc.oneof(regexSource, fc.constantFrom("^(a+)+$", "^(a*)*\\1$", "a{999999999}", "((a{999}){999}){999}", "(")),
  loops: true,
  extra: [
    one(KEYWORDS, jsonValue),
    one(["format"], fc.constantFrom("email", "uri", "date", "regex")),
    one(["minItems", "minLength", "minProperties", "maxLength", "maxItems"], huge),
    one(["type"], fc.constantFrom("object", "array", "string")),
  ],
});

const nest = (depth, wrap, leaf) => (depth === 0 ? leaf : wrap(nest(depth - 1, wrap, leaf)));
const wrapper = fc.constantFrom(
  (inner) => [inner],
  (inner) => ({ a: inner }),
  (inner) => ({ a: 1, b: inner }),
);

/** Values that are as deep as a message may be, long, or hard on patterns and arithmetic. */
export const extremeValue = fc.oneof(
  smallValue,
  jsonValue,
  exact,
  fc.tuple(fc.nat(250), wrapper, smallValue).map((parts) => nest(...parts)),
  fc.nat(5000).map((length) => `${"a".repeat(length)}!`),
  fc
    .tuple(fc.nat(3000), smallValue)
    .map(([length, item]) => Array.from({ length }, (_, at) => [at, structuredClone(item)])),
  fc.nat(3000).map((length) => Object.fromEntries(Array.from({ length }, (_, at) => [`a${at}`, at]))),
);
