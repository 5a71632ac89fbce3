import { distance } from "fastest-levenshtein";
import type { Vocabulary } from "./vocabulary.ts";

const MOST_READINGS = 4;

/** Gives the terms that a word may be a misspelling or the start of. Its first letter is taken to be right. */
export function spellChecker({ words }: Vocabulary): (word: string) => number[] {
  const byInitial = new Map<string, [string, number][]>();
  for (const entry of words) {
    if (!isSpelled(entry[0])) continue;
    const group = byInitial.get(entry[0].charAt(0)) ?? [];
    byInitial.set(entry[0].charAt(0), group);
    group.push(entry);
  }
  return (typed) => {
    if (!isSpelled(typed)) return [];
    const group = byInitial.get(typed.charAt(0)) ?? [];
    const slips = group.filter(([word]) => isSlip(typed, word));
    const readings = slips.length > 0 ? slips : group.filter(([word]) => word.startsWith(typed));
    return [...new Set(readings.map(([, term]) => term))].slice(0, MOST_READINGS);
  };
}

function isSpelled(word: string): boolean {
  return /^\p{L}{4,32}$/u.test(word);
}

function isSlip(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 2) return false;
  const edits = distance(typed, word);
  // Nearly any four letters are one change away from some word.
  if (edits === 1) return typed.length > 4 || word.length > 4;
  return edits === 2 && (typed.length >= 9 || [...typed].sort().join("") === [...word].sort().join(""));
}
