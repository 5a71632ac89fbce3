import type { Hit } from "./document.ts";
import type { Passage } from "./passage.ts";
import type { Reading } from "./readings.ts";

/** How many hits are looked at, whatever the number asked for. */
const DEPTH = 5;

/** These were fitted to labelled queries. scripts/weak-searches.ts measures what they mark. */
const KNOWN_WEIGHT = 0.55;
const LEAD_WEIGHT = 0.8;
const LEAST_EVIDENCE = 0.5;
/** More evidence is needed among many tools, and from few words, since both make a match by chance likelier. */
const PER_LOG_SIZE = 0.033;
const FOR_BREVITY = 0.4;
/** The weight of a word that has no vector, such as a name or a word of another language. */
const UNKNOWN_WEIGHT = 0.5;

/**
 * Whether even the best hit is poor. A score cannot tell, being relative to the best one. The evidence is how near the
 * first hits are in meaning, how much of the query any document speaks of, and how far the first hit leads.
 */
export function isWeak(readings: readonly Reading[], query: Passage, hits: readonly Hit[], size: number): boolean {
  const words = readings.filter(({ word }) => !word.filler);
  const known = shareOf(words, ({ matches }) => matches[0]?.closeness ?? 0);
  // Words of other languages have no vectors, so holding them stands in for the cosine.
  const foreign = shareOf(words, ({ vector, literal }) => (!vector && literal.length > 0 ? 1 : 0));
  const nearness = Math.max(foreign, ...hits.slice(0, DEPTH).map(({ at }) => query.cosine(at)));
  const lead = (hits[0]?.score ?? 0) - (hits[Math.min(DEPTH, size) - 1]?.score ?? 0);
  const needed = LEAST_EVIDENCE + PER_LOG_SIZE * Math.log(size) + FOR_BREVITY / (1 + words.length);
  return nearness + KNOWN_WEIGHT * known + LEAD_WEIGHT * lead < needed;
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
