import * as fs from "node:fs";
import { codeOf } from "../user-error.ts";
import { temporaryPathFor } from "./leftovers.ts";

/** On Windows a rename fails while a virus scanner, an indexer or a client has the file open. */
const HELD_OPEN = new Set<unknown>(["EPERM", "EACCES", "EBUSY"]);
const RETRY_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/** Puts a new file in the place of `path` in one step. If that fails, nothing has changed. */
export function replaceFile(
  path: string,
  content: Uint8Array,
  { mode, owner }: { mode?: number; owner?: { uid: number; gid: number } },
): void {
  const temporary = temporaryPathFor(path);
  fs.rmSync(temporary, { force: true });
  const file = fs.openSync(temporary, "wx", mode);
  try {
    try {
      const made = fs.fstatSync(file);
      // Before the mode, since a change of owner clears some of its bits.
      if (owner && (owner.uid !== made.uid || owner.gid !== made.gid)) fs.fchownSync(file, owner.uid, owner.gid);
      fs.writeFileSync(file, content);
      if (mode !== undefined) fs.fchmodSync(file, mode);
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
    whileHeldOpen(() => fs.renameSync(temporary, path));
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** Tries a file operation again, for up to 2.5 s, while Windows refuses it because another program has the file open. */
export function whileHeldOpen(operation: () => void, platform: string = process.platform): void {
  for (const waitMs of platform === "win32" ? RETRY_MS : []) {
    try {
      operation();
      return;
    } catch (error) {
      if (!HELD_OPEN.has(codeOf(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
  operation();
}
