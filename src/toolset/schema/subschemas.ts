/** Walks a schema without recursion, so that no depth overflows the stack. */

import { isObject, type JsonObject, own } from "../../system/json.ts";
import { keysOfPointer } from "../../system/pointer.ts";

export interface Subschema {
  schema: JsonObject;
  parent?: Subschema;
  /** The one or two keys that lead to it from its parent: `items`, or `properties` and a name. */
  keys: readonly string[];
}

export const HOLD_ONE = new Set([
  ...["items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"],
  ...["unevaluatedItems", "unevaluatedProperties", "contentSchema"],
]);
export const HOLD_LIST = new Set(["allOf", "anyOf", "oneOf", "prefixItems"]);
export const HOLD_MAP = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);

/** A schema and all the schemas in it, outermost first. It follows no `$ref`, and gives a shared object once. */
export function subschemasOf(root: JsonObject): Subschema[] {
  const found: Subschema[] = [{ schema: root, keys: [] }];
  const seen = new Set([root]);
  for (const parent of found) {
    const add = (schema: unknown, ...keys: string[]): void => {
      if (!isObject(schema) || seen.has(schema)) return;
      seen.add(schema);
      found.push({ schema, parent, keys });
    };
    for (const [keyword, value] of Object.entries(parent.schema)) {
      const isList = Array.isArray(value) && (HOLD_LIST.has(keyword) || keyword === "items");
      if (isList || (isObject(value) && (HOLD_MAP.has(keyword) || keyword === "dependencies"))) {
        for (const [key, inner] of Object.entries(value)) add(inner, keyword, key);
      } else if (HOLD_ONE.has(keyword)) add(value, keyword);
    }
  }
  return found;
}

export function pathTo(subschema: Subschema): string[] {
  const steps: (readonly string[])[] = [];
  for (let at: Subschema | undefined = subschema; at; at = at.parent) steps.push(at.keys);
  return steps.reverse().flat();
}

/** The keys of a `$ref` that is a JSON Pointer into its own document. */
export function refKeys(ref: unknown): string[] | undefined {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  try {
    return keysOfPointer(decodeURIComponent(ref));
  } catch {
    return undefined;
  }
}

export function childOf(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) ? own(value, key) : undefined;
}

/** Gives what a `$ref` points to within the schema, by pointer, `$anchor` or `$id`. Nothing is ever fetched. */
export function refResolver(subschemas: readonly Subschema[]): (ref: unknown) => unknown {
  const byName = new Map<unknown, JsonObject>();
  for (const { schema } of subschemas) {
    if (typeof schema.$anchor === "string") byName.set(`#${schema.$anchor}`, schema);
    if (typeof schema.$id === "string") byName.set(schema.$id, schema);
  }
  return (ref) => byName.get(ref) ?? refKeys(ref)?.reduce<unknown>(childOf, subschemas[0]?.schema);
}

/** A subschema whose `$ref` is part of a loop, going by `$ref`s and by the steps inwards that `follows` allows. */
export function loopingRef(
  subschemas: readonly Subschema[],
  follows: (inner: Subschema) => boolean,
): Subschema | undefined {
  if (!subschemas.some(({ schema }) => schema.$ref !== undefined)) return undefined;
  const resolve = refResolver(subschemas);
  const bySchema = new Map<unknown, Subschema>(subschemas.map((each) => [each.schema, each]));
  const ahead = new Map(subschemas.map((each): [Subschema, Subschema[]] => [each, []]));
  for (const each of subschemas) {
    const target = bySchema.get(resolve(each.schema.$ref));
    if (target) ahead.get(each)?.push(target);
    if (each.parent && follows(each)) ahead.get(each.parent)?.push(each);
  }
  // Depth first. Each step is taken off `ahead` as it is tried, so none is tried twice.
  for (const start of subschemas) {
    const trail = [start];
    const onTrail = new Set(trail);
    for (let last = trail.at(-1); last; last = trail.at(-1)) {
      const next = ahead.get(last)?.pop();
      if (!next) {
        onTrail.delete(last);
        trail.pop();
      } else if (onTrail.has(next)) return trail.findLast(({ schema }) => schema.$ref !== undefined);
      else {
        onTrail.add(next);
        trail.push(next);
      }
    }
  }
  return undefined;
}
