import { type Content, escapeText, html, trusted } from "../../../report/html/escape.ts";
import { count } from "../../../system/words.ts";
import type { Span } from "./json-layout.ts";

/** A span to mark when the cell of this column is open. */
export interface Mark extends Span {
  column: number;
}

const CONTEXT = 160;

/** Text with its marks. When it is longer than `most`, only its start and what is around the marks are kept. */
export function markedExcerpt(text: string, marks: readonly Mark[], most: number): Content {
  const whole = (at: number): number => (/[\udc00-\udfff]/.test(text[at] ?? "") ? at - 1 : at);
  const spans = marks.map((mark) => ({ ...mark, start: whole(mark.start), end: whole(mark.end) }));
  const parts: Content[] = [];
  const gap = (length: number): Content => length > 0 && html`<i>… ${count(length)} characters left out …</i>`;
  let written = 0;
  for (const window of windows(text.length, marks, most)) {
    const [start, end] = [whole(window.start), whole(window.end)];
    parts.push(gap(start - written), marked(text, { start, end }, spans));
    written = end;
  }
  return [parts, gap(text.length - written)];
}

/** The spans to keep, in order and apart. Each column's first mark is kept, however little room there is. */
function windows(length: number, marks: readonly Mark[], most: number): Span[] {
  if (length <= most + CONTEXT) return [{ start: 0, end: length }];
  const firsts = new Set(new Map(marks.toReversed().map((mark) => [mark.column, mark])).values());
  const kept: Span[] = [];
  let room = most;
  for (const mark of new Set([...firsts, ...marks])) {
    if (room <= 0 && !firsts.has(mark)) break;
    const reach = Math.min(mark.end, mark.start + Math.max(CONTEXT, most / 4));
    const span = { start: Math.max(0, mark.start - CONTEXT), end: Math.min(length, Math.floor(reach) + CONTEXT) };
    kept.push(span);
    room = most - merged(kept).reduce((sum, { start, end }) => sum + end - start, 0);
  }
  return merged([{ start: 0, end: Math.min(length, Math.max(room, CONTEXT / 2)) }, ...kept]);
}

function merged(spans: readonly Span[]): Span[] {
  const apart: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    // A note of what is left out would be longer than so short a gap.
    if (last && start <= last.end + 40) last.end = Math.max(last.end, end);
    else apart.push({ start, end });
  }
  return apart;
}

function marked(text: string, { start, end }: Span, marks: readonly Mark[]): Content {
  const inside = marks.filter((mark) => mark.start < end && mark.end > start);
  const edges = inside.flatMap((mark) => [mark.start, mark.end]).filter((at) => at > start && at < end);
  const cuts = [...new Set([start, ...edges])].sort((a, b) => a - b);
  return cuts.map((from, at) => {
    const columns = new Set(
      inside.filter((mark) => mark.start <= from && from < mark.end).map(({ column }) => `c${column}`),
    );
    // A quote needs no escape between tags, and JSON has so many that the page would be a third larger.
    const piece = trusted(escapeText(text.slice(from, cuts[at + 1] ?? end)).replaceAll("&quot;", '"'));
    return columns.size > 0 ? html`<mark class="${[...columns].join(" ")}">${piece}</mark>` : piece;
  });
}
