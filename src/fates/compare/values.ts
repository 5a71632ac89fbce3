/** JSON values of any depth, compared and written without recursion. */
import { compareNumbers, ExactNumber, isNumber } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";

/** With `most`, values that hold more than that many others count as different. */
export function isSameJson(first: unknown, second: unknown, most = Number.POSITIVE_INFINITY): boolean {
  let left = most;
  const pending = [first, second];
  while (pending.length > 0) {
    const b = pending.pop();
    const a = pending.pop();
    if (a === b) continue;
    if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
      left -= a.length;
      if (left < 0) return false;
      for (let at = 0; at < a.length; at++) pending.push(a[at], b[at]);
    } else if (isObject(a) && isObject(b)) {
      const keys = Object.keys(a);
      left -= keys.length;
      if (left < 0 || keys.length !== Object.keys(b).length) return false;
      for (const key of keys) {
        if (!Object.hasOwn(b, key)) return false;
        pending.push(a[key], b[key]);
      }
    } else if (!isNumber(a) || !isNumber(b) || compareNumbers(a, b) !== 0) return false;
  }
  return true;
}

/** Compact JSON with sorted keys, so that equal values have equal text. It may stop once it has `most` characters. */
export function canonicalJson(value: unknown, most = Number.POSITIVE_INFINITY): string {
  let text = "";
  // A string on this stack is finished text, and anything else is still to be opened.
  const pending = [piece(value)];
  while (pending.length > 0 && text.length <= most) {
    const next = pending.pop();
    if (Array.isArray(next)) {
      text += "[";
      pending.push("]");
      for (let at = next.length - 1; at >= 0; at--) pending.push(piece(next[at]), at > 0 ? "," : "");
    } else if (isObject(next)) {
      text += "{";
      pending.push("}");
      for (const [at, key] of [...Object.keys(next).sort().entries()].reverse()) {
        pending.push(piece(next[key]), `${at > 0 ? "," : ""}${JSON.stringify(key)}:`);
      }
    } else text += next;
  }
  return text;
}

function piece(value: unknown): unknown {
  if (value instanceof ExactNumber) return /^-?\d+$/.test(`${value}`) ? `${value}` : `${Number(value)}`;
  return typeof value === "object" && value !== null ? value : JSON.stringify(value ?? null);
}
