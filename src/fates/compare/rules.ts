/** Each way in which a schema can change its meaning, with what the author can do about it. */

import { keysOfPointer } from "../../system/pointer.ts";
import { clip } from "../../system/words.ts";
import type { Change, Difference } from "../../toolset/treatment.ts";
import { ROOT } from "./schema-node.ts";
import { canonicalJson } from "./values.ts";

const SAY_IT = "Say it in the parameter's description too, and check it in the server.";
const SIMPLIFY = "Write it out in place, with one type and no $ref or union, or split the tool to shrink its schema.";

const RULES = {
  "schema-lost": ["rewritten", "Make the schema smaller and flatter, or split the tool."],
  "parameter-lost": [
    "rewritten",
    "List it under the properties of a plain object, with no anyOf or oneOf beside them.",
  ],
  "parameter-description-lost": [
    "rewritten",
    "Shrink the schema or split the tool, since a large schema loses its descriptions. Give the parameter a type.",
  ],
  "nested-description-lost": ["rewritten", "Move the text into the description of the parameter itself."],
  "schema-description-lost": ["rewritten", "Move the text into the tool's description."],
  "parameter-description-changed": ["rewritten", "Shorten it, and keep to plain text."],
  "title-lost": ["rewritten", "Put the text in the parameter's description."],
  "default-lost": ["rewritten", "Say it in the parameter's description too."],
  "annotation-lost": ["rewritten", "Say it in the parameter's description too."],
  "annotation-changed": ["rewritten", "Say it in the parameter's description too."],
  "constraint-lost": ["rewritten", SAY_IT],
  "constraint-changed": ["rewritten", SAY_IT],
  "constraint-added": ["rewritten", "State the constraint that you mean in the schema."],
  "integer-lost": ["rewritten", 'Say "integer" in the parameter\'s description, and check it in the server.'],
  "enum-lost": ["rewritten", "List the values in the parameter's description too."],
  "enum-changed": ["rewritten", "Give the enum a type that fits its values, and keep the values to ASCII."],
  "type-lost": ["rewritten", SIMPLIFY],
  "type-changed": ["rewritten", 'Give it an explicit "type", and spell alternatives with anyOf.'],
  "type-narrowed": ["rewritten", 'Give it an explicit "type", or an anyOf of the types that it takes.'],
  "required-lost": ["rewritten", "List it under properties too, and say in its description that it is required."],
  "required-added": ["rewritten", "Let it take null, and have the server read null as absent."],
  "alternatives-merged": [
    "rewritten",
    "Make one tool for each alternative, or move the union into a parameter. Check the combination in the server.",
  ],
  "arguments-excluded": ["rewritten", "List every parameter under the object's own properties."],
  "extra-arguments-forbidden": ["rewritten", "Take the free-form keys in one parameter of type object."],
  "too-many-differences": ["rewritten", "Make the schema smaller and flatter, or split the tool."],
  "schema-too-complex": ["rewritten", "Use fewer unions inside allOf, or split the tool."],
  "object-closed": ["extended", "If the tool takes keys that it does not list, list them."],
  "parameter-added": ["extended", "Have the server ignore this argument if it arrives, and do not use its name."],
  "annotation-added": ["extended", "Check that the addition is true of the parameter."],
} as const satisfies Record<string, [Change, string]>;

export type Rule = keyof typeof RULES;

export interface Finding {
  rule: Rule;
  /** The place that the message names. */
  path: string;
  /** The rest of the message. */
  says: string;
  /** The nearest place that the server sent, when it sent nothing at `path`. */
  within?: string;
  fix?: string;
}

/** `usedAt` is the parameter being compared, which the message names too when the place lies behind a `$ref`. */
export function toDifference({ rule, path, says, within = path, fix }: Finding, usedAt: string): Difference {
  const [change, usualFix] = RULES[rule];
  const use = path.startsWith(usedAt) && usedAt !== "" ? "" : ` (for ${placeName(usedAt)})`;
  return { change, rule, path: within, message: `${placeName(path)}${use} ${says}`, fix: fix ?? usualFix };
}

/** `properties.n.minimum`, on one line, and with the middle of a very long one left out. */
function placeName(path: string): string {
  if (path.length <= 400 && !/[~\n\r]|\/(\/|$)/.test(path))
    return path.slice(ROOT.length + 1).replaceAll("/", ".") || "inputSchema";
  const name = keysOfPointer(path.length > 400 ? `${path.slice(0, 150)}…${path.slice(-150)}` : path)
    .slice(1)
    .map((key) => (/^$|[\n\r]/.test(key) ? JSON.stringify(key) : key))
    .join(".");
  return name || "inputSchema";
}

export function quoted(value: unknown): string {
  return clip(canonicalJson(value, 60), 60);
}
