import { parseJson } from "../system/json.ts";
import type { RigEvent } from "./schema.ts";
import type { Sink } from "./writer.ts";

export interface MemorySink extends Sink {
  /** The events held, oldest first. */
  events(): RigEvent[];
  /** How many older events were let go to stay within the bound. */
  dropped(): number;
  clear(): void;
}

const BLOCK_LENGTH = 65_536;

/**
 * Keeps the latest events, up to about `mostBytes` of JSON, for the library and the control routes. They are packed
 * into blocks of bytes: held as strings, they would take several times their size and slow every collection.
 */
export function memorySink(mostBytes = Number.POSITIVE_INFINITY): MemorySink {
  const blockLength = Math.min(BLOCK_LENGTH, mostBytes / 8);
  let blocks: { bytes: Buffer; count: number }[] = [];
  let size = 0;
  let latest: string[] = [];
  let latestLength = 0;
  let dropped = 0;
  let wasCleared = false;

  function pack(): void {
    const bytes = Buffer.from(latest.join("\n"));
    blocks.push({ bytes, count: latest.length });
    size += bytes.length;
    latest = [];
    latestLength = 0;
    while (size > mostBytes && blocks.length > 1) {
      const oldest = blocks.shift();
      size -= oldest?.bytes.length ?? 0;
      dropped += oldest?.count ?? 0;
    }
  }

  return {
    write(line) {
      latest.push(wasCleared ? `${line.slice(0, -1)},"after_reset":true}` : line);
      wasCleared = false;
      latestLength += line.length;
      if (latestLength >= blockLength) pack();
    },
    events: () =>
      [...blocks.flatMap(({ bytes }) => bytes.toString().split("\n")), ...latest].map(
        (line) => parseJson(line) as RigEvent,
      ),
    dropped: () => dropped,
    clear() {
      blocks = [];
      latest = [];
      size = latestLength = dropped = 0;
      wasCleared = true;
    },
  };
}
