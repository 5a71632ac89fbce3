import { ExactNumber, NUMBER_MARK, readNumber, stringifyJson } from "./exact-number.ts";
import { LIMITS } from "./limits.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

/** A property of the object itself, so that `constructor` and `__proto__` are names like any other. */
export function own(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** An object without its own `null` fields. Deeper ones stay. */
export function withoutNulls(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}

/** Every number that a double would change has sixteen digits, or three in its exponent. */
const MAY_BE_INEXACT = /[\d.]{16}|\d[eE][-+]?\d{3}/;

/** `JSON.parse`, but a number that a double would change becomes an `ExactNumber`. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!MAY_BE_INEXACT.test(text)) return value;
  let marked = "";
  let copied = 0;
  const tokens = /"|[-\d][-+.\deE]*/g;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === '"') tokens.lastIndex = endOfString(text, token.index) + 1;
    else if (readNumber(token[0]) instanceof ExactNumber) {
      marked += `${text.slice(copied, token.index)}"${NUMBER_MARK}${token[0]}"`;
      copied = tokens.lastIndex;
    }
  }
  if (copied === 0) return value;
  return mapScalars(JSON.parse(marked + text.slice(copied)), (inner) =>
    typeof inner === "string" && inner.startsWith(NUMBER_MARK)
      ? new ExactNumber(inner.slice(NUMBER_MARK.length))
      : inner,
  );
}

/** A JSON value with `change` applied to all that is no object or list. Parts with no change are shared, not copied. */
export function mapScalars(value: unknown, change: (scalar: unknown) => unknown): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => mapScalars(item, change));
    return items.every((item, at) => item === value[at]) ? value : items;
  }
  if (!isObject(value)) return change(value);
  let copy: JsonObject | undefined;
  for (const key of Object.keys(value)) {
    const field = mapScalars(value[key], change);
    if (field === value[key]) continue;
    copy ??= { ...value };
    copy[key] = field;
  }
  return copy ?? value;
}

/** A value as `JSON.parse` would have read it, for code that knows only doubles, such as the SDK's schemas. */
export function withDoubles<T>(value: T): T {
  return mapScalars(value, (scalar) => (scalar instanceof ExactNumber ? Number(scalar) : scalar)) as T;
}

/** A value as the library hands it out: a whole number that a double would change is a `bigint`. */
export function withBigInts<T>(value: T): T {
  const convert = (number: ExactNumber): unknown =>
    /^-?\d+$/.test(`${number}`) ? BigInt(`${number}`) : Number(number);
  return mapScalars(value, (scalar) => (scalar instanceof ExactNumber ? convert(scalar) : scalar)) as T;
}

export function withoutBigInts(value: unknown): unknown {
  return mapScalars(value, (scalar) => (typeof scalar === "bigint" ? readNumber(String(scalar)) : scalar));
}

/** Whether JSON text opens more than 256 objects and arrays inside each other. It does not parse the text. */
export function nestsTooDeep(text: string): boolean {
  if (text.length <= LIMITS.nesting) return false;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === 0x22) at = endOfString(text, at);
    else if (char === 0x7b || char === 0x5b) {
      if (++depth > LIMITS.nesting) return true;
    } else if (char === 0x7d || char === 0x5d) depth--;
  }
  return false;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text.charCodeAt(end - 1 - slashes) === 0x5c) slashes++;
    if (slashes % 2 === 0) return end;
  }
  return text.length;
}

/** The object or array that a text holds as JSON, if it does. Clients and models often send one quoted. */
export function quotedJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[{[]/.test(value) || nestsTooDeep(value)) return undefined;
  try {
    return parseJson(value);
  } catch {
    return undefined;
  }
}

/** JSON that is the same for equal values, in any order of keys. */
export function canonical(value: unknown): string {
  const sorted = (inner: unknown): unknown => {
    if (!isObject(inner)) return Array.isArray(inner) ? inner.map(sorted) : inner;
    const keys = Object.keys(inner).sort();
    return Object.fromEntries(keys.map((key) => [key, sorted(inner[key])]));
  };
  return stringifyJson(sorted(value ?? null));
}
