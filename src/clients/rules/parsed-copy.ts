import { ExactNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";

interface Edits {
  /** Changes every key and every string. */
  text?(text: string): string;
  /** Gives the fields to copy in place of an object's own. */
  fields?(object: JsonObject): JsonObject;
}

/** A copy of an object as a JavaScript client holds it, with every number a double. No depth overflows the stack. */
export function parsedCopy(root: JsonObject, { text, fields }: Edits = {}): JsonObject {
  const copy: JsonObject = {};
  const pending: (() => void)[] = [() => fill(copy, root)];

  function fill(target: JsonObject, source: JsonObject): void {
    const kept = fields?.(source) ?? source;
    for (const written of Object.keys(kept)) {
      const key = text?.(written) ?? written;
      const value = copyOf(kept[written]);
      if (key !== "__proto__") target[key] = value;
      else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
    }
  }

  function copyOf(value: unknown): unknown {
    if (typeof value === "string") return text?.(value) ?? value;
    // A number too large for a double is read as Infinity, and written as null.
    if (value instanceof ExactNumber) return Number.isFinite(Number(value)) ? Number(value) : null;
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      pending.push(() => {
        for (const item of value) items.push(copyOf(item));
      });
      return items;
    }
    if (!isObject(value)) return value;
    const object: JsonObject = {};
    pending.push(() => fill(object, value));
    return object;
  }

  for (let next = pending.pop(); next; next = pending.pop()) next();
  return copy;
}

export function withoutProto(object: JsonObject): JsonObject {
  if (!Object.hasOwn(object, "__proto__")) return object;
  return Object.fromEntries(Object.entries(object).filter(([key]) => key !== "__proto__"));
}

/** The input schema of a definition that the 1.x SDK has accepted. Its parser leaves out a parameter named `__proto__`. */
export function parsedInput({ inputSchema }: JsonObject): JsonObject & { properties?: JsonObject } {
  const { properties, ...rest } = withoutProto(isObject(inputSchema) ? inputSchema : {});
  return { type: "object", ...(isObject(properties) && { properties: withoutProto(properties) }), ...rest };
}
