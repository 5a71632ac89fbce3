import { LimitError } from "../../system/budget.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject, own } from "../../system/json.ts";
import { limitText } from "../../system/limits.ts";

/** Fills the placeholders of a response. Each is filled once: a value is never read as a template. */
export interface Filler {
  /** Every string stays a string. */
  text<T>(template: T): T;
  /** A string that is only a placeholder becomes the value itself. */
  json(template: unknown): unknown;
}

const PLACEHOLDER = /\{([^{}]+)\}/g;
const ONLY_PLACEHOLDER = /^\{([^{}]+)\}$/;

/** All that the placeholders of one response may add. Each of a thousand could be given a whole message. */
const MOST_FILLED = 64 * 1024 * 1024;

/** For `literal: true`. */
export const AS_WRITTEN: Filler = { text: (template) => template, json: (template) => template };

/**
 * @example
 * fillerFor({ a: { b: 1 } }).json({ n: "{a.b}", s: "{a.b} {c}" }); // { n: 1, s: "1 {c}" }
 */
export function fillerFor(values: JsonObject): Filler {
  let filled = 0;
  const textOf = (value: unknown): string => {
    const text = typeof value === "string" ? value : stringifyJson(value);
    filled += text.length;
    if (filled > MOST_FILLED) throw new LimitError(limitText(MOST_FILLED), "Filling in the response's placeholders");
    return text;
  };
  const asText = (template: string): string =>
    template.replace(PLACEHOLDER, (typed, name: string) => {
      const value = lookUp(values, name);
      return value === undefined ? typed : textOf(value);
    });
  const asValue = (template: string): unknown => {
    const name = ONLY_PLACEHOLDER.exec(template)?.[1];
    const value = name === undefined ? undefined : lookUp(values, name);
    if (value === undefined) return asText(template);
    textOf(value); // It is counted now, and written out later.
    return value;
  };
  const fill = (template: unknown, forString: (text: string) => unknown): unknown => {
    if (typeof template === "string") return template.includes("{") ? forString(template) : template;
    if (Array.isArray(template)) return template.map((item) => fill(item, forString));
    if (!isObject(template)) return template;
    return Object.fromEntries(Object.entries(template).map(([key, field]) => [asText(key), fill(field, forString)]));
  };
  return { text: <T>(template: T) => fill(template, asText) as T, json: (template) => fill(template, asValue) };
}

/** `a.b` is the key `a.b` if there is one, else `b` inside `a`. A list's items are `a.0` or `a[0]`. */
function lookUp(values: JsonObject, name: string): unknown {
  if (Object.hasOwn(values, name)) return values[name];
  let value: unknown = values;
  for (const step of name.replace(/\[(\d+)\]/g, ".$1").split(".")) {
    if (Array.isArray(value)) value = /^\d+$/.test(step) ? value[Number(step)] : undefined;
    else value = isObject(value) ? own(value, step) : undefined;
  }
  return value;
}
