/** Arithmetic on numbers as they are written, so that 0.3 is a multiple of 0.1 and a 64-bit id keeps its last digit. */
import type { Budget } from "../../system/budget.ts";
import { decimal, type JsonNumber } from "../../system/exact-number.ts";

const CHUNK = 100;

/** Negative, zero or positive, by every digit. */
export function compareDigits(a: JsonNumber, b: JsonNumber): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  const [p, q] = [decimal(a), decimal(b)];
  const signOf = (number: JsonNumber, digits: string): number => (!digits ? 0 : String(number)[0] === "-" ? -1 : 1);
  const sign = signOf(a, p.digits);
  const bySize = p.point - q.point || Number(p.digits > q.digits) - Number(p.digits < q.digits);
  return sign - signOf(b, q.digits) || sign * bySize;
}

/** `divisor` is over 0. */
export function isMultiple(number: JsonNumber, divisor: JsonNumber, budget: Budget): boolean {
  if (Number.isSafeInteger(number) && Number.isSafeInteger(divisor)) return Number(number) % Number(divisor) === 0;
  const [n, d] = [decimal(number), decimal(divisor)];
  budget.spend(40 + n.digits.length + ((n.digits.length + 4 * d.digits.length) * d.digits.length) / CHUNK);
  if (n.digits === "") return true;
  const zeros = n.point - n.digits.length - (d.point - d.digits.length);
  if (!(zeros >= 0) || d.digits === "") return false;
  // Zeros supply only twos and fives, and a divisor has fewer than four of those to a digit.
  const digits = n.digits + "0".repeat(Math.min(zeros, 4 * d.digits.length));
  const modulus = BigInt(d.digits);
  let rest = 0n;
  for (let at = 0; at < digits.length; at += CHUNK) {
    const chunk = digits.slice(at, at + CHUNK);
    rest = (rest * 10n ** BigInt(chunk.length) + BigInt(chunk)) % modulus;
  }
  return rest === 0n;
}
