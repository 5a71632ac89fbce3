import { ExactNumber } from "./exact-number.ts";

/** The name that JSON Schema has for a value's type. A whole number is a `number` too. */
export function jsonType(value: unknown): string {
  if (value === null) return "null";
  if (value instanceof ExactNumber) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}
