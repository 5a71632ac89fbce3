import { normalize } from "./vector-math.ts";

export const DIMENSIONS = 256;

/** The weight of a word that has no vector, such as a name or a word of another language. */
export const UNKNOWN_WEIGHT = 0.5;

/** A coordinate has four bits, and this is the middle of their range. */
const ZERO = 7.5;

export interface WordVector {
  /** Of length 1. */
  direction: Float32Array;
  /** How much the term says: about 0.2 for "want", and 0.9 for "refund". */
  weight: number;
  /** 0 for the commonest term. */
  rank: number;
}

/** `undefined` for a term that the table lacks. */
export type WordVectors = (term: string) => WordVector | undefined;

/** A row of the table is a term, its weight, and its coordinates in Base64. It is decoded when first asked for. */
export function readWordVectors(table: string): WordVectors {
  const rows = table.trimEnd().split("\n");
  const ranks = new Map(rows.map((row, rank) => [row.slice(0, row.indexOf(" ")), rank]));
  const decoded = new Map<number, WordVector>();
  return (term) => {
    const rank = ranks.get(keyOf(term));
    if (rank === undefined) return undefined;
    let vector = decoded.get(rank);
    if (!vector) {
      const [, weight, coordinates = ""] = (rows[rank] ?? "").split(" ");
      vector = { direction: decodeDirection(coordinates), weight: Number(weight), rank };
      decoded.set(rank, vector);
    }
    return vector;
  };
}

/** The table is all ASCII, since a string with any other character takes twice the memory. */
function keyOf(term: string): string {
  return term.replace(/[^ -~]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}

function decodeDirection(coordinates: string): Float32Array {
  const bytes = Buffer.from(coordinates, "base64");
  const direction = new Float32Array(DIMENSIONS);
  for (let at = 0; at < bytes.length; at++) {
    const pair = bytes[at] ?? 0;
    direction[2 * at] = (pair >> 4) - ZERO;
    direction[2 * at + 1] = (pair & 15) - ZERO;
  }
  normalize(direction);
  return direction;
}
