import { splitChunks, splitWords, toTerm } from "../../src/search/keywords/terms.ts";
import type { Lesson } from "./lesson.ts";

/** Lessons with their terms as positions in `terms`. */
export interface Corpus {
  /** The commonest first. */
  terms: string[];
  /** Each term's share of all that training sees. */
  shares: number[];
  lessons: { left: number[]; right: number[]; weight: number }[];
}

/** Keeps the `size` terms that are commonest in the lessons, favouring those that people say. */
export function corpusOf(lessons: Lesson[], spoken: { word: string; count: number }[], size: number): Corpus {
  const known = new Map<string, string[]>();
  function termsOf(text: string): string[] {
    const terms = splitChunks(text).flatMap((chunk) => {
      const found =
        known.get(chunk) ??
        splitWords(chunk)
          .filter((word) => /^[a-z][a-z0-9]+$/.test(word))
          .map(toTerm);
      known.set(chunk, found);
      return found;
    });
    return [...new Set(terms)];
  }

  const seen = new Map<string, number>();
  const split = lessons.map(({ left, right, weight }) => ({ left: termsOf(left), right: termsOf(right), weight }));
  for (const { left, right, weight } of split) for (const term of [...left, ...right]) add(seen, term, weight);
  const said = new Map<string, number>();
  for (const { word, count } of spoken) add(said, toTerm(word.toLowerCase()), count);

  const kept = [...seen]
    .map(([term, times]) => ({ term, times, rank: times * (1 + Math.log1p(said.get(term) ?? 0)) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, size);
  const total = kept.reduce((sum, { times }) => sum + times, 0);
  const positions = new Map(kept.map(({ term }, at) => [term, at]));
  const numbered = (terms: string[]): number[] => terms.flatMap((term) => positions.get(term) ?? []);
  return {
    terms: kept.map(({ term }) => term),
    shares: kept.map(({ times }) => times / total),
    lessons: split
      .map(({ left, right, weight }) => ({ left: numbered(left), right: numbered(right), weight }))
      .filter(({ left, right }) => left.length > 0 && right.length > 0),
  };
}

function add(counts: Map<string, number>, key: string, amount: number): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}
