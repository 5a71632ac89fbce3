import { type BigIntStats, renameSync, statSync } from "node:fs";
import { realPath } from "../system/fs/real-path.ts";
import { warn } from "../system/terminal/print.ts";
import { reasonOf, UserError } from "../system/user-error.ts";
import { type AppendedFile, isSameFile, openAppended } from "./appended-file.ts";
import { gapLine } from "./gap-line.ts";
import type { Sink } from "./writer.ts";

/** The path is looked at before each write, but in a flood only so often in each period, and again at its end. */
const LOOKS_A_PERIOD = 100;
const PERIOD_MS = 100;

export interface LogFileOptions {
  /** For its owner only, as are the folders made for it. */
  isPrivate?: boolean;
  /** At this size the file becomes `PATH.1`, in place of the one before. */
  mostBytes?: number;
}

/**
 * Appends whole lines with each write, so that processes sharing the file never tear a line, and a killed process
 * loses nothing. It follows the path when the file is moved, deleted or emptied, and tries again after a failure.
 * Whenever the file at the path lacks events, a `gap` event says how many.
 */
export function logFileSink(path: string, { isPrivate = false, mostBytes = Infinity }: LogFileOptions = {}): Sink {
  let file = openAtStart(path, isPrivate);
  /** How many of our events this file has or was told of, and the latest event, wherever it went. */
  let kept = 0;
  let latest = "";
  /** What the file lacks and has not yet been told of. */
  let gap: { lost: number; reason: string } | undefined;
  let held: string[] | undefined;
  let looks = LOOKS_A_PERIOD;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let rotateAt = mostBytes;
  let isClosed = false;
  const warned = new Set<string>();

  function warnOnce(what: string, reason: string, outcome: string): void {
    if (!warned.has(what)) warn(`Cannot ${what} the log file ${path}: ${reason}. Serving goes on; ${outcome}.`);
    warned.add(what);
  }

  function lose(events: number, reason: string): void {
    if (events > 0) gap = { lost: (gap?.lost ?? 0) + events, reason: gap?.reason ?? reason };
  }

  function startAfresh(reason: string): void {
    lose(kept, reason);
    kept = 0;
  }

  function followPath(): void {
    if (!file.stats.isFile()) return;
    const now = statIfThere(path);
    if (now && isSameFile(now, file.stats)) {
      if (now.size < file.size) startAfresh("the file was emptied");
      file.size = Number(now.size);
      return;
    }
    try {
      moveTo(openAppended(path, isPrivate));
    } catch (error) {
      warnOnce("reopen", reasonOf(error), "events do not reach that path");
    }
  }

  function moveTo(next: AppendedFile): void {
    // Some file systems number a file differently by its path and when it is open.
    if (isSameFile(next.stats, file.stats)) {
      next.close();
      return;
    }
    const rotated = statIfThere(`${path}.1`);
    if (kept > 0) file.append(gapLine(latest, `the run goes on in ${path}`));
    startAfresh(
      rotated && isSameFile(rotated, file.stats)
        ? `the file was rotated to ${path}.1`
        : "the file was moved or deleted",
    );
    file.close();
    file = next;
    if (rotateAt !== Infinity) rotateAt = mostBytes;
  }

  /** Gives the reason if the file still takes nothing. */
  function ownUp(): string | undefined {
    if (!gap) return undefined;
    const failure = file.append(gapLine(latest, gap.reason, gap.lost));
    if (!failure) [kept, gap] = [kept + gap.lost, undefined];
    return failure?.reason;
  }

  function endPeriod(): void {
    if (looks < 0 || gap) followPath();
    looks = LOOKS_A_PERIOD;
    timer = ownUp() ? setTimeout(endPeriod, 10 * PERIOD_MS).unref() : undefined;
  }

  function append(lines: string, events: number, last: string): void {
    if (--looks >= 0) followPath();
    timer ??= setTimeout(endPeriod, PERIOD_MS).unref();
    const refusal = ownUp();
    const failure = refusal ? { whole: 0, reason: refusal } : file.append(lines);
    latest = last;
    kept += failure ? failure.whole : events;
    if (failure) {
      lose(events - failure.whole, failure.reason);
      warnOnce("write to", failure.reason, "events are lost");
    }
    if (file.size >= rotateAt && file.stats.isFile()) rotate();
  }

  function rotate(): void {
    rotateAt = Infinity;
    moveAside(path, mostBytes)
      .catch((error: unknown) => warnOnce("rotate", reasonOf(error), "it keeps growing"))
      .finally(() => {
        if (isClosed) return;
        followPath();
        ownUp();
        // If the file is still there, trying again with each event would slow every call.
        rotateAt = Math.max(mostBytes, file.size + mostBytes / 20);
      });
  }

  function release(): void {
    const last = held?.at(-1);
    if (held && last !== undefined) append(held.join("\n"), held.length, last);
    held = undefined;
  }

  return {
    write: (line) => (held ? void held.push(line) : append(line, 1, line)),
    together(work) {
      held = [];
      try {
        work();
      } finally {
        release();
      }
    },
    close() {
      release();
      endPeriod();
      clearTimeout(timer);
      isClosed = true;
      file.close();
    },
  };
}

function openAtStart(path: string, isPrivate: boolean): AppendedFile {
  try {
    return openAppended(path, isPrivate);
  } catch (error) {
    throw new UserError(`Cannot open the log file ${path} (MCP_LOG_FILE, --log-file): ${reasonOf(error)}.`);
  }
}

/** Under a lock, or a second process could put the new, empty file in place of the full one. */
async function moveAside(path: string, mostBytes: number): Promise<void> {
  const { tryLock } = await import("../system/fs/lock.ts");
  const real = realPath(path);
  const unlock = tryLock(`${real}.lock`, 5000);
  try {
    if (unlock && (statIfThere(real)?.size ?? 0) >= mostBytes) renameSync(real, `${real}.1`);
  } finally {
    unlock?.();
  }
}

function statIfThere(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
