/** Clients send more kinds of block than any API documents, so requests are read leniently: what is unknown is passed over. */
import { isObject, type JsonObject } from "../../system/json.ts";
import type { Call, ModelTool } from "../types.ts";

export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function stringIn(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** Content that is either a string or a list of blocks, as text. */
export function textIn(content: unknown): string {
  if (typeof content === "string") return content;
  return objectsIn(content)
    .flatMap(({ text }) => (typeof text === "string" ? [text] : []))
    .join("\n");
}

export function countBlocks(content: unknown, type: string): number {
  return objectsIn(content).filter((block) => block.type === type).length;
}

export function toolIn(
  { name, description, strict }: JsonObject,
  schema: unknown,
  via: ModelTool["via"] = "prompt",
): ModelTool {
  return {
    name: stringIn(name),
    description: stringIn(description),
    ...(isObject(schema) && { schema }),
    ...(strict === true && { strict }),
    via,
  };
}

/** How many replies a history holds. One reply can span several entries in a row. */
export function countTurns(entries: readonly JsonObject[], isModel: (entry: JsonObject) => boolean): number {
  const marks = entries.map(isModel);
  return marks.filter((mark, at) => mark && !marks[at - 1]).length;
}

/** Any call as a plain function call, for the APIs that have no other kind. */
export function asFunction(call: Call & { id: string }): { id: string; name: string; args: JsonObject } {
  if (call.kind === "code") return { id: call.id, name: "exec", args: { input: call.source } };
  return { id: call.id, name: call.kind === "search" ? "tool_search" : call.name, args: call.arguments };
}
