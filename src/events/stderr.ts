import { stdioWriter } from "../system/terminal/stdio-writer.ts";
import { gapLine, STDERR_UNREAD } from "./gap-line.ts";
import type { Sink } from "./writer.ts";

const BATCH_MS = 10;
const BATCH_LENGTH = 65_536;
const MOST_UNREAD = 1024 * 1024;
const IDLE_MS = 1000;

/**
 * Writes events to stderr in batches, and never waits for it. A client may leave stderr unread: past 1 MiB of
 * unread text, events are left off it, and the next one that fits says how many in `stderr_dropped`.
 * If none comes, a `gap` event says it.
 */
export function stderrSink(): Sink {
  let batch = "";
  let timer: ReturnType<typeof setTimeout> | undefined;
  let unread = 0;
  let dropped = 0;
  /** The latest event that was left off, until something has said so. */
  let untold: string | undefined;
  let idle: ReturnType<typeof setTimeout> | undefined;

  function tellAndFlush(): void {
    clearTimeout(idle);
    if (untold) batch += `${gapLine(untold, STDERR_UNREAD, dropped)}\n`;
    untold = undefined;
    flush();
  }

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (batch === "") return;
    const { length } = batch;
    unread += length;
    stdioWriter("stderr").write(batch, () => {
      unread -= length;
      if (untold && unread === 0) idle = setTimeout(tellAndFlush, IDLE_MS).unref();
    });
    batch = "";
  }

  return {
    write(line) {
      if (unread > MOST_UNREAD) {
        dropped++;
        untold = line;
        return;
      }
      batch += dropped === 0 ? `${line}\n` : `${line.slice(0, -1)},"stderr_dropped":${dropped}}\n`;
      dropped = 0;
      untold = undefined;
      if (batch.length > BATCH_LENGTH) flush();
      else timer ??= setTimeout(flush, BATCH_MS);
    },
    close: tellAndFlush,
  };
}
