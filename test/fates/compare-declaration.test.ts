/** The types here are as Codex 0.177 writes them. */
import { expect, test } from "bun:test";
import { brief, declared, differences, object } from "./compare-support.ts";

const string = { type: "string" };
const against = (inputSchema, type) => brief(differences({ inputSchema }, declared(type)));

test.each([
  [{ type: ["object", "null"], properties: { a: string } }, "{ a?: string; } | null"],
  [object({ a: string }, { additionalProperties: false, required: ["a"] }), "{ a: string; }"],
  [object({}, { additionalProperties: false }), "{}"],
  [{ type: "object" }, "{ [key: string]: unknown; }"],
  [{ type: "object", additionalProperties: { type: "number" } }, "{ [key: string]: number; }"],
  [{ type: "array", items: { enum: ["a | b", -1.5, null, true] } }, 'Array<"a | b" | -1.5 | null | true>'],
  [{ type: "array" }, "unknown[]"],
  [{ type: "array", prefixItems: [string, { type: "boolean" }] }, "[string, boolean]"],
  [{ const: { a: [1, {}], b: null } }, '{"a":[1,{}],"b":null}'],
  [false, "never"],
  [
    { allOf: [{ anyOf: [object({ a: string }), object({ b: string })] }, object({ c: string })] },
    "({ a?: string; } | { b?: string; }) & { c?: string; }",
  ],
  [
    object({ "": string, $a: string, 'q"; //': string, null: string }),
    '{ ""?: string; $a?: string; "q\\"; //"?: string; null?: string; }',
  ],
  [
    object({ a: { ...string, description: "One {\n  two // x */ \n\nend" } }),
    "{\n  // One {\n  // two // x */\n  // end\n  a?: string;\n}",
  ],
  [object({ a: { type: "integer", description: "An integer." } }), "{\n  // An integer.\n  a?: number;\n}"],
])("%j is whole as %j", (p, type) => {
  expect(against(object({ p }), `{ p?: ${type}; }`)).toEqual([]);
});

test("what an alternative says is lost", () => {
  const due = { anyOf: [{ ...string, pattern: "^20", description: "A date." }, { type: "null" }] };
  expect(against(object({ due }), "{ due?: string | null; }")).toEqual([
    "nested-description-lost /properties/due/anyOf/0/description",
    "constraint-lost /properties/due/anyOf/0/pattern",
  ]);
});

test("a bound behind a $ref is lost, and so is being whole", () => {
  const schema = object({ n: { $ref: "#/$defs/N" } }, { $defs: { N: { type: "integer", minimum: 3 } } });
  expect(against(schema, "{ n?: number; }")).toEqual([
    "constraint-lost /$defs/N/minimum",
    "integer-lost /$defs/N/type",
  ]);
});

test("a comment counts only for the parameter that it stands over", () => {
  const described = { ...string, description: "Same." };
  expect(against(object({ a: described, b: described }), "{\n  // Same.\n  a?: string;\n  b?: string;\n}")).toEqual([
    "parameter-description-lost /properties/b/description",
  ]);
});

test("recursion that ends in unknown is lost there", () => {
  expect(against(object({ p: { $ref: "#" } }), "{ p?: { p?: unknown; }; }")).toEqual(["type-lost /properties/p"]);
});

test.each(
  ["unknown", "{ a?: ", '{ "a', `${"Array<".repeat(10_000)}string${">".repeat(10_000)}`].map((type) => [
    type.slice(0, 12),
    type,
  ]),
)("a type such as %s shows no parameters", (_, type) => {
  expect(against(object({ a: string }), type)).toEqual(["schema-lost"]);
});

test("a description may quote a declaration", () => {
  const quote = "Like:\ndeclare const tools: { x(args: { b: string; }): void };";
  const inputSchema = object({ a: { ...string, description: quote } });
  const type = `{\n  // ${quote.replace("\n", "\n  // ")}\n  a?: string;\n}`;
  expect(differences({ description: quote, inputSchema }, declared(type, quote))).toEqual([]);
});

test("each description that Codex strips from a large schema is a difference of its own", () => {
  const names = Array.from({ length: 38 }, (_, at) => `p${at}`);
  const described = names.map((name) => [name, { ...string, description: `About ${name}.` }]);
  expect(
    against(object(Object.fromEntries(described)), `{ ${names.map((name) => `${name}?: string;`).join(" ")} }`),
  ).toEqual(names.map((name) => `parameter-description-lost /properties/${name}/description`));
});
