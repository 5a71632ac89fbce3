import { stringifyJson } from "../system/exact-number.ts";
import { isObject, type JsonObject, quotedJson } from "../system/json.ts";
import { estimatedTokens, footprintOf } from "./footprint.ts";

/** What the log keeps of the reply to a call. The report reads the same from the messages of an older debug log. */

/** A reply as it was sent, which from a real server may have any shape. */
export interface AnyReply {
  result?: unknown;
  error?: unknown;
}

/** Why a call failed, whole and not yet redacted. Nothing if it did not fail, or gave no reason. */
export function errorText({ result, error }: AnyReply): string | undefined {
  if (isObject(result)) {
    return (result.isError === true && (textOf(result) || asText(result.structuredContent))) || undefined;
  }
  const parts = isObject(error) ? [error.message, error.data] : [error];
  return parts.map(asText).filter(Boolean).join(" ") || undefined;
}

export function errorCode({ error }: AnyReply): number | undefined {
  return isObject(error) && typeof error.code === "number" ? error.code : undefined;
}

/**
 * The tokens of the definitions in a search's result. They stand in it twice, as text and as data, and a model is given
 * one of the two. Where another server's search has no list of `tools`, its whole answer counts.
 */
export function foundTokens(result: JsonObject): number {
  const data = result.structuredContent ?? quotedJson(textOf(result));
  if (isObject(data) && Array.isArray(data.tools)) {
    return data.tools.length === 0 ? 0 : estimatedTokens(footprintOf(data.tools));
  }
  return estimatedTokens(textOf(result) || asText(data));
}

function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : stringifyJson(value);
}

function textOf({ content }: JsonObject): string {
  const blocks: unknown[] = Array.isArray(content) ? content : [];
  return blocks.flatMap((block) => (isObject(block) && typeof block.text === "string" ? block.text : [])).join("\n");
}
