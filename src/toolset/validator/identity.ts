import { createHash } from "node:crypto";
import type { Budget } from "../../system/budget.ts";
import { decimal, isNumber, isWholeNumber, type JsonNumber } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";

const STEPS_PER_VALUE = 12;
/** V8 hashes a string of over 16,383 characters by its length alone, so a map of many such keys is slow. */
const LONGEST = 4096;

/**
 * A text that is the same for equal JSON values, so that a set can find them. A long fraction counts either by its
 * digits, or as the nearest double, since languages print one double differently.
 */
export function identityOf(value: unknown, fractions: "digits" | "doubles", budget?: Budget): string {
  const text = spelled(value, (inner) => identityOf(inner, fractions, budget), fractions);
  budget?.spend(STEPS_PER_VALUE + (text.length >> 3));
  return text.length > LONGEST ? `#${createHash("sha256").update(text).digest("hex")}` : text;
}

function spelled(value: unknown, identify: (inner: unknown) => string, fractions: "digits" | "doubles"): string {
  if (Array.isArray(value)) return `[${value.map(identify).join()}]`;
  if (isNumber(value)) return numberText(fractions === "digits" || isWholeNumber(value) ? value : Number(value));
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${identify(value[key])}`).join()}}`;
}

function numberText(number: JsonNumber): string {
  if (typeof number === "number" && Math.abs(number) < 1e15 && Number.isInteger(number)) return String(number);
  const { digits, point } = decimal(number);
  const sign = digits && String(number).startsWith("-") ? "-" : "";
  // A small whole number may be written at length, as 1.0e000 is.
  return point >= digits.length && point <= 15 ? String(Number(number)) : `${sign}.${digits}e${point}`;
}
