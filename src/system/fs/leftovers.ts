/** Temporary files and folders carry their process in their name, so that a later run can clear what a kill left. */
import { lstatSync, mkdtempSync, readdirSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { isAlive } from "../process/process-tree.ts";
import { hashOf } from "../random.ts";

const TEMPORARY_FILE = /^\..*\.mcp-rig-(\d+-[\da-z]+)\.tmp$/s;
const TEMPORARY_FOLDER = /^mcp-rig-(\d+-[\da-z]+)-\w{6}$/;
/** No write takes this long, so whoever has the process id by then is someone else. */
const LONGEST_WRITE_MS = 3_600_000;

let place: string | undefined;

/** Names this process. An id means something only on one machine and in one container, so the tag names those too. */
export function processTag(): string {
  place ??= hashOf(hostname() + pidNamespace()).toString(36);
  return `${process.pid}-${place}`;
}

/** Whether the process of a tag, or of a bare process id, is known to be gone. */
export function hasEnded(tag: string): boolean {
  const [pid, where] = tag.split("-");
  const isHere = where === undefined || processTag().endsWith(`-${where}`);
  return isHere && Number(pid) > 0 && !isAlive(Number(pid));
}

/** Whether the write that made this file is over. Ours is: writes are synchronous. */
export function isLeftOver(path: string, tag: string): boolean {
  return tag === processTag() || hasEnded(tag) || Date.now() - lstatSync(path).mtimeMs > LONGEST_WRITE_MS;
}

/** Where a file's next content is written before it takes the file's place. */
export function temporaryPathFor(path: string): string {
  return join(dirname(path), `.${basename(path).slice(0, 60)}.mcp-rig-${processTag()}.tmp`);
}

/** Removes the temporary files that killed processes left in a folder. */
export function clearTemporaryFiles(folder: string): void {
  clear(folder, TEMPORARY_FILE, isLeftOver);
}

/** A new private folder in the system's temporary folder. Those of killed processes go. */
export function makeTemporaryFolder(): string {
  clear(tmpdir(), TEMPORARY_FOLDER, (path, tag) => hasEnded(tag) && isOurs(path));
  return realpathSync(mkdtempSync(join(tmpdir(), `mcp-rig-${processTag()}-`)));
}

function clear(folder: string, pattern: RegExp, goes: (path: string, tag: string) => boolean): void {
  for (const name of namesIn(folder)) {
    const tag = pattern.exec(name)?.[1];
    try {
      if (tag && goes(join(folder, name), tag)) rmSync(join(folder, name), { recursive: true, force: true });
    } catch {
      // It is gone already, or another user's.
    }
  }
}

/** Nothing for a folder that is missing or cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function isOurs(path: string): boolean {
  return process.getuid === undefined || lstatSync(path).uid === process.getuid();
}

function pidNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}
