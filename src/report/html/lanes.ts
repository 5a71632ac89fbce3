import type { Step } from "../types.ts";

const LANES = 4;
/** A longer line could not be followed by eye, and would keep its lane from nearer searches. */
const LONGEST_LINE = 40;

/** A line in the margin, between two rows counted from 1. */
export interface Line {
  lane: number;
  from: number;
  to: number;
}

/** The lines from searches to the calls of what they found, and the lane of each search that has any, by its step. */
export function layLines(steps: readonly Step[]): { lines: Line[]; lanes: Map<number, number> } {
  const searches = new Map<number, { from: number; calls: number[] }>();
  for (const [at, step] of steps.entries()) {
    if (step.kind === "search") searches.set(step.step, { from: at + 1, calls: [] });
    for (const hit of step.kind === "call" ? (step.found_by_all ?? []) : []) {
      const search = searches.get(hit.step);
      if (search && at + 1 - search.from <= LONGEST_LINE) search.calls.push(at + 1);
    }
  }

  const lines: Line[] = [];
  const lanes = new Map<number, number>();
  const takenUntil: number[] = Array(LANES).fill(0);
  for (const [step, { from, calls }] of searches) {
    // The lane that has been free longest, so that neighbours differ in colour.
    const lane = takenUntil.indexOf(Math.min(...takenUntil));
    const until = calls.at(-1);
    if (until === undefined || (takenUntil[lane] ?? 0) > from) continue;
    takenUntil[lane] = until;
    lanes.set(step, lane);
    for (const to of calls) lines.push({ lane, from, to });
  }
  return { lines, lanes };
}
