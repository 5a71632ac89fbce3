import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf, reasonOf, UserError } from "../user-error.ts";
import { clearTemporaryFiles } from "./leftovers.ts";
import { finishInterruptedWrites, overwriteFile } from "./overwrite-file.ts";
import { isOpenToAll, PRIVATE_FILE, PRIVATE_FOLDER } from "./private.ts";
import { realPath } from "./real-path.ts";
import { replaceFile } from "./replace-file.ts";

/** The folder takes no new file, the owner cannot be given, or the file is mounted or held open. */
const CANNOT_REPLACE = new Set<unknown>(["EACCES", "EPERM", "EBUSY", "EROFS", "EINVAL", "EXDEV"]);

const tidied = new Set<string>();

export interface WriteOptions {
  /** In place of the mode that the file has. */
  mode?: number;
  /** Writes a read-only file too. It stays read-only. */
  force?: boolean;
  /** For its owner only, as are the folders made for it. A file that was shared with a group alone stays so. */
  isPrivate?: boolean;
}

/**
 * Writes a file so that a kill never leaves half of it for good. Its folder is created.
 * The file keeps its symbolic and hard links, its owner and its mode. One that is read-only is refused.
 */
export function writeFileSafely(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  if (!options.force) refuseReadOnly(path, "Make it writable, or name another file.");
  try {
    const before = fs.statSync(path, { throwIfNoEntry: false });
    if (before?.isDirectory()) throw Object.assign(new Error(), { code: "EISDIR" }); // Windows names other causes.
    if (before && !before.isFile()) {
      fs.writeFileSync(path, content); // A device or pipe, such as /dev/stdout, must not be replaced.
      return;
    }
    const target = realPath(resolve(path));
    if (!tidied.has(dirname(target))) clearAfterKill(target);
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    const mustClose = options.isPrivate && (!before || isOpenToAll(before));
    const mode = options.mode ?? (mustClose ? (before?.mode ?? 0o666) & PRIVATE_FILE : undefined);
    if (before) rewrite(target, bytes, before, mode ?? before.mode & 0o7777);
    else {
      fs.mkdirSync(dirname(target), { recursive: true, mode: mode === PRIVATE_FILE ? PRIVATE_FOLDER : 0o777 });
      replaceFile(target, bytes, { mode });
    }
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${writeFailure(error)}.`, { cause: error });
  }
}

/** Throws, with `advice`, if the file is marked read-only or this user may not write to it. Root is held to the mark too. */
export function refuseReadOnly(path: string, advice: string): void {
  if (isReadOnlyFile(path)) throw new UserError(`${path} is read-only, so it was left as it is. ${advice}`);
}

/** Finishes or removes what a killed write left of a file. Call it before reading a file in order to change it. */
export function clearAfterKill(path: string): void {
  const folder = dirname(realPath(resolve(path)));
  finishInterruptedWrites();
  clearTemporaryFiles(folder);
  tidied.add(folder);
}

function rewrite(path: string, content: Uint8Array, before: fs.Stats, mode: number): void {
  try {
    if (before.nlink <= 1) {
      replaceFile(path, content, { mode, owner: before });
      return;
    }
  } catch (error) {
    if (!CANNOT_REPLACE.has(codeOf(error))) throw error;
  }
  overwriteFile(path, content, mode);
}

export function isReadOnlyFile(path: string): boolean {
  try {
    const stats = fs.statSync(path);
    if (!stats.isFile()) return false;
    if ((stats.mode & 0o222) === 0) return true;
  } catch {
    return false; // Writing will say what is wrong with the path.
  }
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

function writeFailure(error: unknown): string {
  const code = codeOf(error);
  if (code === "EBUSY") return "another program holds it open";
  const mayBeOpen = process.platform === "win32" && (code === "EPERM" || code === "EACCES");
  return reasonOf(error) + (mayBeOpen ? ", or another program holds it open" : "");
}
