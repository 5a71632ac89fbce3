import * as z from "zod";
import { ExactNumber, isNumber } from "../system/exact-number.ts";
import { isObject, mapScalars } from "../system/json.ts";
import { didYouMean } from "../system/suggest.ts";
import { UserError } from "../system/user-error.ts";
import { clip, plural, series } from "../system/words.ts";

export type DataPath = readonly PropertyKey[];

/** One thing wrong with a user's data. */
export interface DataIssue {
  path: DataPath;
  /** The rest of a sentence that starts with the path: `must be a string, not 5.` */
  message: string;
  /** Set when the issue is a key of the object at `path`, not a value. */
  key?: string;
}

/** A longer list would push the first issues off the screen. */
export const MOST_ISSUES_SHOWN = 200;

/** A path as messages show it: `tools[0].inputSchema.properties["first name"]`. */
export function pathText(path: DataPath): string {
  return path
    .map((step, at) => {
      if (typeof step === "number") return `[${step}]`;
      const key = String(step);
      if (!/^[\p{L}_$][\p{L}\d_$-]{0,79}$/u.test(key)) return `[${JSON.stringify(clip(key, 80))}]`;
      return at === 0 ? key : `.${key}`;
    })
    .join("");
}

/** A value as an error shows it: short, and by its kind if it is a list or an object. */
export function valueText(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isObject(value)) return "an object";
  return typeof value === "string" ? JSON.stringify(clip(value, 60)) : clip(String(value), 60);
}

/** The error for a set of issues. `place` gives the `file:line:column: ` that an issue's line starts with. */
export function issuesError(
  issues: readonly DataIssue[],
  what: string,
  place: (issue: DataIssue) => string = () => "",
): UserError {
  const lines = issues
    .slice(0, MOST_ISSUES_SHOWN)
    .map((issue) => `${place(issue)}${pathText(issue.path) || what} ${issue.message}`);
  if (issues.length > lines.length) lines.push(`And ${plural(issues.length - lines.length, "more fault")}.`);
  return new UserError(lines.join("\n"));
}

/** A finished issue about unknown keys has no schema, so the allowed keys are kept here, under its `keys` array. */
const allowedKeys = new WeakMap<readonly string[], string[]>();

/** Most schemas here run once, so compiling them would cost more than it saves. */
const PARSING = { error: wording, reportInput: true, jitless: true };

/**
 * Checks a value, and gives each issue a readable message. A message of the schema's own should continue a sentence
 * that starts with the path: `must start with a slash.`
 * An `ExactNumber` in a field that needs a plain number becomes the nearest double.
 */
export function examine<T>(value: unknown, schema: z.ZodType<T>): { data: T } | { issues: DataIssue[] } {
  try {
    const result = schema.safeParse(value, PARSING);
    if (result.success) return { data: result.data };
    const toRound = new Set(result.error.issues.flatMap(refusedNumbers));
    const rounded =
      toRound.size > 0 ? mapScalars(value, (scalar) => (toRound.has(scalar) ? Number(scalar) : scalar)) : value;
    if (rounded !== value) return examine(rounded, schema);
    return { issues: result.error.issues.flatMap((issue) => issuesFrom(issue)) };
  } catch (error) {
    // zod overflows the stack when it gathers some hundreds of thousands of issues.
    if (!(error instanceof RangeError)) throw error;
    const { issues = [] } = schema.safeParse(shortened(value), PARSING).error ?? {};
    const first = issues.slice(0, MOST_ISSUES_SHOWN / 2).flatMap((issue) => issuesFrom(issue));
    return {
      issues: [{ path: [], message: "has too many faults to count." }, ...first.slice(0, MOST_ISSUES_SHOWN / 2)],
    };
  }
}

/** The exact numbers that an issue refuses where a plain number might do. */
function refusedNumbers(issue: z.core.$ZodIssue): unknown[] {
  if (issue.code === "invalid_union") return issue.errors.flat().flatMap(refusedNumbers);
  const wantsNumber = issue.code === "invalid_type" ? issue.expected === "number" : issue.code === "invalid_value";
  return wantsNumber && issue.input instanceof ExactNumber ? [issue.input] : [];
}

/** For a field that turns an unquoted number into text: a long id keeps all its digits. */
export function keepingDigits<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value: z.input<Schema>) => (value instanceof ExactNumber ? String(value) : value), schema);
}

/** A value with every list cut to its first few items. */
function shortened(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, 10).map(shortened);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .slice(0, 100)
      .map(([key, field]) => [key, shortened(field)]),
  );
}

/** Checks a value that came from no file. Throws a `UserError` with every issue. */
export function checkData<T>(value: unknown, what: string, schema: z.ZodType<T>): T {
  const result = examine(value, schema);
  if ("issues" in result) throw issuesError(result.issues, what);
  return result.data;
}

const KINDS: Record<string, string> = {
  array: "a list",
  tuple: "a list",
  boolean: "true or false",
  int: "a whole number",
  object: "an object",
  record: "an object",
  null: "null",
};

const kindText = (kind: string): string => KINDS[kind] ?? `a ${kind}`;

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  const mustBe = (wanted: string, fix = ""): string =>
    input === undefined ? `is missing. It must be ${wanted}.` : `must be ${wanted}, not ${valueText(input)}.${fix}`;
  const oneOf = (values: readonly unknown[]): string => {
    const isQuoted = values.some((value) => typeof value !== "string" && String(value) === input);
    const near = typeof input === "string" ? didYouMean(input, values.map(String)) : "";
    return mustBe(series(values.map(valueText), "or"), isQuoted ? " Take the quotes off." : near);
  };
  switch (issue.code) {
    case "invalid_type":
      return mustBe(kindText(issue.expected), fixFor(issue.expected, input));
    case "invalid_value":
      return oneOf(issue.values);
    case "too_small":
      if (issue.origin !== "number" && issue.minimum === 1) return "must not be empty.";
      return bound(issue.inclusive === false ? "more than" : "at least", issue.minimum, issue.origin, input);
    case "too_big":
      return bound(issue.inclusive === false ? "less than" : "at most", issue.maximum, issue.origin, input);
    case "invalid_format":
      return mustBe(issue.format === "regex" ? `text that matches ${issue.pattern}` : `a valid ${issue.format}`);
    case "unrecognized_keys":
      if (issue.inst && "shape" in issue.inst && isObject(issue.inst.shape)) {
        allowedKeys.set(issue.keys, Object.keys(issue.inst.shape));
      }
      return "has an unknown key.";
    case "invalid_union": {
      const options = "options" in issue && Array.isArray(issue.options) ? issue.options : undefined;
      if (options) return `must be ${series(options.map(valueText), "or")}.`;
      const kinds = issue.errors.flat().flatMap((inner) => {
        if (inner.code === "invalid_value") return inner.values.map(valueText);
        return inner.code === "invalid_type" ? [kindText(inner.expected)] : [];
      });
      return kinds.length > 0 ? mustBe(series([...new Set(kinds)], "or")) : "is not valid.";
    }
    default:
      return "is not valid.";
  }
}

function bound(relation: string, limit: number | bigint, origin: string, input: unknown): string {
  if (typeof input === "number") return `must be ${relation} ${limit}, not ${input}.`;
  return `must have ${relation} ${plural(Number(limit), origin === "string" ? "character" : "item")}.`;
}

function fixFor(expected: string, input: unknown): string {
  if (expected === "string") {
    // In YAML, `text: {city}` is an object with one empty key.
    const isBraces = isObject(input) && Object.values(input).length === 1 && Object.values(input)[0] === null;
    return isBraces || isNumber(input) || typeof input === "boolean" ? " Put it in quotes." : "";
  }
  if (expected === "array") return input === null ? "" : " Put it in [ ].";
  const quoted = expected === "boolean" ? /^(true|false)$/ : expected === "number" ? /^-?\d+(\.\d+)?$/ : undefined;
  return typeof input === "string" && quoted?.test(input) ? " Take the quotes off." : "";
}

function issuesFrom(issue: z.core.$ZodIssue, above: DataPath = []): DataIssue[] {
  const path = [...above, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => unknownKey(path, key, allowedKeys.get(issue.keys) ?? []));
  }
  if (issue.code === "invalid_union") {
    // Of the choices that are of the right kind, the user most likely meant the one with the fewest issues.
    const [nearest] = issue.errors
      .filter((issues) => !issues.some(({ code, path }) => path.length === 0 && /^invalid_(type|value)$/.test(code)))
      .map((issues) => issues.flatMap((inner) => issuesFrom(inner, path)))
      .sort((a, b) => a.length - b.length);
    if (nearest) return nearest;
  }
  return [{ path, message: issue.message }];
}

/** The issue for a key that an object does not allow, with the likely fix. */
function unknownKey(path: DataPath, key: string, allowed: readonly string[]): DataIssue {
  const typed = key.toLowerCase();
  // One key starts with the other, such as `delay` for `delayMs`.
  const related = allowed.filter((other) => {
    const [short = "", long = ""] = [typed, other.toLowerCase()].sort((a, b) => a.length - b.length);
    return short.length >= 3 && long.startsWith(short);
  });
  const fix =
    didYouMean(key, allowed) ||
    (related.length === 1 && ` Did you mean ${valueText(related[0])}?`) ||
    (allowed.length > 0 ? ` It takes ${series(allowed, "and")}.` : "");
  return { path, key, message: `has no key ${valueText(key)}.${fix}` };
}
