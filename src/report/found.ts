import type { CallStep, Hit } from "./types.ts";

/**
 * How many of the hits that one call has listed the next call of that tool lists again. With no limit, a loop of a
 * search and a call would make the report grow with the square of the log.
 */
const MOST_REPEATED = 50;
const MOST_KEPT = 200;

/** For each tool that a client's searches returned: the latest of those hits, and how many there were in all. */
export type Found = Map<string, { hits: Hit[]; total: number }>;

export function addHits(found: Found, results: readonly { name: string }[], step: number, isWhole: boolean): void {
  for (const [at, { name }] of results.entries()) {
    const ofTool = found.get(name) ?? { hits: [], total: 0 };
    if (ofTool.total++ === 0) found.set(name, ofTool);
    if (ofTool.hits.push({ step, rank: at + 1 }) > MOST_KEPT && !isWhole) ofTool.hits.shift();
  }
}

/** The searches that found a tool which is being called now. */
export function hitsForCall(
  found: Found | undefined,
  tool: string,
): Pick<CallStep, "found_by" | "found_by_all" | "found_by_omitted"> | undefined {
  const ofTool = found?.get(tool);
  if (!ofTool) return undefined;
  const { hits, total } = ofTool;
  ofTool.hits = hits.slice(-MOST_REPEATED);
  return { found_by: hits.at(-1), found_by_all: hits, found_by_omitted: total - hits.length || undefined };
}
