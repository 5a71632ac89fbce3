import { setOwn } from "../data/syntax.ts";
import { isObject, type JsonObject, own, withoutNulls } from "../system/json.ts";
import { nearMisses } from "../system/suggest.ts";

/** The keys of one kind of entry: those of its MCP definition, and those that tell the mock how to behave. */
export interface EntryKeys {
  definition: ReadonlySet<string>;
  ours: ReadonlySet<string>;
  synonyms: ReadonlyMap<string, string>;
}

const SCRIPT_KEYS = ["cases", "response", "responses", "cycle", "ask", "unmatched", "absent", "literal", "definition"];
const SHARED_KEYS = ["name", "title", "description", "icons", "_meta"];

export const TOOL_KEYS: EntryKeys = {
  definition: new Set([...SHARED_KEYS, "inputSchema", "outputSchema", "annotations", "execution"]),
  ours: new Set([...SCRIPT_KEYS, "target", "validate"]),
  synonyms: new Map([
    ["input_schema", "inputSchema"],
    ["parameters", "inputSchema"],
    ["output_schema", "outputSchema"],
  ]),
};

export const PROMPT_KEYS: EntryKeys = {
  definition: new Set([...SHARED_KEYS, "arguments"]),
  ours: new Set([...SCRIPT_KEYS, "text", "messages", "complete", "validate"]),
  synonyms: new Map(),
};

export const RESOURCE_KEYS: EntryKeys = {
  definition: new Set([...SHARED_KEYS, "uri", "uriTemplate", "mimeType", "size", "annotations"]),
  ours: new Set([...SCRIPT_KEYS, "text", "json", "blob", "file", "contents", "complete", "updateEveryMs"]),
  synonyms: new Map(),
};

/** Real servers send these keys, so they do not count as misspellings of `icons` and `_meta`. */
const FOREIGN_KEYS = new Set(["icon", "meta"]);

/** Keys of a response, a case or the config. In an entry they are at the wrong level, and would silently do nothing. */
const MISPLACED_KEYS = new Set([
  ...[
    "text",
    "json",
    "content",
    "structuredContent",
    "isError",
    "padTo",
    "result",
    "error",
    "delayMs",
    "progress",
    "logs",
  ],
  ...["addTools", "removeTools", "addPrompts", "removePrompts", "addResources", "removeResources", "updateResources"],
  ...["when", "faults"],
]);

const verdicts = new WeakMap<EntryKeys, Map<string, boolean>>();

function isNearMiss(key: string, keys: EntryKeys): boolean {
  if (MISPLACED_KEYS.has(key)) return true;
  const known = verdicts.get(keys) ?? new Map<string, boolean>();
  let verdict = known.get(key);
  if (verdict === undefined) {
    verdict = !FOREIGN_KEYS.has(key) && nearMisses(key, [...keys.definition, ...keys.ours], 1).length > 0;
    if (known.size < 1000) verdicts.set(keys, known.set(key, verdict));
  }
  return verdict;
}

/**
 * Prepares an entry for its schema. The result has the keys to check and, under `definition`, the keys to list, in the
 * order written. A key that looks misspelt or misplaced stays among those to check, so that the schema refuses it.
 */
export function splitEntry(entry: unknown, keys: EntryKeys): unknown {
  if (!isObject(entry)) return entry;
  const checked: JsonObject = {};
  const definition: JsonObject = {};
  for (const written of Object.keys(entry)) {
    let value = entry[written];
    if (value === null) continue;
    const proper = keys.synonyms.get(written);
    const key = proper && (entry[proper] ?? definition[proper]) === undefined ? proper : written;
    if (key === "annotations" && isObject(value)) value = withoutNulls(value);
    if (keys.definition.has(key)) {
      checked[key] = value;
      definition[key] = value;
    } else if (keys.ours.has(key) || isNearMiss(key, keys)) checked[key] = value;
    else setOwn(definition, key, value);
  }
  const verbatim = checked.definition;
  if (!isObject(verbatim)) {
    checked.definition = verbatim ?? definition;
    return checked;
  }
  for (const key of ["name", "uri", "uriTemplate"]) {
    if (keys.definition.has(key) && own(verbatim, key) !== undefined) checked[key] ??= verbatim[key];
  }
  const whole = { ...verbatim, ...definition };
  verbatimDefinitions.add(whole);
  return { ...checked, definition: whole };
}

const verbatimDefinitions = new WeakSet<JsonObject>();

/** Whether a definition from `splitEntry` was written under the key `definition`. */
export function isVerbatim(definition: JsonObject): boolean {
  return verbatimDefinitions.has(definition);
}

/** A real definition as a config entry: as it stands, or under `definition` if the loader would change or refuse it. */
export function entryFor(definition: JsonObject, keys: EntryKeys): JsonObject {
  const clashes = Object.keys(definition).some(
    (key) => !keys.definition.has(key) && (keys.ours.has(key) || keys.synonyms.has(key) || isNearMiss(key, keys)),
  );
  return clashes ? { definition } : { ...definition };
}

export function toolEntry(definition: JsonObject): JsonObject {
  const { inputSchema } = definition;
  const isPlain = isObject(inputSchema) && inputSchema.type === "object" && inputSchemaIssues(inputSchema).length === 0;
  return isPlain ? entryFor(definition, TOOL_KEYS) : { definition };
}

/** The mistakes in an input schema that make a client refuse the whole listing, by key. */
export function inputSchemaIssues({ type, properties, required }: JsonObject): [key: string, wanted: string][] {
  const issues: [string, string][] = [];
  if ((type ?? "object") !== "object") issues.push(["type", '"object"']);
  if (!isObject(properties ?? {})) issues.push(["properties", "an object"]);
  const names = required ?? [];
  if (!Array.isArray(names) || names.some((name) => typeof name !== "string"))
    issues.push(["required", "a list of names"]);
  return issues;
}
