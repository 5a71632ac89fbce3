/** Flawed input schemas, each with the repair that it gets and the result. */
export const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
export const text = { type: "string" };
export const DRAFT_4 = "http://json-schema.org/draft-04/schema#";
export const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const CURRENT = "https://json-schema.org/draft/2020-12/schema";
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const due = { type: "string", pattern: "^20" };

export const EXAMPLES = [
  ["boolean-schema", object({ n: true, never: false }), object({ n: {}, never: { not: {} } })],
  ["null-field", object({ n: null }, { required: null }), object({ n: {} })],
  ["null-field", object({ n: { title: null, default: null } }), object({ n: { default: null } })],
  ["empty-list", object([]), object({})],
  ["malformed-list", object({ n: text }, { required: ["n", "n"] }), object({ n: text }, { required: ["n"] })],
  ["malformed-list", object({ n: { examples: "x" } }), object({ n: { examples: ["x"] } })],
  ["root-type", undefined, object({})],
  ["root-type", { properties: { n: text } }, object({ n: text })],
  ["root-type", { type: ["object", "null"], properties: {} }, object({})],
  [
    "root-type",
    { properties: { next: { $ref: "#" } } },
    object({ next: ref("Root") }, { $defs: { Root: { properties: { next: ref("Root") } } } }),
  ],
  ["root-properties", { type: "object" }, object({})],
  ["root-merge", { ...ref("In"), $defs: { In: object({ n: text }) } }, object({ n: text })],
  ["root-merge", { anyOf: [object({ n: text }), { type: "null" }] }, object({ n: text })],
  [
    "root-merge",
    { allOf: [object({ a: text }, { description: "A" }), object({ b: text }, { description: "B", required: ["b"] })] },
    object({ a: text, b: text }, { description: "A\n\nB", required: ["b"] }),
  ],
  ["array-items", object({ n: { type: "array" } }), object({ n: { type: "array", items: {} } })],
  [
    "exclusive-bound",
    object({ n: { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false } }, { $schema: DRAFT_4 }),
    object({ n: { exclusiveMinimum: 0, maximum: 9 } }, { $schema: CURRENT }),
  ],
  [
    "tuple-items",
    object(
      { n: { items: [text], additionalItems: false }, m: { $ref: "#/properties/n/items/0" } },
      { $schema: DRAFT_7 },
    ),
    object(
      { n: { prefixItems: [text], items: false }, m: { $ref: "#/properties/n/prefixItems/0" } },
      { $schema: CURRENT },
    ),
  ],
  [
    "required-flag",
    object({ a: { ...text, required: true }, b: { ...text, required: false } }),
    object({ a: text, b: text }, { required: ["a"] }),
  ],
  [
    "unused-defs",
    object(
      { n: ref("A") },
      { $defs: { A: { items: ref("B") }, B: text, C: { items: ref("C") } }, definitions: { A: text } },
    ),
    object({ n: ref("A") }, { $defs: { A: { items: ref("B") }, B: text } }),
  ],
  [
    "component-ref",
    object({ n: { $ref: "#/components/schemas/A" } }, { components: { schemas: { A: text, B: text } } }),
    object({ n: ref("A") }, { $defs: { A: text } }),
  ],
  [
    "ref-siblings",
    object({ n: { ...ref("A"), maxLength: 3 } }, { $defs: { A: text } }),
    object({ n: { ...text, maxLength: 3 } }),
  ],
  [
    "inner-description",
    object({ due: { anyOf: [{ ...due, description: "When it is due" }, { type: "null" }] } }),
    object({ due: { anyOf: [due, { type: "null" }], description: "When it is due" } }),
  ],
  [
    "inner-description",
    object({ a: ref("A"), b: { items: ref("A") } }, { $defs: { A: { ...text, description: "A day" } } }),
    object(
      { a: { ...ref("A"), description: "A day" }, b: { items: ref("A") } },
      { $defs: { A: { ...text, description: "A day" } } },
    ),
  ],
];
