import type { Hit } from "./document.ts";
import { buildBm25, topHits } from "./keywords/bm25.ts";
import type { InvertedIndex } from "./keywords/inverted-index.ts";
import type { Reading } from "./readings.ts";
import type { Meaning } from "./vectors/meaning.ts";
import { addScaled, dot, normalize } from "./vectors/vector-math.ts";
import { DIMENSIONS } from "./vectors/word-vectors.ts";

/** The shares of a score, which add up to 1. */
const COVERAGE_SHARE = 0.36;
const COSINE_SHARE = 0.18;
const BM25_SHARE = 1 - COVERAGE_SHARE - COSINE_SHARE;
/** Below 1, so that a loosely related word covers more of a document's word than it scores in BM25F. */
const COVERAGE_POWER = 0.67;
/** BM25F picks this many documents for the other measures to weigh. */
const SHORTLIST = 50;

/** A query, or one of its clauses, as measured against the documents. */
export interface Passage {
  /** Every document's BM25F score. */
  bm25: Float32Array;
  /** The best of those. */
  best: number;
  shortlist: Hit[];
  cosine(document: number): number;
  /** From 0 to 1. */
  score(document: number): number;
  /** The closeness of the document's best match, fillers apart, or its cosine if that is higher. */
  link(document: number): number;
}

/** A passage is valid until the next one with the same `slot` is made. */
export type PassageMaker = (readings: readonly Reading[], slot: number) => Passage;

export function passageMaker(index: InvertedIndex, meaning: Meaning): PassageMaker {
  const scoreAll = buildBm25(index);
  const worth = Float32Array.from(
    index.vocabulary.terms,
    (_, term) => index.rarity(index.holders(term)) * (meaning.ofTerm(term)?.weight ?? 1),
  );

  /** How much of a document the passage says, so that `get_order` comes before `get_order_invoice`. */
  function coverage(said: ReadonlyMap<number, number>, document: number): number {
    const { numbers, values } = index.termsOf(document);
    let covered = 0;
    let total = 1;
    numbers.forEach((term, at) => {
      const part = (values[at] ?? 0) * (worth[term] ?? 0);
      total += part;
      covered += part * (said.get(term) ?? 0);
    });
    return covered / total;
  }

  return (readings, slot) => {
    const bm25 = scoreAll(readings, slot);
    const shortlist = topHits(bm25, SHORTLIST);
    const best = shortlist[0]?.score ?? 0;
    const direction = new Float32Array(DIMENSIONS);
    const closest = new Map<number, number>();
    for (const { word, vector, matches } of readings) {
      if (vector) addScaled(direction, vector.direction, word.share * vector.weight);
      for (const { term, closeness } of word.filler ? [] : matches) {
        closest.set(term, Math.max(closeness, closest.get(term) ?? 0));
      }
    }
    normalize(direction);
    const said = new Map([...closest].map(([term, closeness]) => [term, closeness ** COVERAGE_POWER]));
    const cosine = (document: number): number => Math.max(0, dot(direction, meaning.ofDocument(document)));
    return {
      bm25,
      best,
      shortlist,
      cosine,
      score: (document) =>
        (BM25_SHARE * (bm25[document] ?? 0)) / (best || 1) +
        COVERAGE_SHARE * coverage(said, document) +
        COSINE_SHARE * cosine(document),
      link: (document) =>
        index
          .termsOf(document)
          .numbers.reduce((most, term) => Math.max(most, closest.get(term) ?? 0), cosine(document)),
    };
  };
}
