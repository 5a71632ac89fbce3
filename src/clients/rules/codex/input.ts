/** What is left of an input schema once Codex has read it and, if it is large, shrunk it. */
import { stringifyJson } from "../../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../../system/json.ts";
import { count, series } from "../../../system/words.ts";
import type { Difference } from "../../../toolset/treatment.ts";
import { encryptedParts, keptKeywords } from "./keywords.ts";
import { COMPOSITIONS, definitionAt, hasAny, normalised, partsOf, TABLES } from "./schema.ts";

const MOST_BYTES = 5_000;
const NESTING = ["properties", "additionalProperties", "items", "$ref", ...COMPOSITIONS];

/** Taken in turn, for as long as the schema is too large. Each changes it in place. */
const CUTS: Record<string, (root: JsonObject) => void> = {
  descriptions: dropDescriptions,
  definitions(root) {
    emptyWhere(root, ({ $ref }) => definitionAt($ref) !== undefined);
    for (const table of TABLES) delete root[table];
  },
  "deeper levels": (root) => emptyWhere(root, (schema, depth) => depth >= 3 && hasAny(schema, NESTING)),
  unions: (root) => emptyWhere(root, (schema) => hasAny(schema, COMPOSITIONS)),
};

/** The schema that the tool's declaration is written from. There is none when the tool is lost. */
export function readInput(inputSchema: JsonObject): { schema?: JsonObject; differences: Difference[] } {
  const root = normalised(inputSchema);
  const { kept, flaws } = keptKeywords(root);
  const losses = [...flaws, ...encryptedParts(inputSchema, ["inputSchema"])];
  if (losses.length > 0) return { differences: losses };
  const whole = sizeOf(kept);
  let [schema, size] = [kept, whole];
  const lost: string[] = [];
  for (const [what, cut] of Object.entries(CUTS)) {
    if (size <= MOST_BYTES) break;
    cut(root);
    const before = size;
    schema = keptKeywords(root).kept;
    size = sizeOf(schema);
    if (size < before) lost.push(what);
  }
  return { schema, differences: lost.length > 0 ? [shrunk(whole, lost)] : [] };
}

function sizeOf(schema: JsonObject): number {
  return Buffer.byteLength(stringifyJson(schema));
}

function shrunk(bytes: number, lost: readonly string[]): Difference {
  return {
    change: "rewritten",
    rule: "schema-shrunk",
    path: "/inputSchema",
    message: `the input schema comes to ${count(bytes)} bytes, over ${count(MOST_BYTES)}, so it loses its ${series(lost, "and")}`,
    fix: "Shorten its descriptions, move them into the tool's own description, or split the tool.",
  };
}

function dropDescriptions(schema: JsonObject): void {
  delete schema.description;
  const definitions = TABLES.flatMap((table) => (isObject(schema[table]) ? Object.values(schema[table]) : []));
  for (const part of [...partsOf(schema), ...definitions.filter(isObject)]) dropDescriptions(part);
}

function emptyWhere(schema: JsonObject, applies: (schema: JsonObject, depth: number) => boolean, depth = 0): void {
  if (applies(schema, depth)) for (const keyword of Object.keys(schema)) delete schema[keyword];
  for (const part of partsOf(schema)) emptyWhere(part, applies, depth + 1);
}
