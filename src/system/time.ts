/** Timers hold 32 bits; a longer delay would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Waits, or rejects with the signal's reason as soon as it aborts. No timer outlives it. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(
      () => {
        signal?.removeEventListener("abort", abort);
        resolve();
      },
      Math.min(ms, LONGEST_TIMER_MS),
    );
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/** What the promise gives, or `undefined` once `ms` have passed. No timer outlives it. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.min(ms, LONGEST_TIMER_MS));
  });
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Calls `check` until it gives something truthy or `forMs` have passed, and returns its last result. */
export async function poll<T>(
  check: () => T | Promise<T>,
  { everyMs, forMs, signal }: { everyMs: number; forMs: number; signal?: AbortSignal },
): Promise<T> {
  for (const deadline = performance.now() + forMs; ; await sleep(everyMs, signal)) {
    const result = await check();
    if (result || performance.now() >= deadline) return result;
  }
}

/** It fits a timer. */
const MOST_SECONDS = 2_000_000;

/** Completes "Use …", for what `parseSeconds` refuses. */
export const SECONDS_ALLOWED = "a number of seconds from 0.001 to 2,000,000";

/** Reads a timeout or a wait, which every flag and variable gives in seconds. */
export function parseSeconds(text: string): number | undefined {
  const value = Number(text);
  return value >= 0.001 && value <= MOST_SECONDS ? value : undefined;
}

export const toMs = (seconds: number): number => Math.round(seconds * 1000);
