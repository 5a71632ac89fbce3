/** One ranking from a model's cosines and the built-in one, which brings BM25F, slips, clauses and exact names. */
import { byScore, type Hit, type Ranking } from "../document.ts";
import type { Ranker } from "../ranker.ts";
import { cosine, type Vector } from "./vector.ts";

export interface Meanings {
  query: Vector;
  /** Of the documents, in their order, and of the texts in `unrelated.ts`. */
  documents: readonly Vector[];
  unrelated: readonly Vector[];
}

/** The model leads where the built-in ranking is weak, as for a query in another language. */
const MODEL_SHARE = 0.4;
const LEADING_SHARE = 0.7;
/** With a document this close, the model overrules a weak built-in ranking. */
const CLOSE = 0.28;
/** How many of the built-in hits are fused. */
const CANDIDATES = 100;

export function fuse(ranker: Ranker, text: string, { query, documents, unrelated }: Meanings, most: number): Ranking {
  const chance = unrelated.reduce((sum, vector) => sum + cosine(query, vector), 0) / unrelated.length;
  // 0 is as far from the query as an unrelated text, and 1 is the query itself, whatever the model's own scale.
  const closeness = documents.map((vector) => Math.max(0, (cosine(query, vector) - chance) / (1 - chance || 1)));
  const closest = closeness.reduce((best, value) => Math.max(best, value), 0);

  const { hits, weak } = ranker.rank(text, Math.max(CANDIDATES, most));
  const verbatim = hits.filter(({ score }) => score >= 1);
  const best = hits[verbatim.length]?.score || 1;
  const builtIn = new Map(hits.map(({ at, score }) => [at, score]));
  const share = weak ? LEADING_SHARE : MODEL_SHARE;
  // Of the documents that only the model finds, none past its first `most` can be a hit.
  const least = Float64Array.from(closeness).sort().at(-most) ?? 0;
  const fused: Hit[] = [];
  closeness.forEach((value, at) => {
    const score = builtIn.get(at);
    if (score === undefined ? value === 0 || value < least : score >= 1) return;
    fused.push({ at, score: (share * value) / (closest || 1) + ((1 - share) * (score ?? 0)) / best });
  });
  return { hits: [...verbatim, ...fused.sort(byScore)].slice(0, most), weak: weak && closest < CLOSE };
}
