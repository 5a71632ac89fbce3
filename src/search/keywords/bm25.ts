import { byScore, type Hit } from "../document.ts";
import type { Reading } from "../readings.ts";
import type { Entries, InvertedIndex } from "./inverted-index.ts";

/**
 * Gives every document's BM25F score. A query word counts once in a document, by its best match there.
 * The next call with the same `slot` reuses the array, since allocating one each time causes garbage-collection pauses.
 */
export type Bm25 = (readings: readonly Pick<Reading, "matches">[], slot: number) => Float32Array;

export function buildBm25(index: InvertedIndex): Bm25 {
  const slots: Float32Array[] = [];
  const counted = new Float32Array(index.size);
  return (readings, slot) => {
    const scores = slots[slot]?.fill(0) ?? new Float32Array(index.size);
    slots[slot] = scores;
    for (const { matches } of readings) {
      if (matches.length > 0) counted.fill(0);
      for (const { term, weight } of matches) addGains(index.postings(term), weight, counted, scores);
    }
    return scores;
  };
}

function addGains({ numbers, values }: Entries, weight: number, counted: Float32Array, scores: Float32Array): void {
  for (let entry = 0; entry < numbers.length; entry++) {
    const document = numbers[entry] ?? 0;
    const score = weight * (values[entry] ?? 0);
    const gain = score - (counted[document] ?? 0);
    if (gain <= 0) continue;
    counted[document] = score;
    scores[document] = (scores[document] ?? 0) + gain;
  }
}

/** The documents with the highest scores above zero, best first. */
export function topHits(scores: Float32Array, most: number): Hit[] {
  let hits: Hit[] = [];
  let least = 0;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score <= least || hits.push({ at, score }) < 2 * most) continue;
    hits = hits.sort(byScore).slice(0, most);
    least = hits.at(-1)?.score ?? 0;
  }
  return hits.sort(byScore).slice(0, most);
}
