import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { awkwardName, FUZZ_TIMEOUT, fuzz, jsonValue } from "../support/fuzz.ts";
import { declared, differences, ofSchemas } from "./compare-support.ts";

const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const size = fc.integer({ min: 1, max: 9 });
const kind = (type, limits, more = {}) =>
  fc.record({
    type: fc.constant(type),
    limits: some(limits),
    isNullable: fc.boolean(),
    isDescribed: fc.boolean(),
    ...more,
  });

/** What a schema means, apart from any spelling. */
const { object: meaning } = fc.letrec((tie) => ({
  object: kind(
    "object",
    { maxProperties: size },
    {
      fields: fc.uniqueArray(fc.tuple(awkwardName, tie("value"), fc.boolean()), {
        selector: ([name]) => name,
        maxLength: 3,
      }),
    },
  ),
  value: fc.oneof(
    { maxDepth: 3 },
    kind("string", { pattern: fc.constantFrom("^a", "b$"), maxLength: size, format: fc.constant("uri") }),
    kind("number", { minimum: size, exclusiveMaximum: size, default: size }),
    kind("string", {}, { values: fc.uniqueArray(fc.string(), { minLength: 1, maxLength: 3 }) }),
    kind("array", { minItems: size, uniqueItems: fc.constant(true) }, { items: tie("value") }),
    tie("object"),
    fc.record({ options: fc.array(tie("object"), { minLength: 2, maxLength: 3 }) }),
  ),
}));

/** Writes a meaning in the spelling that `dice` pick. `skip` numbers the one constraint or description to leave out. */
function spell(root, dice, skip = -1) {
  const $defs = {};
  const facts = [];
  let [rolls, texts] = [0, 0];
  const roll = (sides) => dice[rolls++ % dice.length] % sides;
  const shuffled = (list) => (roll(2) ? list : list.toReversed());
  const kept = (entries) => Object.fromEntries(entries.filter((fact) => facts.push(fact) - 1 !== skip));

  function write({ type, limits, isNullable, isDescribed, fields, items, values, options }, tag) {
    if (options)
      return { [roll(2) ? "anyOf" : "oneOf"]: shuffled(options.map((option, at) => write(option, `k${at}`))) };
    const said = kept(isDescribed ? [["description", `Text ${texts++}${roll(2) ? "…" : "..."}`]] : []);
    let schema = { type: roll(4) ? type : type.toUpperCase(), ...kept(Object.entries(limits)) };
    if (items) schema.items = write(items);
    if (values)
      Object.assign(
        schema,
        roll(2) ? { enum: shuffled(values) } : { anyOf: values.map((value) => ({ const: value })) },
      );
    if (fields) {
      const properties = fields.map(([name, value]) => [name, write(value)]);
      if (tag) properties.push(["the tag", roll(2) ? { const: tag } : { type: "string", enum: [tag] }]);
      const required = fields.filter(([, , isRequired]) => isRequired).map(([name]) => name);
      if (properties.length > 0 || roll(2)) schema.properties = Object.fromEntries(shuffled(properties));
      if (required.length > 0 || roll(2)) schema.required = shuffled(required);
    }
    if (isNullable) {
      const way = values ? 0 : roll(3);
      if (way === 0) schema = { anyOf: shuffled([schema, { type: "null" }]) };
      else Object.assign(schema, way === 1 ? { nullable: true } : { type: shuffled([type, "null"]) });
    }
    const way = roll(5);
    if (way === 0) return { allOf: [schema], ...said };
    if (way > 1) return Object.fromEntries(shuffled(Object.entries({ ...schema, ...said })));
    const name = `D${Object.keys($defs).length}`;
    $defs[name] = { ...schema, ...said, title: name };
    return { $ref: `#/$defs/${name}` };
  }
  const schema = { ...write({ ...root, isNullable: false }), $defs, ...(roll(2) && { $schema: "draft" }) };
  return { schema, facts };
}

const dice = fc.array(fc.nat(59), { minLength: 7, maxLength: 31 });
const valueAt = (definition, path) =>
  path
    .split("/")
    .slice(1)
    .reduce((value, key) => value?.[key.replaceAll("~1", "/").replaceAll("~0", "~")], definition);

test(
  "two spellings of one meaning do not differ",
  () => {
    fuzz(
      fc.property(meaning, dice, dice, (root, first, second) => {
        expect(ofSchemas(spell(root, first).schema, spell(root, second).schema)).toEqual([]);
      }),
      400,
    );
  },
  FUZZ_TIMEOUT,
);

test(
  "a removed constraint or description is found, alone and at its place, whatever the spellings",
  () => {
    fuzz(
      fc.property(meaning, dice, dice, fc.nat(), (root, first, second, pick) => {
        const { schema: inputSchema, facts } = spell(root, first);
        fc.pre(facts.length > 0);
        const [keyword, value] = facts[pick % facts.length];
        const found = ofSchemas(inputSchema, spell(root, second, pick % facts.length).schema);
        expect(
          found.map(({ change, path }) => [change, path.split("/").at(-1), valueAt({ inputSchema }, path)]),
        ).toEqual([["rewritten", keyword, value]]);
      }),
      400,
    );
  },
  FUZZ_TIMEOUT,
);

const keyword = fc.constantFrom(
  ...["type", "properties", "items", "required", "enum", "const", "anyOf", "allOf", "not", "$ref", "minimum", "title"],
  ...["description", "additionalProperties", "prefixItems", "default", "nullable", "p"],
);
const { junk } = fc.letrec((tie) => ({
  junk: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(jsonValue, fc.constantFrom("#", "#/properties/p", "object", "array", "integer")),
    fc.array(tie("junk"), { maxLength: 3 }),
    { weight: 4, arbitrary: fc.dictionary(keyword, tie("junk"), { maxKeys: 5 }) },
  ),
}));

test(
  "whatever the input, each difference points into what was sent, has one line and has a fix",
  () => {
    const typeScript = fc
      .array(fc.constantFrom(...'{}[]()<>|&;:?,\n"', "//", "Array", "string", "p", "1"))
      .map((parts) => parts.join(""));
    fuzz(
      fc.property(junk, junk, typeScript, (sent, shown, type) => {
        const inputSchema = { properties: { p: sent } };
        const found = [
          ...ofSchemas(inputSchema, { properties: { p: shown } }),
          ...differences({ inputSchema }, declared(type)),
        ];
        for (const { path, message, fix } of found) {
          expect([valueAt({ inputSchema }, path) === undefined, /\n/.test(message + fix), typeof fix]).toEqual([
            false,
            false,
            "string",
          ]);
        }
        expect(
          ofSchemas(inputSchema, { properties: { p: { allOf: [structuredClone(sent)] } } }).length === 0 ||
            /"#/.test(JSON.stringify(sent)),
        ).toBeTrue();
      }),
      400,
    );
  },
  FUZZ_TIMEOUT,
);
