/** The pieces that odd tools are made of. */

const string = { type: "string" };
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const told = (schema, description) => ({ ...schema, description });
const deep = (levels) =>
  levels === 0
    ? told({ type: "integer" }, "The innermost value")
    : told(object({ in: deep(levels - 1) }), `Level ${levels}`);

/** What `$ref`s in the parameters refer to. */
export const DEFINITIONS = {
  Count: { type: "integer", minimum: 1 },
  Colour: { type: "string", enum: ["red", "green"], description: "A named colour" },
  Point: object({ x: told({ type: "number" }, "Across"), y: { type: "number" } }, { required: ["x"] }),
  Tree: object({ label: string, children: { type: "array", items: { $ref: "#/$defs/Tree" } } }),
};

/** Schemas for one parameter. None is known to take down a listing. */
export const PARAMETERS = {
  text: string,
  flag: { type: "boolean" },
  number: { type: "number" },
  integer: { type: "integer" },
  list: { type: "array", items: string },
  choice: { type: "string", enum: ["a", "b", "c"] },
  numberChoice: { type: "integer", enum: [1, 2, 3] },
  mixedChoice: { enum: ["a", 1, null, true] },
  longChoice: { type: "string", enum: Array.from({ length: 120 }, (_, at) => `option_${at}`) },
  constant: { const: "fixed" },
  typedConstant: { type: "number", const: 7 },
  range: { type: "integer", minimum: 1, maximum: 100 },
  openRange: { type: "number", exclusiveMinimum: 0, exclusiveMaximum: 1 },
  step: { type: "number", multipleOf: 0.5 },
  length: { type: "string", minLength: 2, maxLength: 40 },
  pattern: { type: "string", pattern: "^[a-z]+$" },
  date: { type: "string", format: "date-time" },
  address: { type: "string", format: "uri" },
  ownFormat: { type: "string", format: "ticket-id" },
  preset: { type: "string", default: "main" },
  titled: { type: "string", title: "Display name" },
  examples: { type: "string", examples: ["one", "two"] },
  deprecated: { type: "string", deprecated: true },
  vendorKey: { type: "string", "x-order": 3 },
  nullableType: { type: ["string", "null"] },
  nullableObject: { type: ["object", "null"], properties: { id: string } },
  twoTypes: { type: ["string", "number"] },
  threeTypes: { type: ["string", "number", "null"] },
  openApiNullable: { type: "string", nullable: true },
  optional: { anyOf: [string, { type: "null" }], default: null },
  optionalPattern: { anyOf: [{ type: "string", pattern: "^20", description: "A year first" }, { type: "null" }] },
  union: { anyOf: [string, { type: "array", items: string }] },
  oneOf: { oneOf: [object({ id: { type: "integer" } }, { required: ["id"] }), string] },
  labelledChoice: { oneOf: [told({ const: "low" }, "Can wait"), told({ const: "high" }, "Cannot wait")] },
  allOf: { allOf: [object({ left: string }), object({ right: string })] },
  not: { type: "string", not: { const: "root" } },
  conditional: JSON.parse(
    '{"type":"object","properties":{"kind":{"type":"string"},"size":{"type":"number"}},"if":{"required":["kind"]},"then":{"required":["size"]}}',
  ),
  anything: {},
  noType: { properties: { id: string } },
  noItems: { type: "array" },
  boundedList: { type: "array", items: string, minItems: 1, maxItems: 5 },
  set: { type: "array", items: { type: "number" }, uniqueItems: true },
  tuple: { type: "array", prefixItems: [string, { type: "number" }] },
  oldTuple: { type: "array", items: [string, { type: "number" }] },
  anyItems: { type: "array", items: true },
  records: { type: "array", items: object({ key: told(string, "The key"), value: string }, { required: ["key"] }) },
  freeObject: { type: "object" },
  closedObject: object({ id: string }, { additionalProperties: false }),
  map: { type: "object", additionalProperties: { type: "number" } },
  patternMap: { type: "object", patternProperties: { "^x-": string } },
  namedKeys: { type: "object", propertyNames: { maxLength: 8 } },
  dependent: object({ card: string, code: string }, { dependentRequired: { card: ["code"] } }),
  nestedTrue: object({ any: true }),
  nestedFalse: object({ never: false, id: string }),
  keywordNames: object({ type: string, description: string, properties: string, required: string, default: string }),
  nested: deep(2),
  veryNested: deep(12),
  wide: object(
    Object.fromEntries(
      Array.from({ length: 45 }, (_, at) => [
        `f${at}`,
        told(string, `Field ${at}. ${"It is kept with the record. ".repeat(5)}`.trim()),
      ]),
    ),
  ),
  refCount: { $ref: "#/$defs/Count" },
  refColour: { $ref: "#/$defs/Colour" },
  refPoint: { $ref: "#/$defs/Point" },
  refTree: { $ref: "#/$defs/Tree" },
  optionalRef: { anyOf: [{ $ref: "#/$defs/Point" }, { type: "null" }] },
  wrappedRef: { allOf: [{ $ref: "#/$defs/Colour" }] },
  oldRef: { $ref: "#/definitions/Point" },
};

export const PARAMETER_NAMES = [
  "id",
  "query",
  "path",
  "limit",
  "userName",
  "dry_run",
  "mode",
  "target",
  "body",
  "tags",
];
export const ODD_PARAMETER_NAMES = [
  "filter[name]",
  "$top",
  "with space",
  "größe",
  "a.b",
  "x-key",
  "2nd",
  "type",
  "p".repeat(70),
];

/** Each makes a name from a unique stem. */
export const NAMES = [
  (stem) => `${stem}.list`,
  (stem) => `${stem}-list`,
  (stem) => `${stem}/list`,
  (stem) => `${stem}:list`,
  (stem) => `${stem} list`,
  (stem) => `${stem}__list`,
  (stem) => `${stem}_größe`,
  (stem) => `${stem}_搜索`,
  (stem) => `${stem}ListAll`,
  (stem) => `9${stem}`,
  (stem) => `_${stem}`,
  ...[48, 56, 64, 100, 128].map((length) => (stem) => `${stem}_`.padEnd(length, "long_name_")),
];

const sentences = (length) => Array.from({ length }, (_, at) => `Step ${at} reads one record.`).join(" ");

/** Endings for a description. */
export const DESCRIPTIONS = [
  "Waits… then returns™ the ﬁle，whole.",
  "第一行。\n第二行：搜索（全部）。",
  "Emoji 🎉 and a family 👨‍👩‍👧.",
  "Zero\u200bwidth and a \u202edirection mark.",
  "Ends a comment */ and has `ticks`, ${braces} and <b>tags</b>.",
  "\n\n    Args:\n        id: which one\n\n    Returns:\n        the record\n    ",
  "```ts\ndeclare const x: 1;\n```",
  "Tab\tand return\r\nhere.",
  ...[40, 78, 90, 170, 400, 900].map(sentences),
];

/** Fields beside the name, the description and the input schema. */
export const EXTRAS = [
  { title: "A title" },
  { annotations: { readOnlyHint: true } },
  { annotations: { title: "Shown", destructiveHint: true, openWorldHint: false } },
  { annotations: { audience: "ops" } },
  { outputSchema: object({ total: told({ type: "integer" }, "How many") }, { required: ["total"] }) },
  { outputSchema: object({ at: { $ref: "#/$defs/Point" } }, { $defs: { Point: DEFINITIONS.Point } }) },
  { _meta: { ui: { visibility: ["app"] } } },
  { _meta: { ui: { visibility: ["model", "app"] } } },
  { _meta: { ui: { visibility: [] } } },
  { _meta: { "anthropic/alwaysLoad": true } },
  { execution: { taskSupport: "required" } },
  { execution: { taskSupport: "optional" } },
  { execution: { taskSupport: "forbidden" } },
  { icons: [{ src: "data:image/png;base64,AAAA" }] },
  { unknownField: 1 },
];

/** Keywords for the top of an input schema. */
export const ROOTS = [
  { additionalProperties: false },
  { additionalProperties: true },
  { $schema: "http://json-schema.org/draft-07/schema#" },
  { $schema: "https://json-schema.org/draft/2020-12/schema" },
  { title: "Arguments" },
  { description: "All that the call needs" },
  { $defs: { Unused: DEFINITIONS.Point } },
  { maxProperties: 9 },
  { anyOf: [{ required: ["id"] }, { required: ["query"] }] },
  { oneOf: [object({ url: string }, { required: ["url"] }), object({ file: string }, { required: ["file"] })] },
  { allOf: [object({ extra: told(string, "From a base type") })] },
];

const taking = (n) => ({ inputSchema: object({ n }) });

/** Fields that may cost a server its whole listing, so each gets a server of its own. */
export const HAZARDS = {
  "true-property": taking(true),
  "false-property": taking(false),
  "null-property": taking(null),
  "text-property": taking("string"),
  "unknown-type": taking({ type: "str" }),
  "dangling-ref": taking({ $ref: "#/$defs/Missing" }),
  "remote-ref": taking({ $ref: "https://schemas.invalid/n.json" }),
  "root-ref": taking({ $ref: "#" }),
  "bad-pattern": taking({ type: "string", pattern: "(?P<year>[0-9" }),
  "draft4-bound": taking({ type: "number", minimum: 0, exclusiveMinimum: true }),
  "draft3-required": taking({ type: "string", required: true }),
  "empty-enum": taking({ type: "string", enum: [] }),
  "no-schema": { inputSchema: undefined },
  "empty-schema": { inputSchema: {} },
  "array-schema": { inputSchema: { type: "array", items: string } },
  "nullable-root": { inputSchema: { type: ["object", "null"], properties: { n: string } } },
  "null-required": { inputSchema: object({ n: string }, { required: null }) },
  "null-properties": { inputSchema: object(null) },
  "null-description": { description: null },
  "null-annotations": { annotations: null },
  "text-hint": { annotations: { readOnlyHint: "yes" } },
  "array-output": { outputSchema: { type: "array", items: string } },
  "dangling-output": { outputSchema: object({ n: { $ref: "#/$defs/Missing" } }) },
  "bad-task": { execution: { taskSupport: "always" } },
};
