/** How many hits the measures look at. */
export const DEPTH = 5;

/** Our own search, among those of clients. */
export const OUR_SEARCH = "mcp-rig";

/** A query, and the tools that count as right. */
export interface Question {
  query: string;
  relevant: readonly string[];
  /** In a self-check: which of the tool's own words the query is. */
  by?: "name" | "sentence";
}

/** A labelled query, and what a search for it found, best first. */
export interface Outcome {
  relevant: readonly string[];
  found: readonly string[];
}

/** Means over the queries, as percentages with one decimal. */
export interface Scores {
  queries: number;
  "hit@1": number;
  "hit@5": number;
  "ndcg@5": number;
}

export function scoreOutcomes(outcomes: readonly Outcome[]): Scores {
  const mean = (measure: (outcome: Outcome) => number): number =>
    Math.round((1000 * sum(outcomes.map(measure))) / (outcomes.length || 1)) / 10;
  return {
    queries: outcomes.length,
    "hit@1": mean((outcome) => Number(rankOf(outcome) === 1)),
    "hit@5": mean((outcome) => Number(rankOf(outcome) !== null)),
    "ndcg@5": mean(ndcg),
  };
}

/** The place of the first relevant hit among the first five, from 1. */
export function rankOf({ relevant, found }: Outcome): number | null {
  return found.slice(0, DEPTH).findIndex((name) => relevant.includes(name)) + 1 || null;
}

/** The gain of the relevant hits, each worth less the lower it stands, as a share of the best possible. */
function ndcg({ relevant, found }: Outcome): number {
  const gainAt = (place: number): number => 1 / Math.log2(place + 2);
  const gained = found.slice(0, DEPTH).map((name, place) => (relevant.includes(name) ? gainAt(place) : 0));
  const possible = [...new Set(relevant)].slice(0, DEPTH).map((_, place) => gainAt(place));
  return sum(gained) / sum(possible);
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
