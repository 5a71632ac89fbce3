import { type ChildProcess, spawnSync } from "node:child_process";
import { join } from "node:path";
import { poll } from "../time.ts";
import { daemonsIn, livingTree } from "./process-tree.ts";
import type { Job } from "./windows-job.ts";

/** A process and all that it started. */
export interface Tree {
  /** Asks them to leave where the system can, and kills them after `graceMs`. Says whether any had to be killed. */
  end(graceMs: number): Promise<boolean>;
  /** Kills them, without waiting for them to end. */
  kill(): void;
}

export function posixTree(pid: number): Tree {
  return {
    async end(graceMs) {
      let tree = livingTree([pid]);
      const hasEnded = (): boolean => {
        if (tree.length > 0) tree = livingTree([pid, ...tree]);
        return tree.length === 0;
      };
      if (graceMs > 0) signalAll(tree, "SIGTERM");
      if (await poll(hasEnded, { everyMs: 20, forMs: graceMs })) return false;
      const kill = (): boolean => {
        signalAll(tree, "SIGKILL");
        return hasEnded();
      };
      await poll(kill, { everyMs: 10, forMs: 1000 });
      return true;
    },
    kill: () => signalAll(livingTree([pid]), "SIGKILL"),
  };
}

/** Kills what has escaped its tree, but still has the private home folder that was made for that tree. */
export function killDaemonsIn(home: string): void {
  const daemons = daemonsIn(home);
  if (daemons.length > 0) signalAll(livingTree(daemons), "SIGKILL");
}

/** Call it as soon as the child is spawned. It takes the job over, and closes it in `end`. */
export function windowsTree(child: ChildProcess, pid: number, job: Job | undefined): Tree {
  const isInJob = job?.add(pid) === true;
  const kill = (): boolean => {
    if (!isInJob) return child.exitCode === null && child.signalCode === null && taskkill(pid);
    const wasRunning = job.size() > 0;
    job.kill();
    return wasRunning;
  };
  const end = async (): Promise<boolean> => {
    const forced = kill();
    await poll(() => !job?.size(), { everyMs: 10, forMs: 1000 });
    job?.close();
    return forced;
  };
  // Windows gives a closed handle's number out again, so it is never used twice.
  let ending: Promise<boolean> | undefined;
  return { end: () => (ending ??= end()), kill: () => void (ending ?? kill()) };
}

/** It finds a tree only while its root runs. After that the id may be another program's. */
function taskkill(pid: number): boolean {
  const program = join(process.env.SYSTEMROOT ?? "C:\\Windows", "System32", "taskkill.exe");
  return spawnSync(program, ["/pid", String(pid), "/t", "/f"], { windowsHide: true }).status === 0;
}

function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It ended by itself in the meantime.
    }
  }
}
