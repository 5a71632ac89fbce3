import { byScore, type Hit } from "../document.ts";
import type { Entries, InvertedIndex } from "./inverted-index.ts";

/** BM25's k1: how soon repeats of a word stop adding. */
const SATURATION = 0.8;

/** An indexed term that can stand for a query word. */
export interface Match {
  term: number;
  /** How much of an occurrence of the word it counts as: 1 for the word itself. */
  closeness: number;
}

export interface MatchedWord {
  weight: number;
  matches: readonly Match[];
}

/**
 * Gives every document's BM25F score. A word's frequency and rarity are those of its matches together.
 * The next call with the same `slot` reuses the array, since allocating one each time causes garbage-collection pauses.
 */
export type Bm25 = (words: readonly MatchedWord[], slot: number) => Float32Array;

export function buildBm25(index: InvertedIndex): Bm25 {
  const slots: Float32Array[] = [];
  const frequencies = new Float32Array(index.size);
  return (words, slot) => {
    const scores = slots[slot]?.fill(0) ?? new Float32Array(index.size);
    slots[slot] = scores;
    for (const word of words) {
      const most = mostScore(index, word);
      for (const { term, closeness } of word.matches) addFrequencies(index.postings(term), closeness, frequencies);
      for (const { term } of word.matches) moveToScores(index.postings(term), most, frequencies, scores);
    }
    return scores;
  };
}

/** What a word adds to the score of a document that is full of it. */
function mostScore(index: InvertedIndex, { weight, matches }: MatchedWord): number {
  const holders = matches.reduce((sum, { term, closeness }) => sum + closeness * index.holders(term), 0);
  return weight * index.rarity(holders);
}

function addFrequencies({ numbers, values }: Entries, closeness: number, frequencies: Float32Array): void {
  for (let entry = 0; entry < numbers.length; entry++) {
    const document = numbers[entry] ?? 0;
    frequencies[document] = (frequencies[document] ?? 0) + closeness * (values[entry] ?? 0);
  }
}

/** Leaves the frequencies at zero, so that a document with several matches of a word is scored once. */
function moveToScores({ numbers }: Entries, most: number, frequencies: Float32Array, scores: Float32Array): void {
  for (let entry = 0; entry < numbers.length; entry++) {
    const document = numbers[entry] ?? 0;
    const frequency = frequencies[document] ?? 0;
    scores[document] = (scores[document] ?? 0) + (most * frequency) / (frequency + SATURATION);
    frequencies[document] = 0;
  }
}

/** The documents with the highest scores above zero, best first. */
export function topHits(scores: Float32Array, most: number): Hit[] {
  let hits: Hit[] = [];
  let least = 0;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score <= least || hits.push({ at, score }) < 2 * most) continue;
    hits = hits.sort(byScore).slice(0, most);
    least = hits.at(-1)?.score ?? 0;
  }
  return hits.sort(byScore).slice(0, most);
}
