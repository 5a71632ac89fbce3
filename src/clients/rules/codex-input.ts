/** What is left of an input schema once Codex has read it and, if it is large, shrunk it. */
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { Difference } from "../../toolset/treatment.ts";
import { encryptedParts, keptKeywords } from "./codex-keywords.ts";
import { COMPOSITIONS, definitionAt, hasAny, normalised, partsOf, TABLES } from "./codex-schema.ts";

const MOST_BYTES = 5_000;
const NESTING = ["properties", "additionalProperties", "items", "$ref", ...COMPOSITIONS];

/** Taken in turn, for as long as the schema is too large. Each changes it in place. */
const CUTS: readonly ((root: JsonObject) => void)[] = [
  dropDescriptions,
  (root) => {
    emptyWhere(root, ({ $ref }) => definitionAt($ref) !== undefined);
    for (const table of TABLES) delete root[table];
  },
  (root) => emptyWhere(root, (schema, depth) => depth >= 3 && hasAny(schema, NESTING)),
  (root) => emptyWhere(root, (schema) => hasAny(schema, COMPOSITIONS)),
];

/** The schema that the tool's declaration is written from, unless there are flaws that lose the tool. */
export function readInput(inputSchema: JsonObject): { kept: JsonObject; flaws: Difference[] } {
  const root = normalised(inputSchema);
  let read = keptKeywords(root);
  const flaws = [...read.flaws, ...encryptedParts(inputSchema, ["inputSchema"])];
  if (flaws.length > 0) return { ...read, flaws };
  for (const cut of CUTS) {
    if (Buffer.byteLength(stringifyJson(read.kept)) <= MOST_BYTES) break;
    cut(root);
    read = keptKeywords(root);
  }
  return read;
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
