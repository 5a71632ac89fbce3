/**
 * What the TypeScript SDK checks in a result of `tools/list`. It parses a page as a whole, so one flaw fails the request.
 * https://modelcontextprotocol.io/specification/2025-11-25/schema#tool
 */

import { isNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { pointerTo } from "../../system/pointer.ts";
import { clip, series } from "../../system/words.ts";
import type { Difference } from "../../toolset/treatment.ts";
import { type Place, placeText } from "./place.ts";

type Check = (value: unknown, place: Place) => Difference[];

function flaw(rule: string, place: Place, problem: string, fix: string): Difference[] {
  return [{ change: "dropped", rule, path: pointerTo(place), message: `${placeText(place)} ${problem}`, fix }];
}

/** The flaw of a value that is missing or of another kind than the one wanted. */
export function wrongValue(value: unknown, place: Place, wanted: string): Difference[] {
  if (value === undefined) return flaw("missing-field", place, "is missing", `Add it, as ${wanted}.`);
  const rule = value === null ? "null-field" : "wrong-type";
  return flaw(rule, place, `is ${brief(value)}, not ${wanted}`, `Make it ${wanted}.`);
}

function brief(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isObject(value)) return "an object";
  return typeof value === "string" ? JSON.stringify(clip(value, 40)) : isNumber(value) ? "a number" : String(value);
}

const optional =
  (check: Check): Check =>
  (value, place) => {
    if (value === undefined) return [];
    if (value !== null) return check(value, place);
    return flaw("null-field", place, "is null", "Leave the field out instead of sending null.");
  };

const fields = (shape: Record<string, Check>): Check => {
  const checks = Object.entries(shape);
  return (value, place) =>
    isObject(value)
      ? checks.flatMap(([key, check]) => check(value[key], [...place, key]))
      : wrongValue(value, place, "an object");
};

const listOf =
  (check: Check): Check =>
  (value, place) =>
    Array.isArray(value)
      ? value.flatMap((item, at) => check(item, [...place, at]))
      : wrongValue(value, place, "a list");

const oneOf =
  (...words: string[]): Check =>
  (value, place) => {
    if (words.some((word) => word === value)) return [];
    const quoted = words.map((word) => `"${word}"`);
    return wrongValue(value, place, series(quoted, "or"));
  };

const text: Check = (value, place) => (typeof value === "string" ? [] : wrongValue(value, place, "a string"));
const flag: Check = (value, place) => (typeof value === "boolean" ? [] : wrongValue(value, place, "true or false"));

const rootType: Check = (value, place) => {
  if (value === "object") return [];
  const problem = value === undefined ? "is missing" : `is ${brief(value)}, not "object"`;
  const wrap = `Describe an object, with "type": "object" at the root of ${place[0]}.`;
  return flaw("root-type", place, problem, value === undefined ? `Add "type": "object" to ${place[0]}.` : wrap);
};

const properties: Check = (value, place) => {
  if (!isObject(value)) return wrongValue(value, place, "an object");
  return Object.entries(value).flatMap(([name, schema]) => {
    // The SDK asks only for what JavaScript calls an object, so a list passes.
    if (isObject(schema) || Array.isArray(schema)) return [];
    if (typeof schema !== "boolean") return wrongValue(schema, [...place, name], "a schema object");
    const fix = schema ? "Write {} instead of true." : 'Write {"not": {}} instead of false.';
    return flaw("boolean-schema", [...place, name], `is the boolean schema ${schema}`, fix);
  });
};

const objectSchema = fields({ type: rootType, properties: optional(properties), required: optional(listOf(text)) });

const inputSchema: Check = (value, place) =>
  value === undefined
    ? flaw("missing-field", place, "is missing", 'Give a tool with no parameters "inputSchema": {"type": "object"}.')
    : objectSchema(value, place);

const icon = fields({
  src: text,
  mimeType: optional(text),
  sizes: optional(listOf(text)),
  theme: optional(oneOf("light", "dark")),
});

const annotations = fields({
  title: optional(text),
  readOnlyHint: optional(flag),
  destructiveHint: optional(flag),
  idempotentHint: optional(flag),
  openWorldHint: optional(flag),
});

const tool = fields({
  name: text,
  title: optional(text),
  description: optional(text),
  inputSchema,
  outputSchema: optional(objectSchema),
  annotations: optional(annotations),
  icons: optional(listOf(icon)),
  execution: optional(fields({ taskSupport: optional(oneOf("required", "optional", "forbidden")) })),
  _meta: optional(fields({})),
});

const page = fields({ tools: listOf(() => []), nextCursor: optional(text), _meta: optional(fields({})) });

const listChanged = optional(flag);
const anyObject = optional(fields({}));
const opening = fields({
  capabilities: fields({
    tools: optional(fields({ listChanged })),
    prompts: optional(fields({ listChanged })),
    resources: optional(fields({ listChanged, subscribe: optional(flag) })),
    logging: anyObject,
    completions: anyObject,
    experimental: anyObject,
    tasks: anyObject,
  }),
  serverInfo: optional(fields({ name: text, version: text, title: optional(text), icons: optional(listOf(icon)) })),
  instructions: optional(text),
});

/** Each place where a definition breaks the schema of revision 2025-11-25, in the order of its fields. */
export function listingFlaws(definition: JsonObject): Difference[] {
  return tool(definition, []);
}

/** What is wrong with a page apart from its tools, such as `"nextCursor": null`. */
export function pageFlaws(result: JsonObject): Difference[] {
  return page(result, []).map((found) => ofServer("in the listing", found));
}

/** What is wrong with a result of `initialize` or `server/discover`, such as `"logging": null`. */
export function openingFlaws(result: JsonObject): Difference[] {
  return opening(result, []).map((found) => ofServer("in the server's first answer", found));
}

/** A flaw that is in no tool's definition, so that it has no path. */
export function ofServer(where: string, found: Difference): Difference {
  return { ...found, path: "", message: `${where}, ${found.message}` };
}
