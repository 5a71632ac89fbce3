import { printParseErrorCode, visit } from "jsonc-parser";
import { readNumber } from "../system/exact-number.ts";
import type { JsonObject } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { clip } from "../system/words.ts";
import type { DataPath } from "./issues.ts";
import { type Locate, type Parsed, type ParseError, setOwn, TOO_DEEP } from "./syntax.ts";

const OPTIONS = { allowTrailingComma: true };

const MESSAGES: Record<string, string> = {
  InvalidNumberFormat: "This is not a JSON number.",
  PropertyNameExpected: "A key in double quotes should stand here.",
  ValueExpected: "A value should stand here.",
  ColonExpected: "A colon is missing before this.",
  CommaExpected: "A comma is missing before this.",
  CloseBraceExpected: "A closing } is missing.",
  CloseBracketExpected: "A closing ] is missing.",
  EndOfFileExpected: "The JSON has ended, but more text follows.",
  UnexpectedEndOfComment: "This comment is never closed.",
  UnexpectedEndOfString: "This string is not closed on its line. Write a line break as \\n.",
  UnexpectedEndOfNumber: "This number is cut short.",
  InvalidUnicode: "This string has a \\u without four hex digits. Write a backslash as \\\\.",
  InvalidEscapeCharacter: "This string has an unknown escape. Write a backslash as \\\\.",
  InvalidCharacter: "This string holds a control character. Write a tab as \\t.",
};

/** JSON with comments and trailing commas. Only the first error is reported, since the rest tend to follow from it. */
export function parseJsonc(text: string): Parsed {
  const top: unknown[] = [];
  const open: (JsonObject | unknown[])[] = [top];
  let key = "";
  let firstError: ParseError | undefined;
  const stop = (offset: number, message: string): never => {
    firstError = { offset, message };
    throw new SyntaxError(message);
  };
  const add = (value: unknown): void => {
    const parent = open.at(-1) ?? top;
    if (Array.isArray(parent)) parent.push(value);
    else setOwn(parent, key, value);
  };
  const begin = (value: JsonObject | unknown[], offset: number): void => {
    if (open.length > LIMITS.nesting) stop(offset, TOO_DEEP);
    add(value);
    open.push(value);
  };
  try {
    visit(
      text,
      {
        onObjectBegin: (offset) => begin({}, offset),
        onArrayBegin: (offset) => begin([], offset),
        onObjectEnd: () => void open.pop(),
        onArrayEnd: () => void open.pop(),
        onObjectProperty: (name) => {
          key = name;
        },
        onLiteralValue: (value, offset, length) =>
          add(typeof value === "number" ? readNumber(text.slice(offset, offset + length)) : value),
        onError: (code, offset, length) =>
          stop(offset, MESSAGES[printParseErrorCode(code)] ?? strayText(text.slice(offset, offset + length))),
      },
      { ...OPTIONS, allowEmptyContent: true },
    );
  } catch (error) {
    if (firstError) return { errors: [firstError] };
    throw error;
  }
  return { value: top[0] };
}

function strayText(token: string): string {
  if (/^[\s\u200b]/.test(token)) return "An invisible character that is not a plain space stands here. Retype it.";
  if (/^(NaN|Infinity|True|False|None|undefined)$/.test(token)) {
    return `${token} is not JSON, whose only bare words are true, false and null.`;
  }
  const fix = token.startsWith("#") ? "Comments start with //." : 'Keys and text take straight double quotes (").';
  return `${clip(token, 40)} is not JSON. ${fix}`;
}

/** The paths that are wanted, as a tree of steps. */
interface Branch {
  offset?: number;
  below: Map<PropertyKey, Branch>;
}

/** The offset of each path, as `Locate` gives it. It builds no syntax tree, which would take many times the file's size. */
export function locateInJsonc(text: string, paths: readonly DataPath[]): number[] {
  const root: Branch = { below: new Map() };
  const trails = paths.map((path) => {
    let branch = root;
    return path.map((step) => {
      const next: Branch = branch.below.get(step) ?? { below: new Map() };
      branch.below.set(step, next);
      branch = next;
      return next;
    });
  });

  const open: { branch?: Branch; nextIndex?: number }[] = [];
  let property: Branch | undefined = root;
  const startValue = (offset: number): Branch | undefined => {
    const parent = open.at(-1);
    const branch = parent?.nextIndex === undefined ? property : parent.branch?.below.get(parent.nextIndex++);
    if (branch) branch.offset ??= offset;
    return branch;
  };
  visit(
    text,
    {
      onObjectBegin: (offset) => void open.push({ branch: startValue(offset) }),
      onArrayBegin: (offset) => void open.push({ branch: startValue(offset), nextIndex: 0 }),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onLiteralValue: (_, offset) => void startValue(offset),
      onObjectProperty(name, offset) {
        property = open.at(-1)?.branch?.below.get(name);
        if (property) property.offset = offset;
      },
    },
    OPTIONS,
  );
  return trails.map((trail) => (trail.findLast(({ offset }) => offset !== undefined) ?? root).offset ?? 0);
}

export function jsoncLocator(text: string): Locate {
  return (path) => locateInJsonc(text, [path])[0] ?? 0;
}
