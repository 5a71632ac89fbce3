import type { InvertedIndex } from "./keywords/inverted-index.ts";
import { spellChecker } from "./keywords/spelling.ts";
import type { QueryWord } from "./query.ts";
import type { Meaning } from "./vectors/meaning.ts";
import type { WordVectors } from "./vectors/word-vectors.ts";

/** The weights of a stop word, a corrected word and a related word. An ordinary word found as typed weighs 1. */
const FILLER_WORTH = 0.1;
const CORRECTED_WORTH = 0.8;
const RELATIVE_WORTH = 0.9;
const SYNONYM_CLOSENESS = 0.5;
/** Dampens the weight from the word vectors, which rate a vague word ("help") below a specific one ("invoice"). */
const WEIGHT_POWER = 0.25;
/** A word outside this many commonest English words may be a typo, such as "wether", so corrections are tried. */
const COMMON_WORDS = 12_000;
/** Placeholder words. They are common in the API examples that trained the vectors, so their vectors are misleading. */
const PLACEHOLDER = /^(?:(.)\1+|abc\w*|xyz\w*|asdf\w*|qwert\w*|foo|baz|qux|foobar|lorem|ipsum|blah)$/;

/** The ways in which a query word can match. */
export interface Reading {
  /** The indexed terms that it was typed as or corrected to. None for a filler. */
  literal: number[];
  /** The related terms that are near enough to find a document by themselves. */
  synonyms: number[];
  /** Every term that matches it, with its BM25 weight. A document scores by the best of them that it contains. */
  matches: { term: number; weight: number }[];
  /** The term that it adds to the query's meaning. None for a filler. */
  sense?: string;
}

/** `guess` allows corrections and related words, which cost a pass over the vocabulary. */
export type WordReader = (word: QueryWord, guess: boolean) => Reading;

export function wordReader(index: InvertedIndex, vectors: WordVectors, meaning: Meaning): WordReader {
  const { terms, numbers } = index.vocabulary;
  const correct = spellChecker(index.vocabulary);

  return ({ word, term: typed, filler, share }, guess) => {
    const own = numbers.get(typed);
    const placeholder = own === undefined && PLACEHOLDER.test(word);
    const vector = vectors(typed);
    const worth = share * (filler ? FILLER_WORTH : Math.min(1, vector?.weight ?? 1) ** WEIGHT_POWER);
    const matches = own === undefined ? [] : [{ term: own, weight: worth * index.rarity(own) }];
    if (filler || placeholder) return { literal: [], synonyms: [], matches };

    const doubtful = guess && own === undefined && (vector?.rank ?? Infinity) > COMMON_WORDS;
    for (const term of doubtful ? correct(word) : []) {
      matches.push({ term, weight: share * CORRECTED_WORTH * index.rarity(term) });
    }
    const literal = matches.map(({ term }) => term);
    const relatives = guess && vector ? meaning.relativesOf(vector) : [];
    for (const { term, closeness } of relatives) {
      const rarity = Math.min(index.rarity(term), index.rarity(own));
      matches.push({ term, weight: worth * RELATIVE_WORTH * closeness * rarity });
    }
    const synonyms = relatives.filter(({ closeness }) => closeness >= SYNONYM_CLOSENESS).map(({ term }) => term);
    return { literal, synonyms, matches, sense: terms[literal[0] ?? -1] ?? typed };
  };
}
