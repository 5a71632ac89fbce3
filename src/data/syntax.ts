import { LIMITS } from "../system/limits.ts";
import type { DataPath } from "./issues.ts";

/** Something that stops text from being read at all, and the offset where it stands. */
export interface Slip {
  offset: number;
  message: string;
}

/** What a reader of one syntax gives. */
export type Parsed = { value: unknown } | { slips: Slip[] };

/** The offset of the entry at a path, or of the nearest entry above it that exists. */
export type Locate = (path: DataPath) => number;

/** The same for many paths at once. Nothing if the text is too large to tell. */
export type LocateAll = (text: string, paths: readonly DataPath[]) => number[] | undefined;

/** The most values that YAML aliases may add to a document. */
export const MOST_ALIASED = 5_000_000;

export const TOO_DEEP = `Nesting is over the limit of ${LIMITS.nesting} levels.`;
