/** A tool, as the search indexes it. */
export interface SearchDocument {
  name: string;
  /** Other names that pick it out exactly. */
  aliases: readonly string[];
  description: string;
  /** The texts of each further field, in the order of `FieldWeights.details`. */
  details: readonly (readonly string[])[];
}

/** How much a word counts in each field. */
export interface FieldWeights {
  name: number;
  description: number;
  details: readonly number[];
}

export interface Hit {
  /** The document's position. */
  at: number;
  score: number;
}

export interface Ranking {
  /** Best first. */
  hits: Hit[];
  /** Even the best hit is poor, or there is none. How many hits were asked for does not change it. */
  weak: boolean;
}

/** Best first; of equals, the earlier document. */
export function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || a.at - b.at;
}
