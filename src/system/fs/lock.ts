import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import lockfile from "proper-lockfile";
import { poll } from "../time.ts";
import { codeOf } from "../user-error.ts";
import { hasEnded, processTag, temporaryPathFor } from "./leftovers.ts";
import { PRIVATE_FOLDER } from "./private.ts";

export type Unlock = () => void;

/**
 * Takes a lock between processes by creating the folder `path`. Gives nothing if another process holds it.
 * A lock is taken over at once if its holder has died, and else once it has not been refreshed for `staleMs`.
 */
export function tryLock(path: string, staleMs: number): Unlock | undefined {
  // On Windows, Bun refuses to make the folder ".".
  mkdirSync(dirname(resolve(path)), { recursive: true, mode: PRIVATE_FOLDER }); // Only private files are locked.
  const holderPath = `${path}-holder`;
  if (claimFromDead(holderPath)) rmSync(path, { recursive: true, force: true });
  try {
    const options = { lockfilePath: path, realpath: false, stale: staleMs, update: 5000, onCompromised() {} };
    const release = lockfile.lockSync(path, options);
    try {
      writeFileSync(holderPath, processTag());
    } catch {
      // Without it, the lock of a killed process is only waited out.
    }
    return () => {
      try {
        rmSync(holderPath, { force: true });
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

/** Removes the name of a holder that has died. If several processes try at once, only one of them gets `true`. */
function claimFromDead(holderPath: string): boolean {
  const claimed = temporaryPathFor(holderPath);
  try {
    const holder = readFileSync(holderPath, "utf8");
    if (!hasEnded(holder)) return false;
    // Since that read, the lock may have passed to a living process. Only a file that we have moved cannot change.
    renameSync(holderPath, claimed);
    const isSame = readFileSync(claimed, "utf8") === holder;
    rmSync(claimed);
    return isSame;
  } catch {
    return false;
  }
}
