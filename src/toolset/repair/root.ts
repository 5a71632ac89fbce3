/** Clients and model APIs want a plain object, with its properties, at the root of a schema. */
import { isObject, type JsonObject } from "../../system/json.ts";
import { merged } from "./merge.ts";
import { hasName, NAMES, refTo, type Survey, targetOf, trailOf } from "./references.ts";
import { copyOf, DEFS, replace, typesOf } from "./subschemas.ts";

const UNIONS = ["anyOf", "oneOf"];
const REFUSED_AT_ROOT = [...UNIONS, "enum", "const", "not"];

/** Arguments are always an object, so saying so changes nothing. A result need not be one. */
export function rootType(root: JsonObject, found: Survey, isInput: boolean): boolean {
  if (root.type === "object" || !allowsObject(root)) return false;
  if (!(found.isComplete && onlyObjects(root, root, { left: 1000 }))) {
    if (!isInput || !freeRoot(root, found)) return false;
  }
  if ("type" in root) root.type = "object";
  else replace(root, { type: "object", ...root });
  return true;
}

export function rootProperties(root: JsonObject, _found: Survey, isInput: boolean): boolean {
  const isBare = root.type === "object" && !["properties", "$ref", "allOf", ...UNIONS].some((key) => key in root);
  if (isInput && isBare) root.properties = {};
  return isInput && isBare;
}

/** Merges into the root its `$ref`, its `allOf`, and a union of which only one branch can be an object. */
export function rootParts(root: JsonObject, { references, isComplete }: Survey, isInput: boolean): boolean {
  if (!isInput || !isComplete || root.type !== "object") return false;
  const host = { ...root };
  for (const keyword of UNIONS) {
    const { [keyword]: branches, allOf = [] } = host;
    const possible = Array.isArray(branches) ? branches.filter((one) => allowsObject(one) || one.$ref) : [];
    if (possible.length !== 1 || !Array.isArray(allOf)) continue;
    host.allOf = [...allOf, ...possible];
    delete host[keyword];
  }
  if (!("$ref" in host || "allOf" in host)) return false;
  const whole = merged(host, host);
  if (!whole || REFUSED_AT_ROOT.some((keyword) => keyword in whole && !(keyword in host))) return false;
  const staysPut = (steps: string[]): boolean => trailOf(whole, steps).at(-1) === trailOf(root, steps).at(-1);
  if (!references.every(({ steps }) => steps.length === 0 || staysPut(steps))) return false;
  replace(root, whole);
  return true;
}

function allowsObject(schema: unknown): boolean {
  if (!isObject(schema)) return schema !== false;
  return schema.type === undefined || schema.type === null || typesOf(schema).includes("object");
}

/** Whether a schema is sure to refuse all but objects. */
function onlyObjects(root: JsonObject, schema: unknown, budget: { left: number }): boolean {
  if (!isObject(schema) || budget.left-- <= 0 || schema.nullable === true) return false;
  const holds = (inner: unknown): boolean => onlyObjects(root, inner, budget);
  if ("$ref" in schema) return holds(targetOf(root, schema.$ref));
  if (typesOf(schema).length === 1 && typesOf(schema)[0] === "object") return true;
  if (Array.isArray(schema.allOf) && schema.allOf.some(holds)) return true;
  return UNIONS.map((keyword) => schema[keyword]).some((branches) => Array.isArray(branches) && branches.every(holds));
}

/** A value inside the arguments that is checked against `#` need not be an object, so it gets a copy of the root. */
function freeRoot(root: JsonObject, { places, references, isComplete }: Survey): boolean {
  const toRoot = references.filter(({ steps }) => steps.length === 0);
  if (!isComplete) {
    const mayBeRoot = (ref: unknown): boolean => typeof ref === "string" && (hasName(root) || /^#?\/?$/.test(ref));
    return !places.some(({ schema }) => [schema.$ref, schema.$dynamicRef, schema.$recursiveRef].some(mayBeRoot));
  }
  if (toRoot.length === 0) return true;
  const { $defs = {} } = root;
  if (!isObject($defs)) return false;
  let name = "Root";
  while (name in $defs) name += "_";
  for (const { from } of toRoot) from.$ref = refTo(["$defs", name]);
  const own = [...DEFS, "$schema", ...NAMES];
  $defs[name] = copyOf(Object.fromEntries(Object.entries(root).filter(([keyword]) => !own.includes(keyword))));
  root.$defs = $defs;
  return true;
}
