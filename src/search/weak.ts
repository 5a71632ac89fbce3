import type { Hit } from "./document.ts";
import type { Passage } from "./passage.ts";
import type { Reading } from "./readings.ts";

/** How many hits are looked at, whatever the number asked for. */
const DEPTH = 5;
const KNOWN_WEIGHT = 0.4;
/**
 * One bound serves every size of catalog: as tools are added, chance matches get nearer, but the best one's lead shrinks.
 * scripts/weak-searches.ts measures what it marks.
 */
const LEAST_EVIDENCE = 0.7;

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
  return nearness + KNOWN_WEIGHT * known + lead < LEAST_EVIDENCE;
}

function shareOf(words: readonly Reading[], measure: (word: Reading) => number): number {
  const total = words.reduce((sum, { weight }) => sum + weight ** 2, 0);
  return words.reduce((sum, word) => sum + word.weight ** 2 * measure(word), 0) / (total || 1);
}
