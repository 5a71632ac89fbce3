import type { Match } from "../keywords/bm25.ts";
import type { InvertedIndex } from "../keywords/inverted-index.ts";
import { isFiller } from "../query.ts";
import { addScaled, dot, normalize } from "./vector-math.ts";
import { DIMENSIONS, type WordVector, type WordVectors } from "./word-vectors.ts";

/** Words whose cosine is below this are not related. */
const LEAST_COSINE = 0.15;
/** Above 1, so that many loose relatives do not outweigh a near one. */
const CLOSENESS_POWER = 1.7;
const MOST_RELATIVES = 24;
/** Relatives are sought among this many of the documents' commonest terms, which bounds the cost of a query word. */
const MOST_CANDIDATES = 8192;
/** A word's relatives may occur this often between them, which bounds its cost in a large catalog. */
const MOST_POSTINGS = 20_000;
const KEPT_DOCUMENTS = 10_000;

/** Compares an index's terms and documents by their word vectors. */
export interface Meaning {
  /** The other indexed terms that are nearest in meaning to a word, nearest first. */
  relativesOf(word: WordVector): Match[];
  ofTerm(term: number): WordVector | undefined;
  /** The unit vector of a document's terms together. It is zero when none has a vector. */
  ofDocument(document: number): Float32Array;
}

export function buildMeaning(index: InvertedIndex, vectors: WordVectors): Meaning {
  const { terms } = index.vocabulary;
  const vectorsByTerm = terms.map(vectors);
  const candidates = vectorsByTerm
    .flatMap((vector, term) => (vector && !isFiller(terms[term] ?? "") ? { term, vector } : []))
    .sort((a, b) => index.holders(b.term) - index.holders(a.term))
    .slice(0, MOST_CANDIDATES);
  const relatives = new Map<WordVector, Match[]>();
  const documents = new Map<number, Float32Array>();

  function findRelatives(word: WordVector): Match[] {
    const found: Match[] = [];
    for (const { term, vector } of candidates) {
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

  return {
    relativesOf(word) {
      const found = relatives.get(word) ?? findRelatives(word);
      relatives.set(word, found);
      return found;
    },
    ofTerm: (term) => vectorsByTerm[term],
    ofDocument(document) {
      const known = documents.get(document);
      if (known) return known;
      const sum = new Float32Array(DIMENSIONS);
      const { numbers, values } = index.termsOf(document);
      numbers.forEach((term, at) => {
        const vector = vectorsByTerm[term];
        if (vector) addScaled(sum, vector.direction, vector.weight * (values[at] ?? 0));
      });
      normalize(sum);
      if (documents.size >= KEPT_DOCUMENTS) documents.clear();
      documents.set(document, sum);
      return sum;
    },
  };
}
