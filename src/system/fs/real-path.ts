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

/** Bun opens the file and asks for its name, and so gives its new name if another process has just moved or replaced it. */
function bySystem(path: string): string | undefined {
  try {
    const real = realpathSync(path);
    return statSync(real, { bigint: true }).ino === statSync(path, { bigint: true }).ino ? real : undefined;
  } catch {
    return undefined;
  }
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
