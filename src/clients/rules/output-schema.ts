/** Whether Ajv, as the TypeScript SDKs set it up, can compile an output schema. Compiling each would take seconds. */

import { isNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { pointerTo } from "../../system/pointer.ts";
import { series } from "../../system/words.ts";
import { refResolver, subschemasOf } from "../../toolset/schema/subschemas.ts";
import type { Difference } from "../../toolset/treatment.ts";
import { type Dialect, KEYWORDS, type Kind } from "./ajv-keywords.ts";
import { placeText } from "./place.ts";

export interface CompileFailure {
  difference: Difference;
  /** Ajv's error is about a `$ref` that it cannot resolve. */
  isOfReference: boolean;
}

/** A schema to compile or, with a `keyword`, one keyword of it. */
interface Step {
  schema: unknown;
  keyword?: string;
  parent?: Step;
  keys: readonly string[];
}

interface Problem {
  keys: readonly string[];
  text: string;
  fix: string;
}

const TYPES = new Set<unknown>(["string", "number", "integer", "boolean", "null", "object", "array"]);
const META_SCHEMA = {
  "draft-07": /^http:\/\/json-schema\.org\/(draft-07\/)?schema(#|$)/,
  "2020-12": /^(https:\/\/json-schema\.org\/draft\/2020-12|http:\/\/json-schema\.org)\/schema(#|$)/,
};

/** The first error that Ajv would throw. Like Ajv, it looks only at the parts that the root leads to. */
export function compileFailure(root: JsonObject, dialect: Dialect): CompileFailure | undefined {
  const keywords = KEYWORDS[dialect];
  const seen = new Set<unknown>();
  const steps: Step[] = [{ schema: root, keys: [] }];
  let follow: ((ref: string) => Step | undefined) | undefined;
  for (let step = steps.pop(); step; step = steps.pop()) {
    const { schema, keyword } = step;
    if (schema === null) return failure(step, { keys: [], text: "is null, not a schema", fix: "Write {} instead." });
    if (!isObject(schema) || (keyword === undefined && seen.has(schema))) continue;
    if (keyword === undefined) {
      seen.add(schema);
      const problem = typeProblem(schema);
      if (problem) return failure(step, problem);
      for (const key of [...keywords.keys()].reverse())
        if (schema[key] !== undefined) steps.push({ ...step, keyword: key });
      continue;
    }
    const value = schema[keyword];
    const { kinds = [], inner } = keywords.get(keyword) ?? {};
    const problem = valueProblem(keyword, value, kinds);
    if (problem) return failure(step, problem);
    if (keyword === "$ref" && !META_SCHEMA[dialect].test(String(value))) {
      follow ??= refFollower(root);
      const target = follow(String(value));
      const fix = "Point it at a schema in $defs of the same outputSchema.";
      if (!target)
        return { ...failure(step, { keys: [keyword], text: "points to nothing", fix }), isOfReference: true };
      steps.push(target);
    }
    for (const [keys, child] of inner?.(value, schema).reverse() ?? []) {
      steps.push({ schema: child, parent: step, keys: [keyword, ...keys] });
    }
  }
  return undefined;
}

function refFollower(root: JsonObject): (ref: string) => Step | undefined {
  const subschemas = subschemasOf(root);
  const resolve = refResolver(subschemas);
  const places = new Map<unknown, Step>(subschemas.map((each) => [each.schema, each]));
  const base = typeof root.$id === "string" ? root.$id.replace(/#$/, "") : "";
  return (ref) => {
    const local = ref === "" || ref === "#/" ? "#" : ref.startsWith(`${base}#`) ? ref.slice(base.length) : ref;
    const schema = resolve(local) ?? undefined;
    return schema === undefined ? undefined : (places.get(schema) ?? { schema, keys: local.split("/").slice(1) });
  };
}

function typeProblem({ type, nullable }: JsonObject): Problem | undefined {
  const types: unknown[] = Array.isArray(type) ? type : type ? [type] : [];
  if (!types.every((name) => TYPES.has(name))) {
    const fix = "Use string, number, integer, boolean, null, object or array.";
    return { keys: ["type"], text: "names no JSON type", fix };
  }
  const fix = 'Remove it, and allow null with a type such as ["string", "null"].';
  if (types.includes("null") && nullable === false) return { keys: ["nullable"], text: "contradicts the type", fix };
  if (types.length === 0 && nullable !== undefined) return { keys: ["nullable"], text: "has no type beside it", fix };
  return undefined;
}

function valueProblem(keyword: string, value: unknown, kinds: readonly Kind[]): Problem | undefined {
  const keys = [keyword];
  if (keyword === "id") return { keys, text: "is the $id of draft 4", fix: "Rename it to $id, or remove it." };
  if (!kinds.some((kind) => kind === kindOf(value))) {
    const wanted = series([...kinds], "or");
    return { keys, text: `is not of the type ${wanted}`, fix: `Give it a value of the type ${wanted}, or remove it.` };
  }
  if (keyword === "enum" && Array.isArray(value) && value.length === 0) {
    return { keys, text: "is empty", fix: "List its values, or remove it." };
  }
  const patterns = keyword === "pattern" ? [value] : keyword === "patternProperties" ? Object.keys(Object(value)) : [];
  if (patterns.every(isUnicodePattern)) return undefined;
  const fix =
    "Write it for JavaScript's u flag, which has no (?P<name>), inline flags or needless escapes such as \\_.";
  return { keys, text: "is no regular expression in JavaScript's Unicode mode", fix };
}

function kindOf(value: unknown): string {
  return Array.isArray(value) ? "array" : isNumber(value) ? "number" : value === null ? "null" : typeof value;
}

function isUnicodePattern(pattern: unknown): boolean {
  try {
    return Boolean(new RegExp(String(pattern), "u"));
  } catch {
    return false;
  }
}

function failure(step: Step, { keys, text, fix }: Problem): CompileFailure {
  const trail = [keys];
  for (let at: Step | undefined = step; at; at = at.parent) trail.push(at.keys);
  const place = ["outputSchema", ...trail.reverse().flat()];
  const message = `${placeText(place)} ${text}, which the client's validator cannot compile`;
  const difference: Difference = { change: "dropped", rule: "output-schema", path: pointerTo(place), message, fix };
  return { difference, isOfReference: false };
}
