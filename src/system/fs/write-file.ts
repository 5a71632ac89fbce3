import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { reasonOf, UserError } from "../user-error.ts";
import { realPath } from "./real-path.ts";

/**
 * Replaces a file in one step, so that a reader or a crash never meets half of it. Its folder is created.
 * A symbolic link keeps pointing at the file, and the file keeps its owner and, unless `mode` is given, its mode.
 */
export function writeFileSafely(path: string, content: string | Uint8Array, options: { mode?: number } = {}): void {
  let temporary: string | undefined;
  try {
    const before = fs.statSync(path, { throwIfNoEntry: false });
    if (before && !before.isFile()) {
      fs.writeFileSync(path, content); // A device or pipe, such as /dev/stdout, must not be replaced.
      return;
    }
    const target = realPath(resolve(path));
    fs.mkdirSync(dirname(target), { recursive: true });
    const mode = options.mode ?? (before && before.mode & 0o7777);
    const name = join(dirname(target), `.${basename(target)}.${crypto.randomUUID().slice(0, 8)}.tmp`);
    const file = fs.openSync(name, "wx", mode);
    temporary = name;
    try {
      fs.writeFileSync(file, content);
      if (mode !== undefined) fs.fchmodSync(file, mode);
      if (before && process.getuid?.() === 0) fs.fchownSync(file, before.uid, before.gid);
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
    fs.renameSync(temporary, target);
  } catch (error) {
    if (temporary) fs.rmSync(temporary, { force: true });
    throw new UserError(`Cannot write ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}
