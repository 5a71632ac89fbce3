import { yaml } from "../../data/yaml.ts";
import { hasYamlComments } from "../../data/yaml-events.ts";
import { stringifyYaml } from "../../data/yaml-writer.ts";
import { TOOL_KEYS, toolEntry } from "../../mock/tool-entry.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isFile, readText } from "../../system/fs/read-file.ts";
import { clearAfterKill, type WriteOptions, writeFileSafely } from "../../system/fs/write-file.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";

/** Writes definitions as a config. It replaces only a file that holds nothing else, such as one that it wrote. */
export function writeTools(path: string, definitions: readonly JsonObject[], writing: WriteOptions): void {
  clearAfterKill(path);
  const isYaml = /\.ya?ml$/i.test(path);
  const before = isFile(path) ? readText(path, "the file for --fix") : "";
  if (before.trim() !== "" && !holdsOnlyTools(before, isYaml)) {
    throw new UserError(`${path} holds more than tool definitions, which --fix would lose. Name another file.`);
  }
  const config = { tools: definitions.map(entryOf) };
  writeFileSafely(path, isYaml ? stringifyYaml(config) : `${stringifyJson(config, 2)}\n`, writing);
}

/** A flaw that has no repair must not stop the file from loading, so such a definition is marked to be served as it is. */
function entryOf(definition: JsonObject): JsonObject {
  const { title = "", description = "", icons = [], outputSchema, annotations, execution, _meta } = definition;
  const objects = [outputSchema, annotations, execution, _meta].filter((field) => field !== undefined);
  const isTyped = typeof title === "string" && typeof description === "string" && Array.isArray(icons);
  return isTyped && [...objects, ...icons].every(isObject) ? toolEntry(definition) : { definition };
}

function holdsOnlyTools(text: string, isYaml: boolean): boolean {
  let config: unknown;
  try {
    const parsed = isYaml ? yaml.parse(text) : { value: JSON.parse(text) };
    if ("errors" in parsed || (isYaml && hasYamlComments(text))) return false;
    config = parsed.value;
  } catch {
    return false;
  }
  if (!isObject(config) || Object.keys(config).length > 1 || !Array.isArray(config.tools)) return false;
  const isBehaviour = (key: string): boolean => key !== "definition" && TOOL_KEYS.ours.has(key);
  return config.tools.every((entry) => isObject(entry) && !Object.keys(entry).some(isBehaviour));
}
