import { closeSync, fstatSync, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { warn } from "../system/terminal/print.ts";
import { codeOf, reasonOf, UserError } from "../system/user-error.ts";
import type { Sink } from "./writer.ts";

/**
 * Appends whole lines with each write, so that processes sharing the file never tear a line, and a killed process
 * loses nothing. A file that fails later gives one warning and is tried again with each event.
 */
export function logFileSink(path: string): Sink {
  const file = open(path);
  let torn = endsMidLine(path, file);
  let warned = false;
  let held: string[] | undefined;

  function append(lines: string): void {
    try {
      const text = `${torn ? "\n" : ""}${lines}\n`;
      const written = writeSync(file, text);
      torn = written < Buffer.byteLength(text);
      if (torn) throw new Error("it took only a part of an event");
    } catch (error) {
      if (!warned) warn(`Cannot write to the log file ${path}: ${reasonOf(error)}. Serving goes on; events are lost.`);
      warned = true;
    }
  }

  function release(): void {
    if (held?.length) append(held.join("\n"));
    held = undefined;
  }

  return {
    write: (line) => (held ? void held.push(line) : append(line)),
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
      closeSync(file);
    },
  };
}

function open(path: string): number {
  try {
    try {
      return openSync(path, "a");
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      mkdirSync(dirname(path), { recursive: true });
      return openSync(path, "a");
    }
  } catch (error) {
    throw new UserError(`Cannot open the log file ${path} (MCP_LOG_FILE, --log-file): ${reasonOf(error)}.`);
  }
}

/** After a full disk or a power cut the file may end inside a line, which would swallow our first event. */
function endsMidLine(path: string, file: number): boolean {
  const { size } = fstatSync(file);
  if (size === 0) return false;
  let reader: number | undefined;
  try {
    reader = openSync(path, "r");
    const last = new Uint8Array(1);
    readSync(reader, last, 0, 1, size - 1);
    // A file that grew meanwhile was only caught in the middle of another process's write.
    return last[0] !== 0x0a && fstatSync(file).size === size;
  } catch {
    return false;
  } finally {
    if (reader !== undefined) closeSync(reader);
  }
}
