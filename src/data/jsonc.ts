import { printParseErrorCode, visit } from "jsonc-parser";
import { readNumber } from "../system/exact-number.ts";
import type { JsonObject } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { clip } from "../system/words.ts";
import { type OnEntry, type Parsed, type ParseError, type Syntax, setOwn, syntaxFrom, TOO_DEEP } from "./syntax.ts";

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

/** JSON with comments and trailing commas. */
export const jsonc: Syntax = syntaxFrom(parseJsonc);

/** Only the first error is reported, since the rest tend to follow from it. */
function parseJsonc(text: string, onEntry?: OnEntry): Parsed {
  const top: unknown[] = [];
  const open: (JsonObject | unknown[])[] = [top];
  let key = "";
  let firstError: ParseError | undefined;
  const stop = (offset: number, message: string): never => {
    firstError = { offset, message };
    throw new SyntaxError(message);
  };
  const add = (value: unknown, offset: number): void => {
    const parent = open.at(-1) ?? top;
    if (Array.isArray(parent)) {
      onEntry?.(offset, parent, parent === top ? undefined : parent.length);
      parent.push(value);
    } else setOwn(parent, key, value);
  };
  const begin = (value: JsonObject | unknown[], offset: number): void => {
    if (open.length > LIMITS.nesting) stop(offset, TOO_DEEP);
    add(value, offset);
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
        onObjectProperty: (name, offset) => {
          key = name;
          onEntry?.(offset, open.at(-1), name);
        },
        onLiteralValue: (value, offset, length) =>
          add(typeof value === "number" ? readNumber(text.slice(offset, offset + length)) : value, offset),
        onError: (code, offset, length) =>
          stop(offset, MESSAGES[printParseErrorCode(code)] ?? strayText(text.slice(offset, offset + length))),
      },
      { allowTrailingComma: true, allowEmptyContent: true },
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
  // It may be a key that has lost its quotes.
  return `${token.length >= 8 && /\d/.test(token) ? "The text here" : clip(token, 40)} is not JSON. ${fix}`;
}
