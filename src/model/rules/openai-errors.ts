/** OpenAI's errors about a schema, which spell values and places as Python does. */
import { isObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { pathTo, type Subschema } from "../../toolset/schema/subschemas.ts";
import { type Fault, faultIn, type Subject } from "./rule.ts";

export const SCHEMA_CODE = "invalid_function_parameters";

/** `Invalid schema for function 'NAME': …` */
export function invalidSchema({ label, place }: Subject, fault: Fault): Fault {
  const text = fault.text && `Invalid schema for function '${label}': ${fault.text}`;
  return { ...fault, text, param: `${place}.parameters` };
}

/** The same, with `In context=('properties', 'paths'), ` before the text. */
export function inContext(tool: Subject, subschema: Subschema, keys: string[], problem: string, text: string): Fault {
  const path = pathTo(subschema).map((key) => `'${key}'`);
  const context = clip(path.join(", "), 300) + (path.length === 1 ? "," : "");
  return invalidSchema(tool, faultIn(subschema, keys, problem, `In context=(${context}), ${text}`));
}

/** A JSON value as Python prints it, with what lies deep or far into it left out. */
export function pythonText(value: unknown, depth = 0): string {
  if (typeof value === "string") return `'${clip(value, 80)}'`;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (!Array.isArray(value) && !isObject(value)) return String(value ?? "None");
  const entries = Object.entries(value);
  const parts = entries
    .slice(0, depth < 3 ? 5 : 0)
    .map(([key, inner]) => (isObject(value) ? `${pythonText(key)}: ` : "") + pythonText(inner, depth + 1));
  const text = [...parts, ...(parts.length < entries.length ? ["…"] : [])].join(", ");
  return isObject(value) ? `{${text}}` : `[${text}]`;
}
