/** Repairs that change a schema where it stands. Each says whether it changed anything. */
import { setOwn } from "../../data/syntax.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { Survey } from "./references.ts";
import { DEFS, isConstraint, MAP_KEYWORDS, typesOf } from "./subschemas.ts";

const ANNOTATIONS = [
  ...["$schema", "$id", "$comment", "title", "description", "examples", "deprecated", "readOnly", "writeOnly"],
  ...["contentEncoding", "contentMediaType", ...DEFS],
];

export const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;

/** Applies a change to every item, and says whether any took it. */
export function changeEach<Item>(items: Iterable<Item>, change: (item: Item) => boolean): boolean {
  let changed = false;
  for (const item of items) changed = change(item) || changed;
  return changed;
}

export function dropNulls(object: unknown, keys: readonly string[]): boolean {
  return isObject(object) && changeEach(keys, (key) => object[key] === null && delete object[key]);
}

/** Go and Python write an unset field as `null`. In `const` and `default`, it is a value. */
export function nullKeywords(_root: JsonObject, { places }: Survey): boolean {
  // In YAML, `type: null` is as likely to mean the type "null".
  const isUnset = (key: string): boolean =>
    key !== "const" && key !== "type" && (isConstraint(key) || ANNOTATIONS.includes(key));
  return changeEach(places, ({ schema }) => {
    const properties = isObject(schema.properties) ? schema.properties : {};
    const unset = Object.keys(properties).filter((name) => properties[name] === null);
    for (const name of unset) setOwn(properties, name, {});
    return dropNulls(schema, Object.keys(schema).filter(isUnset)) || unset.length > 0;
  });
}

/** PHP and Lua write an empty object as `[]`. */
export function emptyLists(_root: JsonObject, { places }: Survey): boolean {
  const mend = (holder: JsonObject, key: string): boolean => {
    if (!isEmptyList(holder[key])) return false;
    setOwn(holder, key, {});
    return true;
  };
  return changeEach(places, ({ schema }) => {
    const { properties } = schema;
    const inside = isObject(properties) && changeEach(Object.keys(properties), (name) => mend(properties, name));
    const keywords = [...MAP_KEYWORDS, "additionalProperties", ...("additionalItems" in schema ? [] : ["items"])];
    return changeEach(keywords, (keyword) => mend(schema, keyword)) || inside;
  });
}

/** The meta-schema wants no name twice in `required` or `type`, and a list in `examples`. */
export function malformedLists(_root: JsonObject, { places }: Survey): boolean {
  return changeEach(places, ({ schema }) =>
    changeEach(["required", "type", "examples"], (keyword) => {
      const value = schema[keyword];
      if (keyword === "examples") {
        if (value === undefined || Array.isArray(value)) return false;
        schema.examples = [value];
      } else {
        if (!Array.isArray(value) || new Set(value).size === value.length) return false;
        schema[keyword] = [...new Set(value)];
      }
      return true;
    }),
  );
}

/** Clients take a boolean for `additionalProperties` and its like, so those stay. */
export function booleanSchemas(_root: JsonObject, { places }: Survey): boolean {
  return changeEach(places, ({ schema }) => {
    const inItems = schema.items === true;
    if (inItems) schema.items = {};
    const inside = changeEach(["properties", "prefixItems", "anyOf", "oneOf", "allOf", ...DEFS], (keyword) => {
      const holder = schema[keyword];
      if (!isObject(holder) && !Array.isArray(holder)) return false;
      return changeEach(Object.entries(holder), ([key, value]) => {
        if (value !== true && !(value === false && keyword === "properties")) return false;
        setOwn(holder as JsonObject, key, value ? {} : { not: {} });
        return true;
      });
    });
    return inside || inItems;
  });
}

export function arrayItems(_root: JsonObject, { places }: Survey): boolean {
  const bare = places.filter(({ schema }) => schema.items === undefined && typesOf(schema).includes("array"));
  // `items` marks every item as evaluated, which would switch off an `unevaluatedItems` that applies to the same array.
  if (places.some(({ schema }) => "unevaluatedItems" in schema)) return false;
  for (const { schema } of bare) schema.items = {};
  return bare.length > 0;
}
