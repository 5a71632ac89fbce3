import type { JsonObject } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import type { DataPath } from "./issues.ts";

/** A reason why text cannot be parsed, and its offset in the text. */
export interface ParseError {
  offset: number;
  message: string;
}

/** What the parser of any syntax returns. The value is `undefined` for text that holds none. */
export type Parsed = { value: unknown } | { errors: ParseError[] };

/** The offset of the entry at a path, or of the nearest entry above it that exists. */
export type Locate = (path: DataPath) => number;

export interface Syntax {
  parse(text: string): Parsed;
  /** With `wanted`, only those paths can be located, which in a large file saves much memory. */
  locator(text: string, wanted?: readonly DataPath[]): Locate;
}

/** Told where each key and list item starts. The document's own value has no parent and no step. */
export type OnEntry = (offset: number | undefined, parent?: object, step?: PropertyKey) => void;

/** The syntax of a parser that can tell where its entries start. To locate, it parses the text again. */
export function syntaxFrom(parse: (text: string, onEntry?: OnEntry) => Parsed): Syntax {
  return {
    parse,
    locator(text, wanted) {
      const steps = wanted && new Set(wanted.flat());
      const offsets = new Map<unknown, Map<PropertyKey, number | undefined>>();
      let rootOffset = 0;
      const parsed = parse(text, (offset, parent, step) => {
        if (step === undefined) rootOffset = offset ?? 0;
        else if (steps?.has(step) ?? true) offsets.set(parent, (offsets.get(parent) ?? new Map()).set(step, offset));
      });
      return (path) => {
        let value = "value" in parsed ? parsed.value : undefined;
        let offset = rootOffset;
        for (const step of path) {
          offset = offsets.get(value)?.get(step) ?? offset;
          value = Object(value)[step];
        }
        return offset;
      };
    },
  };
}

export const TOO_DEEP = `Nesting is over the limit of ${LIMITS.nesting} levels.`;

/** Sets a property, even one named `__proto__`, where an assignment would change the object's prototype. */
export function setOwn(object: JsonObject, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
