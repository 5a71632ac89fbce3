/** Spellings of earlier drafts that the 2020-12 meta-schema refuses. */
import { isNumber } from "../../system/exact-number.ts";
import type { JsonObject } from "../../system/json.ts";
import { refTo, type Survey, trailOf } from "./references.ts";
import { changeEach } from "./spellings.ts";
import { isConstraint } from "./subschemas.ts";

const CURRENT = "https://json-schema.org/draft/2020-12/schema";
const BOUNDS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };

/** The draft that brought each keyword. A schema of an earlier draft ignores it. */
const SINCE: Record<string, number> = {
  ...{ const: 6, contains: 6, propertyNames: 6, if: 7, prefixItems: 2020, $dynamicRef: 2020 },
  ...{ unevaluatedItems: 2019, unevaluatedProperties: 2019, minContains: 2019, maxContains: 2019 },
  ...{ dependentRequired: 2019, dependentSchemas: 2019 },
};

/** 4, 6, 7, 2019 or 2020, which is MCP's default. */
export function draftOf({ $schema }: JsonObject): number {
  const [, number, year] = (typeof $schema === "string" && /draft-0(\d)|draft\/(\d{4})/.exec($schema)) || [];
  return Number(number ?? year ?? 2020);
}

/** Up to draft-07, what stands beside a `$ref` is ignored. Some validators apply it all the same. */
export function constrainsBesideRef(schema: JsonObject): boolean {
  return "$ref" in schema && Object.keys(schema).some((keyword) => keyword !== "$ref" && isConstraint(keyword));
}

export function exclusiveBounds(root: JsonObject, found: Survey): boolean {
  const flags = found.places.flatMap(({ schema }) =>
    Object.entries(BOUNDS).flatMap(([flag, bound]) =>
      typeof schema[flag] === "boolean" ? { schema, flag, bound } : [],
    ),
  );
  if (flags.length === 0 || (draftOf(root) < 6 && !upgrade(root, found))) return false;
  for (const { schema, flag, bound } of flags) {
    if (schema[flag] && isNumber(schema[bound])) {
      schema[flag] = schema[bound];
      delete schema[bound];
    } else delete schema[flag];
  }
  return true;
}

export function tuples(root: JsonObject, found: Survey): boolean {
  const lists = new Set<unknown>(found.places.map(({ schema }) => schema).filter(({ items }) => Array.isArray(items)));
  if (lists.size === 0 || !found.isComplete) return false;
  if (found.places.some(({ schema }) => lists.has(schema) && "prefixItems" in schema)) return false;
  if (!upgrade(root, found)) return false;
  const renamed = new Map([
    ["items", "prefixItems"],
    ["additionalItems", "items"],
  ]);
  for (const { from, steps } of found.references) {
    const trail = trailOf(root, steps);
    const moved = steps.map((step, at) => (lists.has(trail[at]) && renamed.get(step)) || step);
    if (moved.some((step, at) => step !== steps[at])) from.$ref = refTo(moved);
  }
  for (const { schema } of found.places.filter((place) => lists.has(place.schema))) {
    if ((schema.items as unknown[]).length > 0) schema.prefixItems = schema.items;
    if ("additionalItems" in schema) schema.items = schema.additionalItems;
    else delete schema.items;
    delete schema.additionalItems;
  }
  return true;
}

/** Draft-03 marks a property as required on the property itself. */
export function requiredFlags(root: JsonObject, { places, references }: Survey): boolean {
  if (draftOf(root) < 4) return false;
  const targets = new Set(references.map(({ steps }) => trailOf(root, steps).at(-1)));
  const lists = new Map<JsonObject, Set<unknown>>();
  const changed = changeEach(places, ({ schema, parent, keys: [keyword, name] }) => {
    if (schema.required === true && parent && keyword === "properties" && !targets.has(schema)) {
      const { required = [] } = parent.schema;
      if (!Array.isArray(required)) return false;
      lists.set(parent.schema, (lists.get(parent.schema) ?? new Set(required)).add(name));
    } else if (schema.required !== false && !(schema.required === true && schema === root)) return false;
    return delete schema.required;
  });
  for (const [schema, names] of lists) schema.required = [...names];
  return changed;
}

/** Declares 2020-12, unless some part of the schema would then be read differently. */
function upgrade(root: JsonObject, { places, isComplete }: Survey): boolean {
  const draft = draftOf(root);
  if (draft >= 2020) return true;
  const later = Object.keys(SINCE).filter((keyword) => (SINCE[keyword] ?? 0) > draft);
  const has = (keyword: string): boolean => places.some(({ schema }) => keyword in schema);
  if (draft < 4 || !isComplete || later.some(has) || has("dependencies") || has("id")) return false;
  if (has("contains") && has("unevaluatedItems")) return false;
  if (places.some(({ schema }) => schema !== root && ("$schema" in schema || "$id" in schema))) return false;
  if (draft < 2019 && places.some(({ schema }) => constrainsBesideRef(schema))) return false;
  root.$schema = CURRENT;
  return true;
}
