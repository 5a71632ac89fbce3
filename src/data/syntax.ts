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
  locator(text: string): Locate;
}

export const TOO_DEEP = `Nesting is over the limit of ${LIMITS.nesting} levels.`;

/** Sets a property, even one named `__proto__`, where an assignment would change the object's prototype. */
export function setOwn(object: JsonObject, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
