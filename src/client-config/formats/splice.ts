/** Puts `text`, or nothing, in place of a range. */
export interface Splice {
  from: number;
  to: number;
  text?: string;
}

/** Applies splices whose offsets all refer to `text`. Removals may overlap. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let result = "";
  let at = 0;
  for (const { from, to, text: inserted = "" } of splices.toSorted((a, b) => a.from - b.from)) {
    result += text.slice(at, Math.max(at, from)) + inserted;
    at = Math.max(at, to);
  }
  return result + text.slice(at);
}

/** The line end that a text uses, going by its last one. */
export function detectLineEnd(text: string): string {
  const at = text.lastIndexOf("\n");
  if (at === -1) return text.includes("\r") ? "\r" : "\n";
  return text[at - 1] === "\r" ? "\r\n" : "\n";
}

/** Where the spaces and tabs before `offset` begin. */
export function beforeSpaces(text: string, offset: number): number {
  let at = offset;
  while (text[at - 1] === " " || text[at - 1] === "\t") at--;
  return at;
}

/** Where the line end before `offset` begins, or `offset` itself when there is none. */
export function beforeLineEnd(text: string, offset: number): number {
  if (text[offset - 1] === "\n") return text[offset - 2] === "\r" ? offset - 2 : offset - 1;
  return text[offset - 1] === "\r" ? offset - 1 : offset;
}

/** Where the line that holds `offset` ends, before its line end. */
export function endOfLine(text: string, offset: number): number {
  const lineEnd = /[\r\n]/g;
  lineEnd.lastIndex = offset;
  return lineEnd.exec(text)?.index ?? text.length;
}

/** A place in a file, counted from 1. */
export interface Position {
  line: number;
  column: number;
}

/** Where the lines of the text last asked about start, since one file may have thousands of findings. */
let indexed = { text: "", starts: [0] };

export function positionAt(text: string, offset: number): Position {
  if (indexed.text !== text) {
    const ends = Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length);
    indexed = { text, starts: [0, ...ends] };
  }
  const { starts } = indexed;
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return { line: low + 1, column: Math.min(offset, text.length) - (starts[low] ?? 0) + 1 };
}
