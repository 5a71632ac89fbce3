import { pathText } from "../data/issues.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { clip, series } from "../system/words.ts";

/** Where the protocol nests objects of its own. Under any other key, such as `structuredContent`, a `null` is data. */
export const PROTOCOL_KEYS = new Set([
  ...["content", "contents", "messages", "resource", "completion"],
  ...["annotations", "icons", "arguments", "execution"],
]);
const BLOCK_TYPES = new Set([undefined, "text", "image", "audio", "resource", "resource_link"]);
/** The optional fields of results and of what they hold. A `null` under another key is the server's own, and stays. */
const RESULT_FIELDS = new Set([
  ...PROTOCOL_KEYS,
  ...["structuredContent", "isError", "_meta", "description", "mimeType", "text", "blob", "title", "size", "sizes"],
  ...["theme", "audience", "priority", "lastModified", "total", "hasMore"],
]);

export interface Mended {
  value: JsonObject;
  /** Says what was dropped, if anything was. */
  repair?: string;
}

/** A result without its `null` optional fields. Many servers write them, and the SDKs refuse the whole result for one. */
export function dropNullsFromResult(result: JsonObject, keepsNullOutput: boolean): Mended {
  if (!holdsNull(result)) return { value: result };
  return dropNulls(result, (key) => RESULT_FIELDS.has(key) && !(key === "structuredContent" && keepsNullOutput));
}

/** The same for a tool, prompt or resource in a listing. A `null` inside a schema stays. */
export function dropNullsFromDefinition(definition: JsonObject): Mended {
  return dropNulls(definition, () => true);
}

/** A quick look, which spares most results a copy. */
function holdsNull(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsNull);
  if (!isObject(value)) return false;
  for (const key in value) {
    const field = value[key];
    if (field === null || field === undefined || (PROTOCOL_KEYS.has(key) && holdsNull(field))) return true;
  }
  return false;
}

function dropNulls(whole: JsonObject, isOptional: (key: string) => boolean): Mended {
  const dropped: string[] = [];
  function mend(object: JsonObject, path: readonly PropertyKey[]): JsonObject {
    const inside = (value: unknown, at: readonly PropertyKey[]): unknown => {
      if (Array.isArray(value))
        return value.map((item, index) => (isObject(item) ? inside(item, [...at, index]) : item));
      return isObject(value) && BLOCK_TYPES.has(value.type as string | undefined) ? mend(value, at) : value;
    };
    const fields = Object.entries(object).flatMap(([key, value]) => {
      const isNull = value === null || value === undefined;
      if (isNull && isOptional(key)) dropped.push(pathText([...path, key]));
      else return [[key, PROTOCOL_KEYS.has(key) ? inside(value, [...path, key]) : value]];
      return [];
    });
    return Object.fromEntries(fields);
  }
  const value = mend(whole, []);
  if (dropped.length === 0) return { value: whole };
  return { value, repair: clip(`Dropped the null in ${series(dropped, "and")}.`, 500) };
}
