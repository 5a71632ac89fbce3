import type { IntList } from "./int-list.ts";
import { splitChunks, splitWords, toTerm } from "./terms.ts";

/** The terms of a set of documents, numbered as they first appear. */
export interface Vocabulary {
  readonly terms: readonly string[];
  /** The number of each term. */
  readonly numbers: ReadonlyMap<string, number>;
  /** Each word as it was written, in lower case, with the number of its term. */
  readonly words: ReadonlyMap<string, number>;
}

/** An empty vocabulary, and a reader that appends a text's terms to a list, and adds the new ones. */
export function growingVocabulary(): { vocabulary: Vocabulary; read(text: string, into: IntList): void } {
  const terms: string[] = [];
  const numbers = new Map<string, number>();
  const words = new Map<string, number>();
  // Splitting and stemming are slow, and a large catalog says the same words again and again.
  const chunks = new Map<string, number[]>();

  function termNumber(word: string): number {
    const term = toTerm(word);
    const number = numbers.get(term) ?? terms.push(term) - 1;
    numbers.set(term, number);
    words.set(word, number);
    return number;
  }

  function read(text: string, into: IntList): void {
    for (const chunk of splitChunks(text)) {
      let known = chunks.get(chunk);
      if (!known) {
        known = splitWords(chunk).map(termNumber);
        chunks.set(chunk, known);
      }
      for (const number of known) into.push(number);
    }
  }

  return { vocabulary: { terms, numbers, words }, read };
}
