import type { LogEvent } from "./log-event.ts";

/** So that memory does not grow with the log. */
const MOST_RUNS = 10_000;

/**
 * Makes a test of whether an event was met before, by its run and `seq`. Logs that were joined into one, as by `cat`,
 * can hold a run twice, and a call that counted twice would pass a check of its number or order.
 */
export function seenEvents(): (event: LogEvent) => boolean {
  /** The unbroken stretches of `seq` in each run, in order. */
  const runs = new Map<string, { from: number; to: number }[]>();
  return ({ run, seq }) => {
    if (seq === undefined) return false;
    let stretches = runs.get(run);
    if (!stretches) {
      if (runs.size === MOST_RUNS) for (const old of [...runs.keys()].slice(0, MOST_RUNS / 2)) runs.delete(old);
      stretches = [];
      runs.set(run, stretches);
    }
    let [after, end] = [0, stretches.length];
    while (after < end) {
      const middle = (after + end) >>> 1;
      if ((stretches[middle]?.from ?? 0) <= seq) after = middle + 1;
      else end = middle;
    }
    const before = stretches[after - 1];
    if (before && seq <= before.to) return true;
    if (before?.to === seq - 1) before.to = seq;
    else stretches.splice(after, 0, { from: seq, to: seq });
    return false;
  };
}
