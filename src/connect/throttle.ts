/** While the reader of a server's messages is behind, gives a promise that settles when it is worth asking again. */
export type Backlog = () => Promise<unknown> | undefined;

/** Stops reading from a server while its reader is behind, which makes the server wait instead of filling our memory. */
export interface Throttle {
  /** Gives what to wait for before reading on, if anything. */
  wait(): Promise<void> | undefined;
  /** Whether reading has been held back in the last `ms`, so that a missing answer may be our own doing. */
  heldWithin(ms: number): boolean;
  /** From now on nothing is held back. */
  lift(): void;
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
    wait() {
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
