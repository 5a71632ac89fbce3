import type { Hit } from "./document.ts";
import { buildBm25, topHits } from "./keywords/bm25.ts";
import type { InvertedIndex } from "./keywords/inverted-index.ts";
import type { Reading } from "./readings.ts";
import type { DocumentMeaning, Meaning } from "./vectors/meaning.ts";
import { addScaled, dot, normalize } from "./vectors/vector-math.ts";
import { DIMENSIONS } from "./vectors/word-vectors.ts";

/** The shares of a score, which add up to 1. */
const COVERAGE_SHARE = 0.35;
const COSINE_SHARE = 0.33;
const BM25_SHARE = 1 - COVERAGE_SHARE - COSINE_SHARE;
/** BM25F picks this many documents for the other measures to weigh. Each is weighed against every passage. */
const SHORTLIST = 50;
const CLAUSE_SHORTLIST = 15;

/** A query, or one of its clauses, as measured against the documents. */
export interface Passage {
  /** Every document's BM25F score. */
  bm25: Float32Array;
  /** The best of those. */
  best: number;
  shortlist: Hit[];
  /** The closeness of each indexed term that it says, fillers apart. */
  said: Float32Array;
  cosine(document: number): number;
  /** From 0 to 1. */
  score(document: number): number;
  /** Whether the document's cosine, or the closeness of one of its terms, is at least this. */
  links(document: number, least: number): boolean;
}

/** A passage is valid until the next one with the same `slot` is made. Slot 0 is the whole query's. */
export type PassageMaker = (readings: readonly Reading[], slot: number) => Passage;

export function passageMaker(index: InvertedIndex, meaning: Meaning): PassageMaker {
  const scoreAll = buildBm25(index);
  const slots: Float32Array[] = [];

  return (readings, slot) => {
    const bm25 = scoreAll(readings, slot);
    const shortlist = topHits(bm25, slot === 0 ? SHORTLIST : CLAUSE_SHORTLIST);
    const best = shortlist[0]?.score ?? 0;
    const direction = new Float32Array(DIMENSIONS);
    const said = slots[slot]?.fill(0) ?? new Float32Array(index.vocabulary.terms.length);
    slots[slot] = said;
    for (const { word, vector, matches } of readings) {
      if (vector) addScaled(direction, vector.direction, word.share * vector.weight);
      for (const { term, closeness } of word.filler ? [] : matches) said[term] = Math.max(closeness, said[term] ?? 0);
    }
    normalize(direction);
    const cosine = (document: number): number => Math.max(0, dot(direction, meaning.ofDocument(document).direction));
    return {
      bm25,
      best,
      shortlist,
      said,
      cosine,
      score: (document) =>
        (BM25_SHARE * (bm25[document] ?? 0)) / (best || 1) +
        COVERAGE_SHARE * coverage(said, meaning.ofDocument(document)) +
        COSINE_SHARE * cosine(document),
      links: (document, least) =>
        meaning.ofDocument(document).terms.some((term) => (said[term] ?? 0) >= least) || cosine(document) >= least,
    };
  };
}

/** How much of a document is said, so that `get_order` comes before `get_order_invoice`. */
function coverage(said: Float32Array, { terms, shares }: DocumentMeaning): number {
  let covered = 0;
  for (let at = 0; at < terms.length; at++) covered += (shares[at] ?? 0) * (said[terms[at] ?? 0] ?? 0);
  return covered;
}
