import { stringifyJson } from "../system/exact-number.ts";
import type { JsonObject } from "../system/json.ts";
import type { ToolResult } from "./types.ts";

/** Data as `structuredContent`, and as the same JSON in one text block: clients differ in which they read. */
export function jsonResult(data: JsonObject): ToolResult {
  return { content: [{ type: "text", text: stringifyJson(data) }], structuredContent: data, isError: false };
}

/** Whether `structuredContent: null` can be a tool's data. For any other tool it means that there is none. */
export function mayOutputNull(outputSchema: JsonObject | undefined): boolean {
  return Boolean(outputSchema) && outputSchema?.type !== "object";
}

/** A failure that the model can read. */
export function errorResult(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
