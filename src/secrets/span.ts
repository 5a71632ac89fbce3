import type { Reach } from "./names.ts";
import { REDACTED } from "./values.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Found extends Span {
  reach: Reach;
}

/** Notes a value that was found at this offset, unless it has no reach. */
export type Add = (start: number, value: string, reach: Reach | undefined) => void;

/** Spans that overlap become one mark. */
export function replaceSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  let shown = "";
  let done = 0;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= done) shown += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return shown + text.slice(done);
}
