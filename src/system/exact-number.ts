/** `JSON.rawJSON`, which Bun has and Node 20 lacks. */
const rawJson: ((text: string) => unknown) | undefined = Reflect.get(JSON, "rawJSON");

/** Starts a string that stands for a number while the built-in parser or writer runs. No input can guess it. */
export const NUMBER_MARK = `exact-number-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${NUMBER_MARK}([^"]*)"`, "g");
let isMarking = false;
/** A symbol, so that deep equality sees the digits while code that walks an object's keys finds none. */
const TEXT: unique symbol = Symbol("text");

/** A JSON number that a double would change, such as a 64-bit id. It keeps the text that it was written as. */
export class ExactNumber {
  readonly [TEXT]: string;

  constructor(text: string) {
    this[TEXT] = text;
  }

  toString(): string {
    return this[TEXT];
  }

  /** The nearest double. */
  valueOf(): number {
    return Number(this[TEXT]);
  }

  toJSON(): unknown {
    return rawJson?.(this[TEXT]) ?? (isMarking ? NUMBER_MARK + this[TEXT] : this.valueOf());
  }
}

export type JsonNumber = number | ExactNumber;

/** `JSON.stringify`, but an `ExactNumber` keeps its digits on every runtime. Use it for anything that holds a user's data. */
export function stringifyJson(value: unknown, indent?: number): string {
  if (rawJson) return JSON.stringify(value, null, indent);
  isMarking = true;
  try {
    return JSON.stringify(value, null, indent)?.replace(MARKED, "$1");
  } finally {
    isMarking = false;
  }
}

/** The value of a JSON number's text: a plain number wherever writing that again gives the same digits. */
export function readNumber(text: string): JsonNumber {
  const nearest = Number(text);
  if (text.length < 16 && !/e/i.test(text)) return nearest;
  const isSame = /^-?\d+$/.test(text)
    ? String(nearest) === text
    : Number.isFinite(nearest) && decimal(text).digits === decimal(nearest).digits;
  return isSame ? nearest : new ExactNumber(text);
}

export function isNumber(value: unknown): value is JsonNumber {
  return typeof value === "number" || value instanceof ExactNumber;
}

export function isWholeNumber(value: unknown): value is JsonNumber {
  if (!(value instanceof ExactNumber)) return Number.isInteger(value);
  const { digits, point } = decimal(value);
  return point >= digits.length;
}

/**
 * Negative, zero or positive, as a sort wants. Two whole numbers compare by every digit. Others compare as doubles,
 * because languages print one double differently: C's 0.10000000000000001 is JavaScript's 0.1.
 */
export function compareNumbers(a: JsonNumber, b: JsonNumber): number {
  const [x, y] = [Number(a), Number(b)];
  if (x !== y) return x - y;
  if ((typeof a === "number" && typeof b === "number") || !isWholeNumber(a) || !isWholeNumber(b)) return 0;
  const [p, q] = [decimal(a), decimal(b)];
  return Math.sign(x) * (p.point - q.point || Number(p.digits > q.digits) - Number(p.digits < q.digits)) || 0;
}

/** A number's size as 0.`digits` times ten to the `point`, with no zero at either end of the digits. */
export function decimal(number: JsonNumber | string): { digits: string; point: number } {
  const [, whole = "", fraction = "", exponent = "0"] = /(\d+)(?:\.(\d+))?(?:e(.+))?/i.exec(String(number)) ?? [];
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return { digits: digits.slice(0, end), point: end === 0 ? 0 : digits.length - fraction.length + Number(exponent) };
}
