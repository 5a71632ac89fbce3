import { createReadStream, type Stats, statSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { resolve } from "node:path";
import type { LineSplitter } from "../system/lines.ts";
import { sleep } from "../system/time.ts";
import { codeOf, reasonOf, UserError } from "../system/user-error.ts";
import { type GapFinder, gapFinder } from "./gaps.ts";
import { type EventHandler, type LogDecoder, type LogFile, logDecoders } from "./log-decoder.ts";
import type { LogEvent } from "./log-event.ts";

const STDIN = "-";
const CHUNK_BYTES = 256 * 1024;
const POLL_MS = 100;

export interface ReadOptions {
  /** Hands over a `gap` wherever a run lacks events, whatever the sign of it, in place of those that writers left. */
  gaps?: boolean;
}

/**
 * Hands over each event of these logs without holding them in memory; `-` is stdin. It reads our own logs, those of
 * `claude-desktop-mcp`, and a client's log with our stderr in it. Lines that give no event are counted.
 *
 * @example
 * const files = await readLogs(["logs/full.jsonl"], (event) => print(eventLine(event)));
 */
export async function readLogs(
  paths: readonly string[],
  onEvent: EventHandler,
  options: ReadOptions = {},
): Promise<LogFile[]> {
  const reader = readerFor(paths, onEvent, options);
  const decoders = logDecoders(distinct(paths), reader.add, reader.odd);
  for (const decoder of await oldestFirst(decoders)) await readToEnd(decoder);
  reader.end();
  return decoders.map(({ file }) => file);
}

/** Every event of a log that is small enough to hold. */
export async function readEvents(...paths: string[]): Promise<LogEvent[]> {
  const events: LogEvent[] = [];
  await readLogs(paths, (event) => events.push(event));
  return events;
}

export interface FollowOptions extends ReadOptions {
  /** Ends the following, after one last read. */
  signal: AbortSignal;
  /** `end` leaves out what the files hold at the moment of the call. The default is `start`. */
  from?: "start" | "end";
}

/**
 * Like `readLogs`, but waits for more until the signal aborts. A file may appear later, be emptied or be replaced.
 * Pipes are read to their end, and when there are only pipes, that ends the following.
 */
export async function followLogs(
  paths: readonly string[],
  onEvent: EventHandler,
  options: FollowOptions,
): Promise<LogFile[]> {
  const reader = readerFor(paths, onEvent, options);
  const decoders = logDecoders(distinct(paths), reader.add, reader.odd);
  // What the files already hold is read in turn, or the newer half of a rotated log would seem to lack its start.
  let turn = Promise.resolve();
  const following = (options.from === "end" ? decoders : await oldestFirst(decoders)).map((decoder) => {
    let caughtUp = (): void => {};
    const start = turn;
    turn = new Promise((resolve) => {
      caughtUp = resolve;
    });
    return follow(decoder, options, start, caughtUp).finally(caughtUp);
  });
  await Promise.all(following);
  reader.end();
  return decoders.map(({ file }) => file);
}

function readerFor(paths: readonly string[], onEvent: EventHandler, { gaps, from }: Partial<FollowOptions>): GapFinder {
  if (gaps) return gapFinder(onEvent, { severalLogs: paths.length > 1, fromEnd: from === "end" });
  return { add: (event) => onEvent(event), odd() {}, end() {} };
}

function distinct(paths: readonly string[]): string[] {
  return [...new Map(paths.map((path) => [resolve(path), path])).values()];
}

/** A client rotates its log in the middle of a run, and a shell's `*` names the newer half first. */
async function oldestFirst(decoders: readonly LogDecoder[]): Promise<readonly LogDecoder[]> {
  if (decoders.length < 2) return decoders;
  const timed: { decoder: LogDecoder; time: number }[] = [];
  for (const decoder of decoders) timed.push({ decoder, time: await firstTimeIn(decoder.file.path) });
  return timed.sort((a, b) => a.time - b.time).map(({ decoder }) => decoder);
}

async function firstTimeIn(path: string): Promise<number> {
  if (path === STDIN || !statIfThere(path)?.isFile()) return 0;
  const file = await open(path).catch((error: unknown) => refuse(path, error));
  const head = await bytesAt(file, path, 0, 4096).finally(() => file.close());
  return Date.parse(/\d{4}-\d\d-\d\dT[\d:.]+Z/.exec(head.toString("latin1"))?.[0] ?? "") || 0;
}

async function readToEnd(decoder: LogDecoder, signal?: AbortSignal): Promise<void> {
  const { path } = decoder.file;
  const lines = decoder.open();
  const stream = path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const chunks: AsyncIterator<Buffer> = stream[Symbol.asyncIterator]();
  const stop = (): void => void stream.destroy();
  signal?.addEventListener("abort", stop, { once: true });
  try {
    for (;;) {
      const next = await chunks.next().catch((error: unknown) => (signal?.aborted ? undefined : refuse(path, error)));
      if (!next || next.done) return lines.end();
      lines.push(next.value);
    }
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}

/** How far a followed file has been read. */
interface Place {
  inode: number;
  position: number;
  lines: LineSplitter;
  /** The last bytes read. When they are no longer there, the file was emptied and has grown again. */
  tail: Buffer;
}

async function follow(
  decoder: LogDecoder,
  { signal, from }: FollowOptions,
  start: Promise<void>,
  caughtUp: () => void,
): Promise<void> {
  const { path } = decoder.file;
  const before = path === STDIN ? undefined : statIfThere(path);
  if (path === STDIN || (before && !before.isFile())) {
    caughtUp();
    return readToEnd(decoder, signal);
  }

  const placeAt = (inode: number, position: number): Place => ({
    inode,
    position,
    lines: decoder.open(),
    tail: Buffer.alloc(0),
  });
  let place = placeAt(before?.ino ?? 0, from === "end" ? (before?.size ?? 0) : 0);

  async function catchUp(file: FileHandle): Promise<void> {
    const { ino, size } = await file.stat();
    const sameTail = async (): Promise<boolean> =>
      (await bytesAt(file, path, place.position - place.tail.length, place.tail.length)).equals(place.tail);
    if (ino !== place.inode || size < place.position || !(await sameTail())) {
      place.lines.end();
      place = placeAt(ino, 0);
    }
    while (place.position < size) {
      const chunk = await bytesAt(file, path, place.position, Math.min(CHUNK_BYTES, size - place.position));
      if (chunk.length === 0) return;
      place.position += chunk.length;
      place.tail = chunk.subarray(-256);
      place.lines.push(chunk);
    }
  }

  await start;
  /** Stays open until the next look, so that what it got just before it was rotated away is read too. */
  let latest: FileHandle | undefined;
  try {
    for (;;) {
      const isLast = signal.aborted;
      const file = await open(path).catch((error: unknown) => (isMissing(error) ? undefined : refuse(path, error)));
      const old = latest;
      latest = file ?? old;
      if (old) await catchUp(old).finally(() => file && old.close());
      if (file) await catchUp(file);
      caughtUp();
      if (isLast) return place.lines.end();
      await sleep(POLL_MS, signal).catch(() => {});
    }
  } finally {
    await latest?.close();
  }
}

function bytesAt(file: FileHandle, path: string, position: number, length: number): Promise<Buffer> {
  return file.read(Buffer.allocUnsafe(length), 0, length, position).then(
    ({ buffer, bytesRead }) => buffer.subarray(0, bytesRead),
    (error: unknown) => refuse(path, error),
  );
}

function statIfThere(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    return isMissing(error) ? undefined : refuse(path, error);
  }
}

function isMissing(error: unknown): boolean {
  return codeOf(error) === "ENOENT";
}

function refuse(path: string, error: unknown): never {
  throw new UserError(`Cannot read the log ${path}: ${reasonOf(error)}.`, { cause: error });
}
