import type { JsonObject } from "../../system/json.ts";
import { count } from "../../system/words.ts";
import { pathTo, type Subschema } from "../../toolset/schema/subschemas.ts";
import type { ModelTool } from "../types.ts";

/** A function tool as a request declares it. */
export interface Declaration extends Omit<ModelTool, "description"> {
  /** Where the request has it, as the vendor's errors say: `tools.3.custom`, `tools[3].function`. */
  place: string;
}

/** A declaration, with what the rules need to know about the rest of its request. */
export interface Subject extends Declaration {
  /** What an error text calls it. */
  label: string;
  /** Its schema and every schema inside that. */
  subschemas: readonly Subschema[];
  /** Whether an earlier tool has its name. */
  isRepeat: boolean;
  /** Counted from 1, among all the `total` tools of the request. */
  position: number;
  total: number;
}

/** One place where a tool breaks a rule. */
export interface Fault {
  /** Its name, the tool as a whole, or the keys that lead to a part of its schema. */
  at: "name" | "tool" | readonly string[];
  /** What is wrong, in our words. */
  problem: string;
  /** The vendor's error message, where one is on record. */
  text?: string;
  /** The `param` of an OpenAI error. */
  param?: string;
}

export interface Rule {
  /** CI baselines go by it, so it never changes. */
  id: string;
  /** `sure`: the vendor documents it, or several independent reports agree. `likely`: one or two reports. */
  certainty: "sure" | "likely";
  source: string;
  fix: string;
  /** The `code` of an OpenAI error. */
  code?: string;
  faults(tool: Subject): Iterable<Fault>;
}

/** The id of each API's limit on the number of tools, which every tool past the limit breaks. */
export const TOOL_COUNT = "api-tool-count";

/** A fault in a subschema, or in one of its keywords. `problem` goes on from the name of that place. */
export function faultIn(subschema: Subschema, keys: readonly string[], problem: string, text?: string): Fault {
  const at = [...pathTo(subschema), ...keys];
  const named = at.length > 12 ? [...at.slice(0, 6), "…", ...at.slice(-5)] : at;
  return { at, problem: `${named.join(".") || "the input schema"} ${problem}`, text };
}

export function hasType({ type }: JsonObject, name: string): boolean {
  return type === name || (Array.isArray(type) && type.includes(name));
}

/** Those of some keywords that a schema has. */
export function keywordsIn(schema: JsonObject, keywords: readonly string[]): string[] {
  return keywords.filter((keyword) => schema[keyword] !== undefined);
}

export function nameOver(most: number, name: string): string | undefined {
  const { length } = [...name];
  return length > most ? `the name that the client sends has ${count(length)} characters, over ${most}` : undefined;
}

/** Says what is wrong with a name that is empty, or has a character that `forbidden` matches. */
export function nameHolding(forbidden: RegExp, name: string): string | undefined {
  if (name === "") return "the name that the client sends is empty";
  const [found] = forbidden.exec(name) ?? [];
  return found && `the name that the client sends holds ${JSON.stringify(found)}`;
}

/** Advice that holds for more than one vendor. */
export const FIXES = {
  shorten: (most: number): string =>
    `Shorten the tool's name or the server's key, so that the name has at most ${most} characters with the client's prefix.`,
  characters: "Use only letters, digits, _ and - in the name.",
  duplicate: "Give each tool a name that stays unique once the client has cut it and replaced its punctuation.",
  count: "Offer fewer tools, or put them behind a search, as `mcp-rig --mode dispatch` does.",
  rootType: 'Set "type": "object" at the root of the input schema.',
  rootUnion: "Make the root one object with all the properties, or move the alternatives into a property.",
  items: 'Add "items". For items of any kind, write "items": {}.',
  closed: 'Set "additionalProperties": false on every object, or have the client send the tool without strict.',
  strict: "Simplify the schema, or have the client send the tool without strict.",
} as const;
