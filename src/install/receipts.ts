import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { StaleConfigError } from "../client-config/config-file.ts";
import { clearTemporaryFiles } from "../system/fs/leftovers.ts";
import { lock, type Unlock } from "../system/fs/lock.ts";
import { readText } from "../system/fs/read-file.ts";
import { realPath } from "../system/fs/real-path.ts";
import { writeFileSafely } from "../system/fs/write-file.ts";
import { isAlive } from "../system/process/process-tree.ts";
import { stateFolder } from "../system/self.ts";
import { reasonOf, UserError } from "../system/user-error.ts";

const receiptSchema = z.object({
  version: z.literal(1),
  client: z.string(),
  path: z.string(),
  /** The config without our edit; null when there was no file. */
  before: z.string().nullable(),
  after: z.string(),
  /** The highest folder that we made for the file. */
  madeFolder: z.string().optional(),
  backup: z.string().optional(),
  /** The process that means to undo a temporary edit. */
  pid: z.number().optional(),
});

/** What undoing an edit needs. It is saved before the edit, so that the undo can be finished after a kill. */
export type Receipt = z.infer<typeof receiptSchema>;

/** A config has one receipt for all that `install` did to it, and one for a temporary edit on top. */
export type ReceiptKind = "install" | "temporary";

export const HEARTBEAT_MS = 10_000;

const folder = (): string => join(stateFolder(), "receipts");

function receiptFile(kind: ReceiptKind, path: string): string {
  return join(folder(), `${createHash("sha256").update(realPath(path)).digest("hex").slice(0, 16)}.${kind}.json`);
}

export function readReceipt(kind: ReceiptKind, path: string): Receipt | undefined {
  const file = receiptFile(kind, path);
  return existsSync(file) ? parseReceipt(file) : undefined;
}

export function temporaryReceipts(): Receipt[] {
  const names = existsSync(folder()) ? readdirSync(folder()) : [];
  return names.filter((name) => name.endsWith(".temporary.json")).map((name) => parseReceipt(join(folder(), name)));
}

export function saveReceipt(kind: ReceiptKind, receipt: Receipt): void {
  writeFileSafely(receiptFile(kind, receipt.path), JSON.stringify(receipt), { mode: 0o600 });
}

export function dropReceipt(kind: ReceiptKind, path: string): void {
  rmSync(receiptFile(kind, path), { force: true });
}

/** Touches the receipt to show that its process still runs. The pid is not enough, as it is reused after a reboot. */
export function keepAlive(path: string): void {
  try {
    utimesSync(receiptFile("temporary", path), new Date(), new Date());
  } catch {
    // Another run has undone the edit.
  }
}

export function isAbandoned({ pid, path }: Receipt): boolean {
  const touched = statSync(receiptFile("temporary", path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return pid === undefined || !isAlive(pid) || Date.now() - touched > 6 * HEARTBEAT_MS;
}

/** Runs a read, edit and write while no other mcp-rig does. It is retried if the client writes the file meanwhile. */
export async function exclusively<T>(edit: () => T): Promise<T> {
  let unlock: Unlock;
  try {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    unlock = await lock(`${folder()}.lock`, 10_000);
  } catch (error) {
    throw new UserError(`Cannot keep the record that an undo needs in ${folder()}: ${reasonOf(error)}.`);
  }
  try {
    for (const each of [folder(), join(stateFolder(), "backups")]) clearTemporaryFiles(each);
    return retried(edit, 3);
  } finally {
    unlock();
  }
}

function retried<T>(edit: () => T, tries: number): T {
  try {
    return edit();
  } catch (error) {
    if (error instanceof StaleConfigError && tries > 1) return retried(edit, tries - 1);
    throw error;
  }
}

function parseReceipt(file: string): Receipt {
  const text = readText(file, "the record of an earlier install");
  try {
    return receiptSchema.parse(JSON.parse(text));
  } catch {
    throw new UserError(
      `${file}, the record of an earlier install, is damaged or from a newer mcp-rig. ` +
        `Delete it to go on; copies of your configs are in ${join(stateFolder(), "backups")}.`,
    );
  }
}
