import * as fs from "node:fs";
import { dirname } from "node:path";
import { isOpenToAll, PRIVATE_FILE, PRIVATE_FOLDER } from "../system/fs/private.ts";
import { warn } from "../system/terminal/print.ts";
import { codeOf, reasonOf } from "../system/user-error.ts";
import { CUT_MARK } from "./gap-line.ts";

const LF = 0x0a;

/** One open file that takes whole lines. Other processes may append to it too. */
export interface AppendedFile {
  /** As it was when it was opened. */
  readonly stats: fs.BigIntStats;
  /** The least that it holds, unless somebody emptied it. */
  size: number;
  /** Writes lines, given without the last line end, in one go. If that fails, it says how many of them are whole. */
  append(lines: string): { whole: number; reason: string } | undefined;
  close(): void;
}

/** Opens a file to append to, and creates it and its folder if need be. */
export function openAppended(path: string, isPrivate: boolean): AppendedFile {
  const file = open(path, isPrivate);
  const stats = fs.fstatSync(file, { bigint: true });
  if (stats.isDirectory()) {
    // Windows opens a folder, and fails only the first write.
    fs.closeSync(file);
    throw Object.assign(new Error(`${path} is a folder`), { code: "EISDIR" });
  }
  if (isPrivate && stats.isFile() && isOpenToAll(fs.fstatSync(file))) makePrivate(path, file);
  let torn = endsMidLine(path, file);

  return {
    stats,
    size: Number(stats.size),
    append(lines) {
      const text = `${torn ? "\n" : ""}${lines}\n`;
      let written: number;
      try {
        written = fs.writeSync(file, text);
      } catch (error) {
        if (!torn && stats.isFile()) torn = markCut(path, stats);
        return { whole: 0, reason: reasonOf(error) };
      }
      this.size += written;
      const start = Number(torn);
      torn = false;
      if (written === Buffer.byteLength(text)) return undefined;
      const bytes = Buffer.from(text);
      // A cut at either side of a line end tears no line, so it would leave no sign.
      if (bytes[written] === LF) this.size -= cutOffLastByte(file, this.size);
      torn = bytes[written - 1] !== LF || markCut(path, stats);
      const whole = bytes.subarray(start, written).reduce((sum, byte) => sum + Number(byte === LF), 0);
      return { whole, reason: "a write was cut short, as on a full disk" };
    },
    close: () => fs.closeSync(file),
  };
}

/** NTFS gives files numbers of 64 bits, and as doubles those of two neighbours can be equal. */
export function isSameFile(a: fs.BigIntStats, b: fs.BigIntStats): boolean {
  return a.ino === b.ino && a.dev === b.dev;
}

function open(path: string, isPrivate: boolean): number {
  const attempt = (): number => fs.openSync(path, "a", isPrivate ? PRIVATE_FILE : 0o666);
  try {
    return attempt();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    fs.mkdirSync(dirname(path), { recursive: true, mode: isPrivate ? PRIVATE_FOLDER : 0o777 });
    return attempt();
  }
}

function makePrivate(path: string, file: number): void {
  if (process.platform === "win32") return; // There a file has its folder's access list, and no mode.
  try {
    fs.fchmodSync(file, PRIVATE_FILE);
  } catch (error) {
    warn(`Other users can read the log file ${path}, and it cannot be made private: ${reasonOf(error)}.`);
  }
}

/** After a full disk or a power cut the file may end inside a line, which would swallow our first event. */
function endsMidLine(path: string, file: number): boolean {
  const { size } = fs.fstatSync(file);
  // A file that grew meanwhile was only caught in the middle of another process's write.
  return (
    size > 0 && withFile(path, "r", (reader) => byteAt(reader, size - 1) !== LF && fs.fstatSync(file).size === size)
  );
}

/** Leaves a sign that events are missing, in a way that needs no space. Says whether the last line now lacks its end. */
function markCut(path: string, ours: fs.BigIntStats): boolean {
  return withFile(path, "r+", (file) => {
    const stats = fs.fstatSync(file, { bigint: true });
    const last = Number(stats.size) - 1;
    if (!isSameFile(stats, ours) || last < 0) return false;
    if (byteAt(file, last) === LF) fs.writeSync(file, CUT_MARK, last);
    return true;
  });
}

/** Tears the last line, unless another process has written after it. Gives how many bytes went. */
function cutOffLastByte(file: number, size: number): number {
  try {
    if (fs.fstatSync(file).size !== size) return 0;
    fs.ftruncateSync(file, size - 1);
    return 1;
  } catch {
    return 0;
  }
}

function byteAt(file: number, position: number): number | undefined {
  const byte = new Uint8Array(1);
  fs.readSync(file, byte, 0, 1, position);
  return byte[0];
}

function withFile(path: string, flags: string, ask: (file: number) => boolean): boolean {
  let file: number | undefined;
  try {
    file = fs.openSync(path, flags);
    return ask(file);
  } catch {
    return false;
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
}
