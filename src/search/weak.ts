import type { Hit } from "./document.ts";
import type { InvertedIndex } from "./keywords/inverted-index.ts";
import type { Passage } from "./passage.ts";
import type { Reading } from "./readings.ts";
import type { Meaning } from "./vectors/meaning.ts";
import { UNKNOWN_WEIGHT } from "./vectors/word-vectors.ts";

/** How many hits are looked at, whatever the number asked for. */
const DEPTH = 5;

/**
 * A logistic regression gave these, on the even lines of scripts/weak-searches.ts. `LEAST_EVIDENCE` is set where about one
 * in ten good answers to chatty requests is marked.
 */
const EVIDENCE = { nearness: 5.1, lead: 5.25, ofQuery: 1.9, ofDocument: 2.25 };
const LEAST_EVIDENCE = 2.4;
/** Many documents, many clauses and few words each make a match by chance likelier. */
const CHANCE = { logSize: 0.14, logPassages: 1.45, brevity: 2.45 };

/** `passages` has the whole query first, then its clauses. `hits` has the best first, and is not empty. */
export type WeakTest = (readings: readonly Reading[], passages: readonly Passage[], hits: readonly Hit[]) => boolean;

/** Tells whether even the best hit is poor. A score cannot, being relative to the best one. */
export function weakTest(index: InvertedIndex, meaning: Meaning): WeakTest {
  /** How much of the query a document speaks of. */
  function ofQuery(words: readonly Reading[], document: number): number {
    const terms = new Set(index.termsOf(document).numbers);
    return shareOf(words, ({ matches }) => matches.find(({ term }) => terms.has(term))?.closeness ?? 0);
  }

  /** How much of a document's main words, which are mostly its name's, the query says, however loosely. */
  function ofDocument(said: ArrayLike<number>, document: number): number {
    const { numbers, values } = index.termsOf(document);
    let [sum, total] = [0, 0];
    numbers.forEach((term, at) => {
      const weight = (values[at] ?? 0) ** 2 * (meaning.ofTerm(term)?.weight ?? UNKNOWN_WEIGHT);
      sum += weight * Math.sqrt(said[term] ?? 0);
      total += weight;
    });
    return sum / (total || 1);
  }

  return (readings, passages, hits) => {
    const words = readings.filter(({ word }) => !word.filler);
    const best = (measure: (document: number) => number): number =>
      Math.max(...hits.slice(0, DEPTH).map(({ at }) => measure(at)));
    // Most other languages have no vectors, so holding their words stands in for the cosine.
    const foreign = shareOf(words, ({ vector, literal }) => (!vector && literal.length > 0 ? 1 : 0));
    const nearness = best((at) => Math.max(foreign, ...passages.map(({ cosine }) => cosine(at))));
    const lead = (hits[0]?.score ?? 0) - (hits[Math.min(DEPTH, index.size) - 1]?.score ?? 0);
    const evidence =
      EVIDENCE.nearness * nearness +
      EVIDENCE.lead * lead +
      EVIDENCE.ofQuery * best((at) => ofQuery(words, at)) +
      EVIDENCE.ofDocument * best((at) => ofDocument(passages[0]?.said ?? [], at));
    const chance =
      CHANCE.logSize * Math.log(index.size) +
      CHANCE.logPassages * Math.log(passages.length) +
      CHANCE.brevity / (1 + words.length);
    return evidence - chance < LEAST_EVIDENCE;
  };
}

/** An average in which a specific word ("shell") counts for much more than a vague one ("run"). */
function shareOf(words: readonly Reading[], measure: (word: Reading) => number): number {
  let [sum, total] = [0, 0];
  for (const reading of words) {
    const weight = (reading.word.share * (reading.vector?.weight ?? UNKNOWN_WEIGHT)) ** 2;
    sum += weight * measure(reading);
    total += weight;
  }
  return sum / (total || 1);
}
