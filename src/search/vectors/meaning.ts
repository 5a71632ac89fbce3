import type { InvertedIndex } from "../keywords/inverted-index.ts";
import { isFiller } from "../query.ts";
import { addScaled, dot, normalize } from "./vector-math.ts";
import { DIMENSIONS, type WordVector, type WordVectors } from "./word-vectors.ts";

/** Words whose cosine is below this are not related. */
const LEAST_COSINE = 0.4;
const MOST_RELATIVES = 8;
/** Relatives are sought among this many of the documents' commonest terms, which bounds the cost of a query word. */
const MOST_CANDIDATES = 8192;
const KEPT_DOCUMENTS = 20_000;

export interface Relative {
  term: number;
  /** From 0, barely related, to 1. */
  closeness: number;
}

/** Compares an index's terms and documents by their word vectors. */
export interface Meaning {
  /** The indexed terms nearest in meaning to a word, nearest first. */
  relativesOf(word: WordVector): Relative[];
  /** The combined unit vector of some terms. It is zero when none has a vector. */
  ofTerms(terms: readonly string[]): Float32Array;
  ofDocument(document: number): Float32Array;
}

export function buildMeaning(index: InvertedIndex, vectors: WordVectors): Meaning {
  const { terms, numbers } = index.vocabulary;
  const vectorsByTerm = terms.map(vectors);
  const candidates = vectorsByTerm
    .flatMap((vector, term) =>
      vector && !isFiller(terms[term] ?? "") ? { term, vector, rarity: index.rarity(term) } : [],
    )
    .sort((a, b) => a.rarity - b.rarity)
    .slice(0, MOST_CANDIDATES);
  const relatives = new Map<WordVector, Relative[]>();
  const documents = new Map<number, Float32Array>();

  function findRelatives(word: WordVector): Relative[] {
    const found: Relative[] = [];
    for (const { term, vector } of candidates) {
      const closeness = (dot(word.direction, vector.direction) - LEAST_COSINE) / (1 - LEAST_COSINE);
      if (closeness > 0 && vector !== word) found.push({ term, closeness });
    }
    return found.sort((a, b) => b.closeness - a.closeness).slice(0, MOST_RELATIVES);
  }

  function addTerm(sum: Float32Array, vector: WordVector | undefined, term: number | undefined, times: number): void {
    if (vector) addScaled(sum, vector.direction, times * vector.weight * Math.sqrt(index.rarity(term)));
  }

  return {
    ofTerms(texts) {
      const sum = new Float32Array(DIMENSIONS);
      for (const text of texts) addTerm(sum, vectors(text), numbers.get(text), 1);
      normalize(sum);
      return sum;
    },
    relativesOf(word) {
      const found = relatives.get(word) ?? findRelatives(word);
      relatives.set(word, found);
      return found;
    },
    ofDocument(document) {
      const known = documents.get(document);
      if (known) return known;
      const sum = new Float32Array(DIMENSIONS);
      const own = index.termsOf(document);
      own.numbers.forEach((term, at) => void addTerm(sum, vectorsByTerm[term], term, own.values[at] ?? 0));
      normalize(sum);
      if (documents.size >= KEPT_DOCUMENTS) documents.clear();
      documents.set(document, sum);
      return sum;
    },
  };
}
