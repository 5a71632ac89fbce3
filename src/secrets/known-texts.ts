import type { Span } from "./span.ts";

/** Hiding a shorter text wherever it occurs would mangle more than it protects. */
export const SHORTEST = 4;
/** A longer text is looked for piece by piece, so that no position costs more than this. */
const PIECE = 256;
const SLOTS = 1 << 14;
/** So much of a text must be left before an ellipsis to count as a cut secret. */
const SHORTEST_CUT = 8;

/** Texts to look for. A search costs the same however many there are. */
export interface KnownTexts {
  add(text: string): void;
  /** Undoes one `add`. */
  remove(text: string): void;
  findIn(text: string): Span[];
}

export function knownTexts(): KnownTexts {
  const pieces = new Map<string, number>();
  const beginnings = new Map<string, number>();
  /** By a hash of four characters: the lengths of the pieces that start with them. */
  const lengths: (Map<number, number> | undefined)[] = new Array(SLOTS);

  function change(text: string, by: number): void {
    for (let at = 0; at < text.length; at += PIECE) {
      const piece = text.slice(Math.max(0, Math.min(at, text.length - PIECE)), at + PIECE);
      const slot = slotAt(piece, 0);
      const ofSlot = lengths[slot] ?? new Map<number, number>();
      count(pieces, piece, by);
      count(beginnings, piece.slice(0, SHORTEST_CUT), by);
      count(ofSlot, piece.length, by);
      lengths[slot] = ofSlot.size > 0 ? ofSlot : undefined;
    }
  }

  /** Programs cut what they quote, and so do we. */
  function cutBefore(text: string, end: number): Span[] {
    for (let start = Math.max(0, end - PIECE); start <= end - SHORTEST_CUT; start++) {
      if (!lengths[slotAt(text, start)] || !beginnings.has(text.slice(start, start + SHORTEST_CUT))) continue;
      const left = text.slice(start, end);
      for (const piece of pieces.keys()) if (piece.startsWith(left)) return [{ start, end }];
      break;
    }
    return [];
  }

  return {
    add: (text) => change(text, 1),
    remove: (text) => change(text, -1),
    findIn(text) {
      const spans: Span[] = [];
      if (pieces.size === 0) return spans;
      for (let start = 0; start + SHORTEST <= text.length; start++) {
        const candidates = lengths[slotAt(text, start)];
        if (candidates === undefined) continue;
        for (const length of candidates.keys()) {
          const end = start + length;
          if (end > text.length || !pieces.has(text.slice(start, end)) || isInsideWord(text, start, end)) continue;
          const last = spans.at(-1);
          if (last && start < last.end) last.end = Math.max(last.end, end);
          else spans.push({ start, end });
        }
      }
      for (const { index } of text.matchAll(/(?<=[^.…])(?:…|\.\.\.)/g)) spans.push(...cutBefore(text, index));
      return spans;
    },
  };
}

function slotAt(text: string, at: number): number {
  const hash =
    text.charCodeAt(at) * 29_791 +
    text.charCodeAt(at + 1) * 961 +
    text.charCodeAt(at + 2) * 31 +
    text.charCodeAt(at + 3);
  return hash & (SLOTS - 1);
}

/** A short secret turns up by chance inside other words and numbers. */
function isInsideWord(text: string, start: number, end: number): boolean {
  if (end - start >= 8) return false;
  const runsOn = (at: number): boolean => at > 0 && /^[\p{L}\p{N}]{2}$/u.test(text.slice(at - 1, at + 1));
  return runsOn(end) || (runsOn(start) && !/\\[nrt]$|%[\dA-F]{2}$|-p$/.test(text.slice(Math.max(0, start - 3), start)));
}

function count<Key>(counts: Map<Key, number>, key: Key, by: number): void {
  const now = (counts.get(key) ?? 0) + by;
  if (now > 0) counts.set(key, now);
  else counts.delete(key);
}
