import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import lockfile from "proper-lockfile";
import { poll } from "../time.ts";
import { codeOf } from "../user-error.ts";

export type Unlock = () => void;

/**
 * Takes a lock between processes by creating the folder `path`. Gives nothing if another process holds it.
 * A lock that its holder has not refreshed for `staleMs` is taken over.
 */
export function tryLock(path: string, staleMs: number): Unlock | undefined {
  mkdirSync(dirname(path), { recursive: true });
  try {
    const options = { lockfilePath: path, realpath: false, stale: staleMs, update: 5000, onCompromised() {} };
    const release = lockfile.lockSync(path, options);
    return () => {
      try {
        release();
      } catch {
        // Another process took the lock over, perhaps while this machine slept.
      }
    };
  } catch (error) {
    if (codeOf(error) === "ELOCKED") return undefined;
    throw error;
  }
}

/** Waits for the lock, long enough to outlast one that a killed process left behind. */
export async function lock(path: string, staleMs: number): Promise<Unlock> {
  const unlock = await poll(() => tryLock(path, staleMs), { everyMs: 20, forMs: 3 * staleMs });
  if (!unlock) throw new Error("Lock file is already being held");
  return unlock;
}
