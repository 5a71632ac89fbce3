import { isObject, type JsonObject, own } from "../../system/json.ts";
import { pointerTo } from "../../system/pointer.ts";
import { refKeys, type Subschema } from "../schema/subschemas.ts";
import { childrenOf, DEFS, MAP_KEYWORDS, SCHEMA_KEYWORDS } from "./subschemas.ts";

/** A `$ref` that is a JSON Pointer into its own document. */
export interface Reference {
  from: JsonObject;
  steps: string[];
}

export interface Survey {
  /** Parents come before their children. */
  places: Subschema[];
  references: Reference[];
  /** Whether `references` is all there is, each with one sure target. Otherwise nothing may move or go. */
  isComplete: boolean;
}

/** Keywords by which a schema can be found other than by its place. */
export const NAMES = ["$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor"];
const DATA = ["const", "enum", "default", "examples"];

export function hasName(schema: JsonObject): boolean {
  return NAMES.some((keyword) => typeof schema[keyword] === "string" || schema[keyword] === true);
}

/** Every schema of a document or, with `"used"`, only those that its root leads to. Nothing is fetched. */
export function survey(root: JsonObject, which: "all" | "used" = "all"): Survey {
  const places: Subschema[] = [];
  const references: Reference[] = [];
  const targets: Subschema[] = [{ schema: root, keys: [] }];
  const seen = new Set<JsonObject>();
  const add = (place: Subschema): void => {
    if (!seen.has(place.schema)) places.push(place);
    seen.add(place.schema);
  };
  let isComplete = true;
  let at = 0;
  for (const target of targets) {
    add(target);
    for (let place = places[at]; place; place = places[++at]) {
      const { schema } = place;
      for (const child of childrenOf(place)) if (which === "all" || !DEFS.includes(child.keys[0] ?? "")) add(child);
      if (schema.$dynamicRef !== undefined || schema.$recursiveRef !== undefined) isComplete = false;
      if (schema.$ref === undefined) continue;
      const steps = stepsOf(schema.$ref);
      const trail = steps ? trailOf(root, steps) : [];
      const end = trail.at(-1);
      if (steps) references.push({ from: schema, steps });
      // A pointer starts at the nearest `$id` above it, which need not be the root.
      if (trail.slice(1).some((passed) => isObject(passed) && hasName(passed))) isComplete = false;
      if (!steps || !(isObject(end) || typeof end === "boolean")) isComplete = false;
      else if (isObject(end)) targets.push({ schema: end, keys: steps });
    }
  }
  if (references.length > 0 && places.some(({ schema }) => schema !== root && hasName(schema))) isComplete = false;
  return { places, references, isComplete };
}

/** Whether a `$ref` points at what is also something else, such as a `const` or a whole map of properties. */
export function pointsAtData(root: JsonObject): boolean {
  return survey(root).places.some(({ parent, keys: steps }) => {
    // Only a target that the walk from the root never met has steps and no parent.
    if (parent) return false;
    const trail = trailOf(root, steps);
    for (let at = 0; at < steps.length; at++) {
      const keyword = steps[at] ?? "";
      if (MAP_KEYWORDS.has(keyword) || Array.isArray(trail[at + 1])) at++;
      if (DATA.includes(keyword) || at === steps.length) return true;
      if (!MAP_KEYWORDS.has(keyword) && !SCHEMA_KEYWORDS.has(keyword)) return false;
    }
    return false;
  });
}

export function stepsOf(ref: unknown): string[] | undefined {
  // Validators disagree on whether `#/` is the root, and on whether `%2F` parts two steps.
  return typeof ref !== "string" || ref === "#/" || /%2f/i.test(ref) ? undefined : refKeys(ref);
}

export function refTo(steps: readonly string[]): string {
  return `#${pointerTo(steps).replace(/[^\w/~$.\u0080-\uffff-]/g, (char) => encodeURIComponent(char))}`;
}

/** The root, and then the value after each step. */
export function trailOf(root: JsonObject, steps: readonly string[]): unknown[] {
  const trail: unknown[] = [root];
  for (const step of steps) {
    const last = trail.at(-1);
    trail.push(typeof last === "object" && last !== null ? own(last as JsonObject, step) : undefined);
  }
  return trail;
}

export function targetOf(root: JsonObject, ref: unknown): unknown {
  const steps = stepsOf(ref);
  return steps && trailOf(root, steps).at(-1);
}

/** A `$defs` or `definitions` of a schema in use, with the names in it that nothing in use refers to. */
export interface UnusedDefs {
  place: Subschema;
  keyword: string;
  defs: JsonObject;
  names: string[];
}

export function unusedDefs(root: JsonObject, used: Survey = survey(root, "used")): UnusedDefs[] {
  if (!used.isComplete) return [];
  const entered = new Map<unknown, Set<string>>();
  for (const { steps } of used.references) {
    const trail = trailOf(root, steps);
    for (const [at, step] of steps.entries()) entered.set(trail[at], (entered.get(trail[at]) ?? new Set()).add(step));
  }
  return used.places.flatMap((place) =>
    DEFS.flatMap((keyword) => {
      const defs = place.schema[keyword];
      if (!isObject(defs)) return [];
      const names = Object.keys(defs).filter((name) => !entered.get(defs)?.has(name));
      return names.length > 0 ? [{ place, keyword, defs, names }] : [];
    }),
  );
}
