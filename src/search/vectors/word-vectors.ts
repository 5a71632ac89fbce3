import { normalize } from "./vector-math.ts";

export const DIMENSIONS = 128;

/** A coordinate is one character, `]` to `}`, none of which a bundler must escape. */
const ZERO = 109;
const STEPS = 16;

export interface WordVector {
  /** Of length 1. */
  direction: Float32Array;
  /** How informative the term is. The median term has 1. */
  weight: number;
  /** 0 for the commonest term. */
  rank: number;
}

/** `undefined` for a term that training did not see. */
export type WordVectors = (term: string) => WordVector | undefined;

/** One row of word-vectors.txt: the term, its weight and its coordinates. */
export function encodeRow(term: string, weight: number, vector: Float32Array): string {
  const largest = Math.max(...vector.map(Math.abs));
  const codes = vector.map((value) => ZERO + Math.round((value / largest) * STEPS));
  return `${term} ${weight.toFixed(2)} ${String.fromCharCode(...codes)}`;
}

/** A row is decoded when its term is first asked for. */
export function readWordVectors(table: string): WordVectors {
  const rows = table.trimEnd().split("\n");
  const ranks = new Map(rows.map((row, rank) => [row.slice(0, row.indexOf(" ")), rank]));
  const decoded = new Map<number, WordVector>();
  return (term) => {
    const rank = ranks.get(term);
    if (rank === undefined) return undefined;
    let vector = decoded.get(rank);
    if (!vector) {
      const [, weight, codes = ""] = (rows[rank] ?? "").split(" ");
      const direction = new Float32Array(DIMENSIONS);
      for (let at = 0; at < DIMENSIONS; at++) direction[at] = codes.charCodeAt(at) - ZERO;
      normalize(direction);
      vector = { direction, weight: Number(weight), rank };
      decoded.set(rank, vector);
    }
    return vector;
  };
}
