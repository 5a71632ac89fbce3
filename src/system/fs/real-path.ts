import { lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** Where a path leads through its links. It is the same before and after the file and its folders are made. */
export function realPath(path: string): string {
  const known = bySystem(path);
  if (known !== undefined) return known;
  if (dirname(path) === path || !canLookAt(path)) return path;
  const folder = realPath(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/**
 * Bun opens the file and asks for its name, and so gives its new name if another process has just moved or replaced it.
 * Its answer counts only if the name is the one that the path leads to. Inodes cannot tell, since they are used again.
 */
function bySystem(path: string): string | undefined {
  try {
    const real = realpathSync(path);
    return statSync(path).isDirectory() || isSpellingOf(lastName(path), basename(real)) ? real : undefined;
  } catch {
    return undefined;
  }
}

function lastName(path: string): string {
  if (!lstatSync(path).isSymbolicLink()) return basename(path);
  return lastName(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** Some file systems ignore case and how accents are written, and Windows has short names such as `CLAUDE~1.JSO`. */
function isSpellingOf(typed: string, name: string): boolean {
  const plain = (text: string): string => text.normalize().toLowerCase();
  return plain(typed) === plain(name) || (process.platform === "win32" && /~\d/.test(typed));
}

function canLookAt(path: string): boolean {
  try {
    statSync(path, { throwIfNoEntry: false });
    return true;
  } catch {
    return false;
  }
}

/** A file that cannot be reached does not count as missing, or a caller would take it for empty and overwrite it. */
export function isMissing(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}
