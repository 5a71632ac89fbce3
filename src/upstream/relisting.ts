import type { ListKind } from "../connect/pages.ts";
import { pending } from "../system/pending.ts";
import { within } from "../system/time.ts";

/** Fetches again the lists that a server has announced as changed, at a rate that it cannot push up. */
export interface Relisting {
  announce(kinds: readonly ListKind[]): void;
  /** How many changes have been announced so far. */
  count(): number;
  /** Fetches what has been announced at once, whatever the rate, and settles when that is done. */
  hurry(): Promise<void>;
  /** A new connection is about to be listed whole. */
  reset(): void;
}

export interface RelistingOptions {
  /** Gives nothing while the server is not up. Never rejects. */
  refresh(kinds: readonly ListKind[]): Promise<void> | undefined;
  /** The server has gone past the changes that are taken at once. */
  onRestless(): void;
}

const AT_ONCE = 5;
const FIRST_REST_MS = 250;
export const LONGEST_REST_MS = 10_000;
/** A server that is quiet for this long after its rest starts afresh. */
const QUIET_MS = 5000;

/** How long to wait before the next fetch, after so many in a row. */
export function restMs(inRow: number): number {
  return inRow < AT_ONCE ? 0 : Math.min(FIRST_REST_MS * 2 ** (inRow - AT_ONCE), LONGEST_REST_MS);
}

export function relisting({ refresh, onRestless }: RelistingOptions, closing: AbortSignal): Relisting {
  const stale = new Set<ListKind>();
  let announced = 0;
  let inRow = 0;
  let restsUntil = 0;
  let isRunning = false;
  let hurried = pending();
  let isHurried = false;
  /** The fetch in progress, and the one that will take what is stale now. */
  let current = Promise.resolve();
  let next = pending();
  closing.addEventListener("abort", () => hurried.resolve());

  async function run(): Promise<void> {
    isRunning = true;
    while (stale.size > 0 && !closing.aborted) {
      const leftMs = restsUntil - performance.now();
      if (leftMs < -QUIET_MS) inRow = 0;
      if (leftMs > 0 && !isHurried) await within(leftMs, hurried.promise);
      const [kinds, done, isFree] = [[...stale], next, isHurried];
      const fetching = refresh(kinds);
      [hurried, next, isHurried] = [pending(), pending(), false];
      if (fetching) stale.clear();
      current = Promise.resolve(fetching).then(done.resolve);
      if (!fetching) break;
      await current;
      if (!isFree && ++inRow === AT_ONCE + 2) onRestless();
      restsUntil = performance.now() + restMs(inRow);
    }
    next.resolve();
    next = pending();
    isRunning = false;
  }

  return {
    count: () => announced,
    reset: () => stale.clear(),
    announce(kinds) {
      for (const kind of kinds) stale.add(kind);
      if (kinds.length > 0) announced++;
      if (!isRunning && stale.size > 0) void run();
    },
    hurry() {
      if (stale.size === 0 || !isRunning) return current;
      isHurried = true;
      hurried.resolve();
      return next.promise;
    },
  };
}
