/** What a definition spends bytes on and gains nothing by. */

import { stringifyJson } from "../system/exact-number.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { pointerTo } from "../system/pointer.ts";
import { clip, count, plural, series } from "../system/words.ts";
import { survey, unusedDefs } from "../toolset/repair/references.ts";
import { copyOf, DEFS, isTooDeep, SCHEMA_FIELDS } from "../toolset/repair/subschemas.ts";
import { pathTo, type Subschema } from "../toolset/schema/subschemas.ts";

export interface DeadWeight {
  rule: string;
  /** A JSON Pointer into the definition. */
  path: string;
  message: string;
  fix: string;
  /** Of compact JSON. */
  bytes: number;
}

/** A repeat below this is not worth a `$ref`, or a reader's time. */
const LEAST_REPEAT_BYTES = 400;

const bytesOf = (value: unknown): number => Buffer.byteLength(stringifyJson(value));
const placeText = (place: Subschema): string => clip(pathTo(place).join("."), 100);

export function deadWeight(definition: JsonObject): DeadWeight[] {
  return SCHEMA_FIELDS.flatMap((field) => {
    const sent = definition[field];
    if (!isObject(sent) || isTooDeep(sent)) return [];
    const root = copyOf(sent); // A YAML alias puts one object in several places, and each is sent in full.
    const used = survey(root, "used");
    const unused = unusedDefs(root, used).map(({ place, keyword, defs, names }): DeadWeight => {
      const bytes = names.reduce((sum, name) => sum + bytesOf(name) + bytesOf(defs[name]) + 2, 0);
      const share = Math.round((100 * bytes) / bytesOf(root));
      return {
        rule: "unused-defs",
        path: pointerTo([field, ...pathTo(place), keyword]),
        message: `Nothing in use refers to ${namesText(names)} in ${keyword}: ${plural(bytes, "byte")}, ${share}% of ${field}`,
        fix: "Give each tool only the definitions that it uses. --fix removes the others.",
        bytes,
      };
    });
    return [...unused, ...repeats(field, used.places)];
  });
}

/** Large schemas that one document spells out more than once. What is inside a repeat is not counted again. */
function repeats(field: string, places: readonly Subschema[]): DeadWeight[] {
  const copies = new Map<string, Subschema[]>();
  const settled = new Set<Subschema | undefined>();
  for (const place of places.slice(1)) {
    const text = place.parent && settled.has(place.parent) ? "" : stringifyJson(place.schema);
    if (text.length < LEAST_REPEAT_BYTES || copies.get(text)?.push(place)) settled.add(place);
    else copies.set(text, [place]);
  }
  return [...copies].flatMap(([text, [first, ...others]]) => {
    const [second] = others;
    if (!first || !second) return [];
    const bytes = Buffer.byteLength(text) * others.length;
    const isDef = [first, second].every(({ keys }) => DEFS.includes(keys[0] ?? ""));
    const more = others.length > 1 ? ` and ${plural(others.length - 1, "other place")}` : "";
    return {
      rule: isDef ? "repeated-defs" : "repeated-schema",
      path: pointerTo([field, ...pathTo(second)]),
      message: `${placeText(first)} is repeated in ${placeText(second)}${more}: ${plural(bytes, "byte")}`,
      fix: isDef ? "Keep one, and point each $ref at it." : "Put it in $defs once, and refer to it.",
      bytes,
    };
  });
}

/**
 * Definitions that several of a server's tools use, each with a copy of its own. `at` is the first of those tools.
 * Unused ones are left to `deadWeight`.
 */
export function repeatedAcrossTools(definitions: readonly JsonObject[]): (DeadWeight & { at: number })[] {
  const copies = new Map<string, { at: number; steps: string[]; tools: Set<number> }>();
  for (const [at, { inputSchema: root }] of definitions.entries()) {
    if (!isObject(root) || !DEFS.some((keyword) => keyword in root) || isTooDeep(root)) continue;
    for (const { schema, parent, keys: steps } of survey(root, "used").places) {
      if (parent || steps.length !== 2 || !DEFS.includes(steps[0] ?? "")) continue;
      const text = stringifyJson(schema);
      const known = copies.get(text) ?? { at, steps: [...steps], tools: new Set() };
      copies.set(text, known);
      known.tools.add(at);
    }
  }
  return [...copies].flatMap(([text, { at, steps, tools }]) => {
    const bytes = Buffer.byteLength(text) * (tools.size - 1);
    if (bytes < LEAST_REPEAT_BYTES) return [];
    return {
      at,
      rule: "defs-in-many-tools",
      path: pointerTo(["inputSchema", ...steps]),
      message: `${clip(steps.join("."), 100)} is repeated in ${plural(tools.size - 1, "other tool")}: ${plural(bytes, "byte")}`,
      fix: "Tools cannot share a definition. Shorten it, or join the tools that take it.",
      bytes,
    };
  });
}

function namesText(names: readonly string[]): string {
  const first = names.slice(0, 3).map((name) => clip(name, 40));
  return series(names.length > 3 ? [...first, `${count(names.length - 3)} more`] : first, "or");
}
