/**
 * Writing into a file that cannot be replaced: it has hard links, or an owner that we cannot give, or is a mount point.
 * That takes several steps, so both contents are first saved in a journal, from which the next run finishes the write.
 */
import * as fs from "node:fs";
import { join } from "node:path";
import { isObject } from "../json.ts";
import { stateFolder } from "../self.ts";
import { reasonOf } from "../user-error.ts";
import { clearTemporaryFiles, isLeftOver, namesIn, processTag } from "./leftovers.ts";
import { replaceFile } from "./replace-file.ts";

const NEWLINE = 0x0a;

const journalFolder = (): string => join(stateFolder(), "unfinished");

/** `mode` is the one that the file has afterwards. */
export function overwriteFile(path: string, content: Uint8Array, mode: number): void {
  const old = fs.readFileSync(path);
  const journal = join(journalFolder(), `${processTag()}.journal`);
  try {
    fs.mkdirSync(journalFolder(), { recursive: true, mode: 0o700 });
    const header = Buffer.from(`${JSON.stringify({ path, mode, oldBytes: old.length })}\n`);
    replaceFile(journal, Buffer.concat([header, old, content]), { mode: 0o600 });
  } catch (error) {
    throw new Error(`it must be written in place, and ${journalFolder()} cannot hold a copy (${reasonOf(error)})`);
  }
  try {
    writeInto(path, content, mode);
  } catch (error) {
    if (!fs.readFileSync(path).equals(old)) writeInto(path, old, mode);
    fs.rmSync(journal);
    throw error;
  }
  fs.rmSync(journal);
}

/** Finishes each write that a kill cut short. A file that someone has changed since is left alone. */
export function finishInterruptedWrites(): void {
  clearTemporaryFiles(journalFolder());
  for (const name of namesIn(journalFolder()).filter((each) => each.endsWith(".journal"))) {
    const journal = join(journalFolder(), name);
    try {
      if (!isLeftOver(journal, name.replace(".journal", ""))) continue;
      finish(fs.readFileSync(journal));
      fs.rmSync(journal);
    } catch {
      // Another run has finished it, or the file is out of reach for now.
    }
  }
}

function finish(journal: Buffer): void {
  const start = journal.indexOf(NEWLINE) + 1;
  const header: unknown = JSON.parse(journal.subarray(0, start).toString());
  if (!isObject(header)) return;
  const [path, mode, end] = [String(header.path), Number(header.mode), start + Number(header.oldBytes)];
  if (!fs.existsSync(path)) return;
  const [old, content, now] = [journal.subarray(start, end), journal.subarray(end), fs.readFileSync(path)];
  if (now.equals(old) || now.equals(content)) {
    setMode(path, mode);
    return;
  }
  const written = padded(content, old.length);
  const differsAt = now.findIndex((byte, at) => byte !== written[at]);
  const isCutShort =
    differsAt === -1 ? now.length >= old.length : now.subarray(differsAt).equals(old.subarray(differsAt));
  if (isCutShort) writeInto(path, content, mode);
}

function writeInto(path: string, content: Uint8Array, mode: number): void {
  try {
    fs.accessSync(path, fs.constants.W_OK);
  } catch {
    fs.chmodSync(path, mode | 0o200);
  }
  try {
    const file = fs.openSync(path, "r+");
    try {
      fs.writeFileSync(file, padded(content, fs.fstatSync(file).size));
      fs.ftruncateSync(file, content.length);
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
  } finally {
    setMode(path, mode);
  }
}

/** Blank lines cover the end of the old content, so that the file parses even before it is cut to its new length. */
function padded(content: Uint8Array, length: number): Buffer {
  return Buffer.concat([content, Buffer.alloc(Math.max(0, length - content.length), NEWLINE)]);
}

function setMode(path: string, mode: number): void {
  if ((fs.statSync(path).mode & 0o7777) !== mode) fs.chmodSync(path, mode);
}
