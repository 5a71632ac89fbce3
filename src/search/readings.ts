import type { MatchedWord } from "./keywords/bm25.ts";
import type { InvertedIndex } from "./keywords/inverted-index.ts";
import { spellChecker } from "./keywords/spelling.ts";
import type { QueryWord } from "./query.ts";
import { type Meaning, MOST_POSTINGS } from "./vectors/meaning.ts";
import type { WordVector, WordVectors } from "./vectors/word-vectors.ts";

const FILLER_WEIGHT = 0.1;
const CORRECTED_CLOSENESS = 0.8;
/** A word outside this many commonest English words may be a typo, such as "wether", so corrections are tried. */
const COMMON_WORDS = 12_000;

/** The ways in which a query word can match, best first: as typed or corrected, then by a related word. */
export interface Reading extends MatchedWord {
  word: QueryWord;
  /** The indexed terms that it was typed as or corrected to. None for a filler. */
  literal: number[];
  /** None for a filler. */
  vector?: WordVector;
}

/** `guess` allows corrections and related words, which cost a pass over the vocabulary. */
export type WordReader = (word: QueryWord, guess: boolean) => Reading;

export function wordReader(index: InvertedIndex, vectors: WordVectors, meaning: Meaning): WordReader {
  const { terms, numbers } = index.vocabulary;
  const correct = spellChecker(index.vocabulary);

  return (word, guess) => {
    const own = numbers.get(word.term);
    const typed = own === undefined ? [] : [{ term: own, closeness: 1 }];
    if (word.filler) {
      const matches = typed.filter(({ term }) => index.holders(term) <= MOST_POSTINGS);
      return { word, weight: word.share * FILLER_WEIGHT, matches, literal: [] };
    }

    const doubtful = guess && own === undefined && (vectors(word.term)?.rank ?? Infinity) > COMMON_WORDS;
    const spelt = doubtful ? correct(word.word).map((term) => ({ term, closeness: CORRECTED_CLOSENESS })) : typed;
    const literal = spelt.map(({ term }) => term);
    const vector = vectors(terms[literal[0] ?? -1] ?? word.term);
    const relatives = guess && vector ? meaning.relativesOf(vector).filter(({ term }) => !literal.includes(term)) : [];
    return { word, weight: word.share, matches: [...spelt, ...relatives], literal, vector };
  };
}
