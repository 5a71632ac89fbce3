/** What a reference points to. https://json-schema.org/draft/2020-12/json-schema-core#section-8.2 */
import { groups } from "../../system/groups.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { childOf, refKeys, subschemasOf } from "../schema/subschemas.ts";

export const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"] as const;

/** The schema that a keyword of `from` refers to, if the document holds it. Nothing is ever fetched. */
export type Resolve = (from: JsonObject, keyword: (typeof REFERENCES)[number]) => JsonObject | boolean | undefined;

const NO_ID = "https://schema.invalid/";
/** Relative ids inside each other make ever longer addresses. */
const LONGEST_ADDRESS = 2048;

/** A dynamic reference whose target would depend on the way to it is let go. */
export function resolverFor(root: JsonObject): Resolve {
  const bases = new Map<JsonObject | undefined, string>();
  const named = new Map<string, JsonObject>();
  const subschemas = subschemasOf(root);
  for (const { schema, parent } of subschemas) {
    const outer = bases.get(parent?.schema) ?? NO_ID;
    const id = addressOf(schema.$id ?? schema.id, outer);
    const base = id?.base ?? outer;
    bases.set(schema, base);
    const anchors = [schema.$anchor, schema.$dynamicAnchor].filter((anchor) => typeof anchor === "string");
    for (const name of [base, base + (id?.fragment ?? ""), ...anchors.map((anchor) => `${base}#${anchor}`)]) {
      if (!named.has(name)) named.set(name, schema);
    }
  }
  const rootBase = bases.get(root) ?? NO_ID;
  const anchored = subschemas.map(({ schema }) => schema).filter((schema) => dynamicName(schema) !== "");
  const rivals = new Map(groups(anchored, dynamicName).map((group) => [dynamicName(group[0]), group]));

  return (from, keyword) => {
    const address = addressOf(from[keyword], bases.get(from) ?? rootBase);
    if (!address) return undefined;
    const { base, fragment } = address;
    const target = named.get(base + fragment) ?? refKeys(fragment)?.reduce<unknown>(childOf, named.get(base));
    if (!isObject(target)) return typeof target === "boolean" ? target : undefined;
    const candidates =
      (keyword !== "$ref" && dynamicName(target) === (fragment || "#") && rivals.get(dynamicName(target))) || [];
    return candidates.length < 2 ? target : candidates.find((schema) => bases.get(schema) === rootBase);
  };
}

function addressOf(reference: unknown, outer: string): { base: string; fragment: string } | undefined {
  if (typeof reference !== "string") return undefined;
  const cut = reference.includes("#") ? reference.indexOf("#") : reference.length;
  const fragment = reference.slice(cut).replace(/^#$/, "");
  if (cut === 0) return { base: outer, fragment };
  if (!URL.canParse(reference, outer)) return undefined;
  const base = new URL(reference.slice(0, cut), outer).href;
  return base.length > LONGEST_ADDRESS ? undefined : { base, fragment };
}

/** The fragment by which a dynamic reference reaches a schema, or nothing. */
function dynamicName({ $dynamicAnchor, $recursiveAnchor }: JsonObject): string {
  if (typeof $dynamicAnchor === "string") return `#${$dynamicAnchor}`;
  return $recursiveAnchor === true ? "#" : "";
}
