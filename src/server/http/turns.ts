import type { EventLog } from "../../events/writer.ts";

/** Runs a step once the connections that are ready now have all been read. */
export type InTurn = (step: () => void) => void;

/**
 * Group commit, as in a database. The requests that arrive together share one write to the log before any of them runs,
 * and their replies share one before any of them is sent.
 */
export function takingTurns(log: EventLog): InTurn {
  const steps: (() => void)[] = [];
  function runAll(): void {
    log.together(() => {
      for (const step of steps.splice(0)) step();
    });
  }
  return (step) => {
    if (steps.push(step) === 1) setImmediate(runAll);
  };
}
