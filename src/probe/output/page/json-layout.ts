import { stringifyJson } from "../../../system/exact-number.ts";
import { isObject } from "../../../system/json.ts";
import { escapeKey } from "../../../system/pointer.ts";

export interface Span {
  start: number;
  end: number;
}

/** A member of an object or a list. Its span starts at its key. */
export interface Place extends Span {
  isLeaf: boolean;
}

/** Indented JSON, and where in it each JSON Pointer leads. */
export interface Layout {
  text: string;
  places: Map<string, Place>;
}

const MOST_DEPTH = 64;
const MOST_INDENT = 16;
const MOST_PLACES = 20_000;
const SHORT_LIST = 12;

/** A line break in a string is shown as one, since descriptions are read as text. `…` stands for what is too deep or too much. */
export function layOut(value: unknown): Layout {
  const places = new Map<string, Place>();
  let text = "";

  function write(inner: unknown, pointer: string, key: string, depth: number): void {
    const start = text.length;
    const isList = Array.isArray(inner);
    const members = isList || isObject(inner) ? Object.entries(inner).filter(([, member]) => member !== undefined) : [];
    text += key;
    if (members.length === 0)
      text += stringifyJson(inner).replace(/\\./g, (escaped) => (escaped === "\\n" ? "\n" : escaped));
    else if (depth === MOST_DEPTH) text += "…";
    else {
      const isInline =
        isList && members.length <= SHORT_LIST && members.every(([, member]) => typeof member !== "object");
      const newLine = (level: number): string => (isInline ? "" : `\n${"  ".repeat(Math.min(level, MOST_INDENT))}`);
      text += isList ? "[" : "{";
      for (const [at, [name, member]] of members.entries()) {
        text += (at === 0 ? "" : isInline ? ", " : ",") + newLine(depth + 1);
        if (places.size >= MOST_PLACES) {
          text += "…";
          break;
        }
        const step = escapeKey(name);
        write(member, `${pointer}/${step}`, isList ? "" : `${JSON.stringify(name)}: `, depth + 1);
      }
      text += newLine(depth) + (isList ? "]" : "}");
    }
    places.set(pointer, { start, end: text.length, isLeaf: members.length === 0 });
  }

  write(value, "", "", 0);
  return { text, places };
}
