import { describe, expect, test } from "bun:test";
import { keptLength } from "../../src/fates/compare.ts";
import { judgeTreatments } from "../../src/fates/fate.ts";
import { parseJson } from "../../src/system/json.ts";
import { brief, declared, differences, object, ofSchemas } from "./compare-support.ts";

const TEXT = "First, then a good deal more of the text, up to its very end.";
const string = { type: "string" };
const nothing = { type: "null" };
const by = (name) => object({ [name]: string }, { required: [name] });

test.each([
  ["a prefix alone", { name: "mcp__probe__a.b" }, []],
  ["replaced punctuation", { name: "probe_a_b" }, ["renamed"]],
  ["a note in front", { description: `Note. ${TEXT}` }, ["extended"]],
  ["a cut with a mark", { description: "First, then… [truncated]" }, ["truncated"]],
  ["a changed middle", { description: TEXT.replace(",", ";") }, ["rewritten"]],
  ["a reordered list", { schema: { required: ["y", "x"], properties: { y: {}, x: { minimum: 3 } } } }, []],
  [
    "a closed schema",
    { schema: { required: ["x", "y"], properties: { x: { minimum: 3 }, y: {} }, additionalProperties: false } },
    ["extended"],
  ],
  ["TypeScript without the bound", declared("{ x: number; y: unknown; }", TEXT), ["rewritten"]],
])("the fate of a tool with %s", (_, changed, changes) => {
  const inputSchema = { required: ["x", "y"], properties: { x: { minimum: 3 }, y: {} } };
  const shown = { name: "a.b", description: TEXT, schema: inputSchema, via: "prompt", ...changed };
  const tool = { server: { key: "probe" }, name: "a.b", definition: { name: "a.b", description: TEXT, inputSchema } };
  expect(judgeTreatments([{ tool, shown, differences: [] }])[0].changes).toEqual(changes);
});

describe("a description", () => {
  const messages = (description, shown) => differences({ description }, { description: shown }).map((d) => d.message);

  test("is whole after NFKC, without its invisible characters, or with other spacing", () => {
    expect(messages(" Wait… Acme™，now\u200b.\n\n  Go.", "Wait... AcmeTM,now.\nGo.")).toEqual([]);
  });

  test("that is normalised and cut is counted in the author's characters", () => {
    expect(messages("a™b™c™d™", "aTMbTM… [truncated]")).toEqual(["description: 4 of 8 characters kept"]);
  });

  test("that repeats itself is cut, though its end is among what was kept", () => {
    const text = "abcdefg,".repeat(500);
    expect(messages(text, text.slice(0, 2048))).toEqual(["description: 2,048 of 4,000 characters kept"]);
    expect(keptLength(text, `Note: ${text.slice(0, 77)}`)).toBe(77);
  });

  test("that was never written can only be added to", () => {
    expect([messages(null, ""), messages(7, "Calls t.")]).toEqual([[], ['description gains "Calls t."']]);
  });
});

test.each(
  [
    ["nullable", { type: ["object", "null"] }, { type: "object", nullable: true }],
    ["anyOf with null", { type: ["string", "null"], pattern: "a" }, { anyOf: [nothing, { ...string, pattern: "a" }] }],
    ["nullable beside a union", { allOf: [string], nullable: true }, { type: ["null", "string"] }],
    ["a one-value enum", { const: "a" }, { type: "string", enum: ["a"] }],
    ["constants in a union", { oneOf: [{ const: 1 }, { const: { a: 1, b: 2 } }] }, { enum: [{ b: 2, a: 1 }, 1] }],
    ["both booleans", { type: "boolean" }, { anyOf: [{ const: true }, { const: false }] }],
    ["capitals", { type: "integer" }, { type: "INTEGER" }],
    ["empty lists", { type: "object" }, object({}, { required: [], additionalProperties: true })],
    ["a merged allOf", { allOf: [by("a"), by("b")] }, object({ b: string, a: string }, { required: ["a", "b"] })],
    ["the tighter bound", { allOf: [{ minimum: 1 }, { minimum: 3 }] }, { minimum: 3 }],
    ["a bound of draft 4", { minimum: 1, exclusiveMinimum: true }, { exclusiveMinimum: 1 }],
    ["a tuple of draft 7", { items: [string], additionalItems: false }, { prefixItems: [string], items: false }],
    ["a reordered union", { anyOf: [by("a"), by("b")] }, { anyOf: [by("b"), by("a")] }],
    ["an implied type", { properties: { a: { format: "uri" } } }, object({ a: { ...string, format: "uri" } })],
    ["true", true, {}],
    ["no generated title", { ...string, title: "Any title", $comment: "c", "x-order": 1 }, string],
    ["no idle keywords", { ...string, minLength: 0, minimum: 3, default: null, deprecated: false }, string],
    ["no idle subschema", { type: "object", propertyNames: string }, { type: "object" }],
    ["normalised text", { ...string, description: "是，否…" }, { ...string, description: "是,否..." }],
    [
      "a bound in words",
      { minimum: 3, description: "N." },
      { description: "N. (minimum: 3)" },
      ["annotation-added /properties/p"],
    ],
    ["a bound that was also in words", { minimum: 3, description: "minimum: 3." }, { description: "minimum: 3." }],
  ].map(([name, sent, shown, found = []]) => [name, sent, shown, found]),
)("%s loses nothing", (_, sent, shown, found) => {
  expect(brief(ofSchemas(object({ p: sent }), object({ p: shown })))).toEqual(found);
});

test("inlined references, and a dropped $schema or unused definition, lose nothing", () => {
  const $defs = { "a/b c": { $ref: "#top" }, top: { $anchor: "top", ...by("a") }, unused: { pattern: "x" } };
  const sent = object({ p: { $ref: "#/$defs/a~1b%20c" } }, { $schema: "x", title: "tArguments", $defs });
  expect(ofSchemas(sent, object({ p: by("a") }))).toEqual([]);
});

test.each([
  [{ ...string, pattern: "a" }, { ...string, pattern: "b" }, "constraint-changed /pattern"],
  [{ minimum: 3, description: "minimum: 30" }, { description: "minimum: 30" }, "constraint-lost /minimum"],
  [parseJson('{"maximum":9007199254740993}'), { maximum: 9007199254740992 }, "constraint-changed /maximum"],
  [string, { ...string, maxLength: 9 }, "constraint-added "],
  [string, { enum: ["a"] }, "constraint-added "],
  [{ ...string, default: "a" }, string, "default-lost /default"],
  [{ ...string, examples: ["a"] }, string, "annotation-lost /examples"],
  [{ oneOf: [{ const: 1, title: "High" }] }, { enum: [1] }, "title-lost /oneOf/0/title"],
  [
    { ...string, description: TEXT },
    { ...string, description: TEXT.slice(0, 20) },
    "parameter-description-changed /description",
  ],
  [{ enum: ["™"] }, { enum: ["TM"] }, "enum-changed /enum"],
  [{ enum: ["a"] }, string, "enum-lost /enum"],
  [{ enum: [1, 2] }, { ...string, enum: [1, 2] }, "type-changed "],
  [{ ...string, nullable: true }, string, "type-changed "],
  [by("a"), {}, "type-lost "],
  [true, string, "type-narrowed "],
  [{ type: "str" }, {}, "constraint-lost /type"],
  [{ type: "array" }, { type: "array", items: string }, "type-narrowed "],
  [{ $ref: "https://example.invalid/s" }, {}, "constraint-lost /$ref"],
  [{ not: string }, {}, "constraint-lost /not"],
  [by("a"), object({}), "parameter-lost /properties/a"],
  [by("a"), object({ a: string }), "required-lost /required"],
  [object({ a: string }), by("a"), "required-added /properties/a"],
  [object({}), object({ a: string }), "parameter-added "],
  [{ anyOf: [by("a"), by("b")] }, object({ a: string, b: string }), "alternatives-merged "],
  [{ ...by("a"), additionalProperties: false }, by("a"), "constraint-lost /additionalProperties"],
  [by("a"), { ...by("a"), additionalProperties: false }, "object-closed "],
  [{ type: "object" }, { type: "object", additionalProperties: false }, "extra-arguments-forbidden "],
  [{ allOf: [by("a")] }, { allOf: [by("a")], additionalProperties: false }, "arguments-excluded "],
  [
    { additionalProperties: { maxLength: 1 } },
    { additionalProperties: {} },
    "constraint-lost /additionalProperties/maxLength",
  ],
  [{ anyOf: [{}, { ...string, pattern: "a" }] }, { anyOf: [{}, string] }, "constraint-lost /anyOf/1/pattern"],
])("%j shown as %j is %s", (sent, shown, expected) => {
  expect(brief(ofSchemas(object({ p: sent }), object({ p: shown })))).toEqual([
    expected.replace(" ", " /properties/p"),
  ]);
});

test("a loss behind a $ref points at the definition, names the parameter, and is said once", () => {
  const using = (N) => object({ n: { $ref: "#/$defs/N" }, m: { $ref: "#/$defs/N" } }, { $defs: { N } });
  expect(ofSchemas(using({ type: "number", minimum: 3 }), using({ type: "number" }))).toEqual([
    {
      change: "rewritten",
      rule: "constraint-lost",
      path: "/inputSchema/$defs/N/minimum",
      message: "$defs.N.minimum (for properties.n) is lost: 3",
      fix: "Add `minimum: 3` to the parameter's description, and check it in the server.",
    },
  ]);
});

test("odd names are escaped in the pointer, and the message stays on one line", () => {
  const found = ofSchemas(JSON.parse('{"properties":{"a/~\\n":{},"__proto__":{}}}'), object({}));
  expect(found.map(({ path, message }) => [path, message])).toEqual([
    ["/inputSchema/properties/a~1~0\n", 'properties."a/~\\n" is lost'],
    ["/inputSchema/properties/__proto__", "properties.__proto__ is lost"],
  ]);
});

describe("bad input", () => {
  const nest = (depth, leaf, wrap) => Array.from({ length: depth }).reduce(wrap, leaf);
  const range = (length, make) => Array.from({ length }, (_, at) => make(at));

  test("a missing or mistyped schema is read as an empty one", () => {
    for (const sent of [undefined, null, [], "x", { properties: 3, required: "a", type: 4, anyOf: 1 }]) {
      expect(ofSchemas(sent, object({}))).toEqual([]);
    }
  });

  test("recursion is followed until it repeats", () => {
    const tree = (leaf) => object({ leaf, next: { $ref: "#" }, loop: { $ref: "#/properties/loop" } });
    const unrolled = object({ leaf: string, next: { allOf: [{ $ref: "#" }] }, loop: {} });
    expect(brief(ofSchemas(tree({ ...string, pattern: "a" }), unrolled))).toEqual([
      "constraint-lost /properties/leaf/pattern",
    ]);
  });

  test.each([
    ["properties", (inner) => object({ p: inner })],
    ["allOf", (inner) => ({ allOf: [inner] })],
    ["items", (items) => ({ items })],
  ])("a loss under 10,000 levels of %s is found", (_, wrap) => {
    const deep = (leaf) => object({ p: nest(10_000, leaf, wrap) });
    const found = ofSchemas(deep({ minimum: 1 }), deep({}));
    expect(found.map(({ rule, message }) => [rule, message.length < 700])).toEqual([["constraint-lost", true]]);
  });

  test("a default of 10,000 levels is compared", () => {
    const deep = (leaf) => object({ p: { default: nest(10_000, leaf, (inner) => [inner]) } });
    expect(brief(ofSchemas(deep(1), deep(2)))).toEqual(["annotation-changed /properties/p/default"]);
  });

  test("references that double at each level are followed once", () => {
    const bomb = (leaf) => {
      const levels = range(60, (at) => object({ a: { $ref: `#/$defs/${at + 1}` }, b: { $ref: `#/$defs/${at + 1}` } }));
      return { $ref: "#/$defs/0", $defs: { ...[...levels, leaf] } };
    };
    expect(brief(ofSchemas(bomb({ minimum: 1 }), bomb({})))).toEqual(["constraint-lost /$defs/60/minimum"]);
  });

  test("unions that multiply end the comparison, and it says so", () => {
    const allOf = range(40, (at) => ({ anyOf: [by(`a${at}`), by(`b${at}`)] }));
    expect(brief(ofSchemas({ allOf }, { allOf: allOf.slice(1) }))).toEqual(["schema-too-complex"]);
  });

  test("a union of 5,000 is compared in full", () => {
    const wide = (last) => object({ p: { anyOf: [...range(5000, (at) => by(`a${at}`)), last] } });
    expect(brief(ofSchemas(wide({ ...by("z"), maxProperties: 1 }), wide(by("z"))))).toEqual([
      "constraint-lost /properties/p/anyOf/5000/maxProperties",
    ]);
  });

  test("the list of differences has an end", () => {
    const found = ofSchemas(object({ ...range(20_000, () => string) }), object({}));
    expect([found.length, found.at(-1).rule]).toEqual([1002, "too-many-differences"]);
  });
});
