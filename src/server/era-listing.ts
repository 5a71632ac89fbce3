import { isObject, type JsonObject } from "../system/json.ts";
import { type Footprint, footprintOf } from "../toolset/footprint.ts";
import { perListing } from "../toolset/listing.ts";
import type { Tool, ToolDefinition } from "../toolset/types.ts";

/** A listing as it goes on the wire in one era. */
export interface EraListing {
  definitions: readonly ToolDefinition[];
  whole: Footprint;
}

const DATA_KEYWORDS = new Set(["const", "enum", "default", "examples"]);
const NAME_MAPS = /^(properties|patternProperties|\$defs|definitions|dependentSchemas|dependencies)$/;

const listingWith = (adapt: (definition: ToolDefinition) => ToolDefinition) =>
  perListing((tools): EraListing => {
    const definitions = tools.map(({ definition }) => adapt(definition));
    return { definitions, whole: footprintOf(definitions) };
  });

/** Revision 2026-07-28 has no `execution`. */
const modern = listingWith((definition) => {
  if (!("execution" in definition)) return definition;
  const { execution: _, ...rest } = definition;
  return rest;
});

/** The handshake revisions allow only an object as output, so any other output is the field `result` of one. */
const handshake = listingWith((definition) => {
  const { outputSchema: schema } = definition;
  if (!isObject(schema) || schema.type === "object") return definition;
  const dialect = typeof schema.$schema === "string" && { $schema: schema.$schema };
  const properties = { result: repointed(schema, schema.$recursiveAnchor !== true) };
  return { ...definition, outputSchema: { ...dialect, type: "object", properties, required: ["result"] } };
});

/**
 * The definitions with the changes that an era requires. The SDK would make them one page at a time, but the log and
 * the cursors need the size of the whole listing as it is sent.
 */
export function eraListing(tools: readonly Tool[], isModern: boolean): EraListing {
  return isModern ? modern(tools) : handshake(tools);
}

/** A schema whose references still lead to the same places once it has moved to `#/properties/result`. */
function repointed(schema: unknown, isRootFixed: boolean): unknown {
  const inside = (value: unknown): unknown => repointed(value, isRootFixed);
  if (Array.isArray(schema)) return schema.map(inside);
  if (!isObject(schema) || (schema.$id !== undefined && !String(schema.$id).startsWith("#"))) return schema;
  const fields = Object.entries(schema).map(([key, value]): [string, unknown] => {
    if (key === "$recursiveRef" && value === "#" && isRootFixed) return ["$ref", "#/properties/result"];
    if (/^\$(ref|dynamicRef)$/.test(key) && typeof value === "string") {
      return [key, value.replace(/^#(?=\/|$)/, "#/properties/result")];
    }
    if (!NAME_MAPS.test(key) || !isObject(value)) return [key, DATA_KEYWORDS.has(key) ? value : inside(value)];
    return [key, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, inside(inner)]))];
  });
  return Object.fromEntries(fields) satisfies JsonObject;
}
