/** Clients send more kinds of block than any API documents, so requests are read leniently: what is unknown is no error. */
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { Call, ModelTool, SeenResult } from "../types.ts";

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

/** The `unread` field of a result: the types of those blocks that hold no text and are not of a `known` type. */
export function unreadIn(blocks: readonly JsonObject[], ...known: string[]): Pick<SeenResult, "unread"> {
  const types = blocks.filter(({ text }) => typeof text !== "string").map(({ type }) => stringIn(type) || "untyped");
  const unread = [...new Set(types)].filter((type) => !known.includes(type));
  return unread.length > 0 ? { unread } : {};
}

/** The ids of one reply's calls differ only in what follows this. */
const REPLY_ID = /^call_?([\da-f]{20})\d+$/;

/**
 * How many replies a history holds. One reply can span several entries in a row. So can several replies, where a client
 * gave no result for a call, and those are told apart by their calls' ids. A call whose id was removed counts by its entry.
 */
export function countTurns(
  entries: readonly JsonObject[],
  isModel: (entry: JsonObject) => boolean,
  callIds: (entry: JsonObject) => unknown[],
): number {
  let turns = 0;
  let replies: Set<unknown> | undefined;
  for (const entry of entries) {
    if (!isModel(entry)) {
      replies = undefined;
      continue;
    }
    const counted = replies ? Math.max(1, replies.size) : 0;
    replies ??= new Set();
    for (const id of callIds(entry)) replies.add(id ? REPLY_ID.exec(stringIn(id))?.[1] : entry);
    turns += Math.max(1, replies.size) - counted;
  }
  return turns;
}

/** A body with these tools. An API refuses an empty list, and the keys that go with one. */
export function withTools(body: JsonObject, tools: readonly JsonObject[], ...companions: string[]): JsonObject {
  if (tools.length > 0) return { ...body, tools };
  return Object.fromEntries(Object.entries(body).filter(([key]) => key !== "tools" && !companions.includes(key)));
}

export function argumentsText(call: Call): string {
  if (call.kind === "code") return stringifyJson({ input: call.source });
  return (call.kind === "function" ? call.malformed : undefined) ?? stringifyJson(call.arguments);
}

/** Any call as a plain function call, for the APIs that have no other kind. */
export function asFunction(call: Call & { id: string }): { id: string; name: string; args: JsonObject } {
  if (call.kind === "code") return { id: call.id, name: "exec", args: { input: call.source } };
  return { id: call.id, name: call.kind === "search" ? "tool_search" : call.name, args: call.arguments };
}
