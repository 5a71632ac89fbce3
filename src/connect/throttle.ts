/** While the reader of a server's messages is behind, gives a promise that settles when it is worth asking again. */
export type Backlog = () => Promise<unknown> | undefined;

/** Stops reading from a server while its reader is behind, which makes the server wait instead of filling our memory. */
export interface Throttle {
  /** Call it after each read. Gives what to wait for before the next, if anything. */
  wait(bytesRead: number): Promise<void> | undefined;
  /** Whether reading has been held back in the last `ms`, so that a missing answer may be our own doing. */
  heldWithin(ms: number): boolean;
  /** From now on nothing is held back. */
  lift(): void;
}

const COLLECT_BYTES = 8 * 1024 * 1024;
let uncollected = 0;

/** Each message leaves several copies of its text behind, and Bun by itself lets a flood pile up 100 MB of them. */
function collectAfter(bytes: number): void {
  uncollected += bytes;
  if (uncollected < COLLECT_BYTES || !process.versions.bun) return;
  uncollected = 0;
  Bun.gc(true);
}

export function throttle(backlog: Backlog | undefined): Throttle {
  let held: Promise<void> | undefined;
  let releasedAt = Number.NEGATIVE_INFINITY;
  let isLifted = false;
  let wake = (): void => {};

  async function hold(first: Promise<unknown>): Promise<void> {
    for (let behind: Promise<unknown> | undefined = first; behind && !isLifted; behind = backlog?.()) {
      await new Promise<unknown>((resolve) => {
        wake = () => resolve(undefined);
        behind?.then(resolve);
      });
    }
    held = undefined;
    releasedAt = performance.now();
  }

  return {
    wait(bytesRead) {
      if (backlog) collectAfter(bytesRead);
      const behind = held || isLifted ? undefined : backlog?.();
      if (behind) held = hold(behind);
      return held;
    },
    heldWithin: (ms) => held !== undefined || performance.now() - releasedAt < ms,
    lift() {
      isLifted = true;
      wake();
    },
  };
}
