/** Brings what stands behind a `$ref`, or in a wrapper, to where clients look for it. */
import { setOwn } from "../../data/syntax.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { merged } from "./merge.ts";
import { refTo, type Survey, targetOf, trailOf } from "./references.ts";
import { changeEach } from "./spellings.ts";
import { DEFS, replace } from "./subschemas.ts";

/** Codex drops every description of a schema past this size, so no repair here makes one grow beyond it. */
const MOST_BYTES = 5_000;
const MOST_WRAPPERS = 8;

const bytesOf = (value: unknown): number => Buffer.byteLength(stringifyJson(value));

/** Codex keeps `$defs` and `definitions`, but not OpenAPI's `components`. */
export function componentRefs(root: JsonObject, { references, isComplete }: Survey, isInput: boolean): boolean {
  const { components, $defs = {} } = root;
  if (!isInput || !isComplete || !isObject(components) || !isObject(components.schemas) || !isObject($defs)) {
    return false;
  }
  const inward = references.filter(({ steps }) => steps[0] === "components");
  if (inward.length === 0 || inward.some(({ steps }) => steps[1] !== "schemas" || steps.length < 3)) return false;
  if (Object.keys(components.schemas).some((name) => Object.hasOwn($defs, name))) return false;
  for (const [name, schema] of Object.entries(components.schemas)) setOwn($defs, name, schema);
  for (const { from, steps } of inward) from.$ref = refTo(["$defs", ...steps.slice(2)]);
  root.$defs = $defs;
  delete components.schemas;
  if (Object.keys(components).length === 0) delete root.components;
  return true;
}

/** Gemini's API is reported to take only `description` and `default` beside a `$ref`. */
export function refSiblings(root: JsonObject, { references, isComplete }: Survey, isInput: boolean): boolean {
  const isTaken = (keyword: string): boolean => /^(\$.*|description|default|definitions)$/.test(keyword);
  const crowded = references.filter(({ from }) => from !== root && !Object.keys(from).every(isTaken));
  if (!isInput || !isComplete || crowded.length === 0 || bytesOf(root) > MOST_BYTES) return false;
  const passed = new Set(references.flatMap(({ steps }) => trailOf(root, steps).slice(0, -1)));
  let room = MOST_BYTES - bytesOf(root);
  return changeEach(crowded, ({ from }) => {
    // A target with references of its own may lead back here.
    if (passed.has(from) || stringifyJson(targetOf(root, from.$ref)).includes('"$ref"')) return false;
    const whole = "allOf" in from ? undefined : merged(root, from);
    const growth = whole ? bytesOf(whole) - bytesOf(from) : 0;
    if (!whole || growth > room) return false;
    room -= growth;
    replace(from, whole);
    return true;
  });
}

/** In Codex's TypeScript, a property has only the description that stands on it. */
export function innerDescriptions(root: JsonObject, found: Survey, isInput: boolean): boolean {
  if (!isInput || !found.isComplete) return false;
  const uses = new Map<unknown, number>();
  for (const { steps } of found.references) {
    const target = trailOf(root, steps).at(-1);
    // A target outside the definitions is also in use where it stands.
    uses.set(target, (uses.get(target) ?? (steps.length === 2 && DEFS.includes(steps[0] ?? "") ? 0 : 1)) + 1);
  }
  let room: number | undefined;
  return changeEach(found.places, ({ schema, parent, keys: steps }) => {
    if (!parent || steps[0] !== "properties" || "description" in schema) return false;
    let isShared = false;
    let inner = wrapped(root, schema);
    for (let depth = 0; isObject(inner) && depth < MOST_WRAPPERS; depth++, inner = wrapped(root, inner)) {
      isShared ||= (uses.get(inner) ?? 0) > 1;
      const { description } = inner;
      if (description === undefined) continue;
      if (typeof description !== "string" || inner === root) return false;
      if (isShared) {
        room ??= MOST_BYTES - bytesOf(root);
        if (bytesOf({ description }) > room) return false;
        room -= bytesOf({ description });
      } else delete inner.description;
      schema.description = description;
      return true;
    }
    return false;
  });
}

/** The one schema that another stands for, perhaps with `null` as well. */
function wrapped(root: JsonObject, schema: JsonObject): unknown {
  if ("$ref" in schema) return targetOf(root, schema.$ref);
  const members = [schema.anyOf, schema.oneOf, schema.allOf].filter(Array.isArray).flat();
  const others = members.filter((member) => !isObject(member) || member.type !== "null");
  return others.length === 1 ? others[0] : undefined;
}
