/** One ranking from a model's cosines and BM25F. */
import { byScore, type Hit } from "../document.ts";
import type { Ranker, Ranking } from "../ranker.ts";
import { cosine, type Vector } from "./vector.ts";

export interface Meanings {
  query: Vector;
  /** Of the documents, in their order, and of the texts in `unrelated.ts`. */
  documents: readonly Vector[];
  unrelated: readonly Vector[];
}

const MEANING_SHARE = 0.65;
const WEAK_BELOW = 0.2;
/** How many of the best documents by each measure are fused. */
const CANDIDATES = 100;

export function fuse(ranker: Ranker, text: string, meanings: Meanings, most: number): Ranking {
  const { query, documents, unrelated } = meanings;
  const chance = unrelated.reduce((sum, vector) => sum + cosine(query, vector), 0) / unrelated.length;
  // 0 is as far from the query as an unrelated text, and 1 is the query itself, whatever the model's own scale.
  const closeness = Float32Array.from(documents, (vector) => (cosine(query, vector) - chance) / (1 - chance || 1));
  const closest = closeness.reduce((best, value) => Math.max(best, value), 0);

  const byWords = ranker.byWords(text, Math.max(CANDIDATES, most));
  const words = new Map(byWords.map(({ at, score }) => [at, score / (byWords[0]?.score || 1)]));
  const floor = Math.max(0, closeness.toSorted().at(-Math.max(CANDIDATES, most)) ?? 0);
  const fused: Hit[] = [];
  for (const [at, value] of closeness.entries()) {
    if (!words.has(at) && (value < floor || value <= 0)) continue;
    const meaning = Math.max(0, value) / (closest || 1);
    fused.push({ at, score: MEANING_SHARE * meaning + (1 - MEANING_SHARE) * (words.get(at) ?? 0) });
  }

  const named = ranker.named(text);
  const others = fused.filter(({ at }) => !named.some((hit) => hit.at === at)).sort(byScore);
  return { hits: [...named, ...others].slice(0, most), weak: named.length === 0 && closest < WEAK_BELOW };
}
