import { isObject, type JsonObject } from "../../system/json.ts";
import { isSameJson } from "./values.ts";

/** How many values a glance takes in. With no limit, each level of a deep schema would read all the levels below it. */
const MOST_VALUES = 200;

/**
 * Whether two schemas are plainly the same, as most are: equal JSON, but for what clients commonly drop to no effect.
 * It is far cheaper than the full comparison, which must find nothing wherever this says yes.
 */
export function isPlainlySame(sent: unknown, shown: unknown): boolean {
  if (sent === shown) return true;
  if (!isObject(sent) || !isObject(shown)) return false;
  let shared = 0;
  for (const keyword in sent) {
    if (Object.hasOwn(shown, keyword)) {
      shared++;
      if (!isSameJson(sent[keyword], shown[keyword], MOST_VALUES)) return false;
    } else if (!isSpare(keyword, sent)) return false;
  }
  return shared === Object.keys(shown).length;
}

function isSpare(keyword: string, schema: JsonObject): boolean {
  if (keyword === "title") return schema.const === undefined;
  if (keyword === "default") return schema.default === null;
  if (keyword !== "type" || schema.type !== "string" || schema.nullable !== undefined) return false;
  return Array.isArray(schema.enum) && schema.enum.every((value) => typeof value === "string");
}
