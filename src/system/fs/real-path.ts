import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** Where a path leads through its links. It is the same before and after the file and its folders are made. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (dirname(path) === path || !isMissing(path)) return path;
  const folder = realPath(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** A file that cannot be reached does not count as missing, or a caller would take it for empty and overwrite it. */
export function isMissing(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}
