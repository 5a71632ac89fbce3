/** Writes a schema, and those that it takes in by `$ref` or `allOf`, as one. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../../system/json.ts";
import { constrainsBesideRef, draftOf } from "./old-drafts.ts";
import { hasName, targetOf } from "./references.ts";
import { copyOf, DEFS, isConstraint, typesOf } from "./subschemas.ts";

const MOST_PARTS = 100;

/** Keywords that read each other, so that all of a group must come from one part. */
const GROUPS = [
  ["if", "then", "else"],
  ["items", "prefixItems", "additionalItems"],
  ["contains", "minContains", "maxContains"],
  ["minimum", "exclusiveMinimum"],
  ["maximum", "exclusiveMaximum"],
];

/** One schema that accepts what `host` does, with no `$ref` or `allOf` at its top. Nothing if there is no sure one. */
export function merged(root: JsonObject, host: JsonObject): JsonObject | undefined {
  const parts = partsOf(root, host);
  if (!parts || !areIndependent(parts)) return undefined;
  const fields = new Map<string, unknown>();
  for (const [keyword, value] of parts.flatMap((part) => Object.entries(part))) {
    const both = fields.has(keyword) ? join(keyword, fields.get(keyword), value) : value;
    if (both === undefined) return undefined;
    fields.set(keyword, both);
  }
  return Object.fromEntries(fields);
}

function partsOf(root: JsonObject, host: JsonObject): JsonObject[] | undefined {
  const parts: JsonObject[] = [];
  const queue: unknown[] = [host];
  for (const whole of queue) {
    // A cycle ends here too.
    if (!isObject(whole) || queue.length > MOST_PARTS) return undefined;
    const { $ref, allOf = [], ...part } = whole;
    if (!Array.isArray(allOf) || (whole !== host && (hasName(whole) || "$schema" in whole))) return undefined;
    if (draftOf(root) < 2019 && constrainsBesideRef(whole === root ? withoutObjectType(whole) : whole)) {
      return undefined;
    }
    if ($ref !== undefined) queue.push(targetOf(root, $ref));
    for (const member of allOf) queue.push(member);
    if (parts.length > 0) for (const keyword of DEFS) delete part[keyword];
    parts.push(parts.length > 0 ? copyOf(part) : part);
  }
  return parts;
}

/** MCP asks for these at the root, whatever a draft makes of them beside a `$ref`. */
function withoutObjectType({ type: _, ...rest }: JsonObject): JsonObject {
  if (isDeepStrictEqual(rest.properties, {})) delete rest.properties;
  return rest;
}

/** Whether no keyword would come to see a neighbour that it did not see before. */
function areIndependent(parts: readonly JsonObject[]): boolean {
  if (GROUPS.some((group) => parts.filter((part) => group.some((keyword) => keyword in part)).length > 1)) return false;
  return parts.every((part, at) => {
    const others = parts.filter((other) => other !== part);
    const isAlone = others.every((other) => Object.keys(other).every((key) => key === "type" || !isConstraint(key)));
    if ("nullable" in part && others.some((other) => "type" in other)) return false;
    // The host's own `unevaluatedProperties` already sees into every part.
    if (at > 0 && ("unevaluatedProperties" in part || "unevaluatedItems" in part) && !isAlone) return false;
    if (isOpen(part.additionalProperties ?? true)) return true;
    return ["properties", "patternProperties"].every((keyword) => {
      const known = new Set(Object.keys(part[keyword] ?? {}));
      return others.every((other) => Object.keys(other[keyword] ?? {}).every((name) => known.has(name)));
    });
  });
}

const isOpen = (schema: unknown): boolean => schema === true || isDeepStrictEqual(schema, {});

function join(keyword: string, a: unknown, b: unknown): unknown {
  if (isDeepStrictEqual(a, b) || keyword === "title") return a;
  if (keyword === "description" && typeof a === "string" && typeof b === "string") return `${a}\n\n${b}`;
  if (keyword === "required" && Array.isArray(a) && Array.isArray(b)) return [...new Set([...a, ...b])];
  if (keyword === "additionalProperties") return isOpen(a) ? b : isOpen(b) ? a : undefined;
  if (keyword === "type") {
    const [first, second] = [typesOf({ type: a }), typesOf({ type: b })];
    const shared = first.filter((type) => second.includes(type));
    if ([...first, ...second].includes("integer")) return undefined;
    return shared.length > 1 ? shared : shared[0];
  }
  if (keyword !== "properties" || !isObject(a) || !isObject(b)) return undefined;
  const properties = new Map(Object.entries(a));
  for (const [name, schema] of Object.entries(b)) {
    const known = properties.get(name) ?? true;
    if (isOpen(known)) properties.set(name, schema);
    else if (!isOpen(schema) && !isDeepStrictEqual(known, schema)) properties.set(name, { allOf: [known, schema] });
  }
  return Object.fromEntries(properties);
}
