import type { Gap } from "../../events/gaps.ts";
import { plural } from "../../system/words.ts";

const MOST_REASONS = 3;

/** What the judged events lack. */
export interface Missing {
  /** How many events at most: `Infinity` if a gap has no count. */
  most: number;
  lines: string[];
}

export function gapText({ lost, reason }: Gap): string {
  return `The log ${lost === undefined ? "may lack events" : `lacks ${plural(lost, "event")}`}: ${reason}.`;
}

/** A gap from before `--since` hides no call that is judged, but may hide a listing. */
export function addGap(missing: Missing, gap: Gap, isInScope = true): void {
  if (isInScope) missing.most += gap.lost ?? Infinity;
  const line = gapText(gap);
  if (missing.lines.length < MOST_REASONS && !missing.lines.includes(line)) missing.lines.push(line);
}
