import type { Match } from "../keywords/bm25.ts";
import type { InvertedIndex } from "../keywords/inverted-index.ts";
import { isFiller } from "../query.ts";
import { addScaled, differingSigns, dot, normalize, signsOf } from "./vector-math.ts";
import { DIMENSIONS, UNKNOWN_WEIGHT, type WordVector, type WordVectors } from "./word-vectors.ts";

/** Words whose cosine is below this are not related. */
const LEAST_COSINE = 0.15;
/** Unrelated words differ in half of their signs. Nearly all with a cosine of 0.3 differ in fewer than this. */
const MOST_DIFFERING = 0.45 * DIMENSIONS;
/** Above 1, so that many loose relatives do not outweigh a near one. */
const CLOSENESS_POWER = 2;
const MOST_RELATIVES = 12;
/** Relatives are sought among this many of the documents' commonest terms, which bounds the cost of a query word. */
const MOST_CANDIDATES = 8192;
/** A filler, or a word's relatives, may occur this often, which bounds its cost in a large catalog. */
export const MOST_POSTINGS = 20_000;
/** Below 1, so that a document's name does not drown its description. */
const FREQUENCY_POWER = 0.7;
const KEPT_DOCUMENTS = 10_000;

/** Compares an index's terms and documents by their word vectors. */
export interface Meaning {
  /** The other indexed terms that are nearest in meaning to a word, nearest first. */
  relativesOf(word: WordVector): Match[];
  ofTerm(term: number): WordVector | undefined;
  ofDocument(document: number): DocumentMeaning;
}

export interface DocumentMeaning {
  /** The unit vector of its terms together. It is zero when none has a vector. */
  direction: Float32Array;
  terms: Int32Array;
  /** How much of the document each term is, by its frequency, rarity and weight. They add up to less than 1. */
  shares: number[];
}

export function buildMeaning(index: InvertedIndex, vectors: WordVectors): Meaning {
  const { terms } = index.vocabulary;
  const vectorsByTerm = terms.map(vectors);
  const candidates = vectorsByTerm
    .flatMap((vector, term) => (vector && !isFiller(terms[term] ?? "") ? { term, vector } : []))
    .sort((a, b) => index.holders(b.term) - index.holders(a.term))
    .slice(0, MOST_CANDIDATES);
  const allSigns = Int32Array.from(candidates.flatMap(({ vector }) => [...signsOf(vector.direction)]));
  const relatives = new Map<WordVector, Match[]>();
  const documents = new Map<number, DocumentMeaning>();

  function findRelatives(word: WordVector): Match[] {
    const found: Match[] = [];
    const signs = signsOf(word.direction);
    for (const { term, vector } of candidates.filter(
      (_, row) => differingSigns(signs, allSigns, row) < MOST_DIFFERING,
    )) {
      const cosine = dot(word.direction, vector.direction);
      if (cosine <= LEAST_COSINE || vector === word) continue;
      found.push({ term, closeness: ((cosine - LEAST_COSINE) / (1 - LEAST_COSINE)) ** CLOSENESS_POWER });
    }
    let postings = 0;
    return found
      .sort((a, b) => b.closeness - a.closeness)
      .slice(0, MOST_RELATIVES)
      .filter(({ term }) => {
        const affordable = postings < MOST_POSTINGS;
        postings += index.holders(term);
        return affordable;
      });
  }

  function readDocument(document: number): DocumentMeaning {
    const direction = new Float32Array(DIMENSIONS);
    const { numbers, values } = index.termsOf(document);
    const parts: number[] = [];
    let total = 1;
    numbers.forEach((term, at) => {
      const [vector, frequency] = [vectorsByTerm[term], values[at] ?? 0];
      if (vector) addScaled(direction, vector.direction, vector.weight * frequency ** FREQUENCY_POWER);
      const part = frequency * index.rarity(index.holders(term)) * (vector?.weight ?? UNKNOWN_WEIGHT);
      parts.push(part);
      total += part;
    });
    normalize(direction);
    return { direction, terms: numbers, shares: parts.map((part) => part / total) };
  }

  return {
    relativesOf(word) {
      const found = relatives.get(word) ?? findRelatives(word);
      relatives.set(word, found);
      return found;
    },
    ofTerm: (term) => vectorsByTerm[term],
    ofDocument(document) {
      const found = documents.get(document) ?? readDocument(document);
      if (documents.size >= KEPT_DOCUMENTS) documents.clear();
      documents.set(document, found);
      return found;
    },
  };
}
