import { isDeepStrictEqual } from "node:util";
import {
  backUp,
  type ConfigFile,
  refuseIfStale,
  removeConfigFile,
  writeConfigFile,
} from "../client-config/config-file.ts";
import type { ConfigText } from "../client-config/config-text.ts";
import { refuseReadOnly } from "../system/fs/write-file.ts";
import { dropReceipt, type Receipt, type ReceiptKind, saveReceipt } from "./receipts.ts";

/** A planned edit of one config file. It may or may not have been written yet. */
export interface Change {
  file: ConfigFile;
  next: ConfigText;
  /** We made the file, and nothing is left in it. */
  removesFile?: boolean;
  /** The file is written even if its text stays, to save it as plain UTF-8. */
  recodes?: boolean;
  /** What the user should know about it. */
  notes: string[];
  /** Where the file was copied first. */
  backup?: string;
}

export function changesAnything({ file, next, removesFile, recodes }: Change): boolean {
  if (removesFile) return file.bytes !== undefined;
  return recodes === true || next.text !== file.config.text;
}

/** The names of the servers that a change adds, replaces and removes. */
export function changedServers({ file, next }: Change): { added: string[]; updated: string[]; removed: string[] } {
  const old = file.config.servers;
  const names = [...next.servers.keys()];
  return {
    added: names.filter((name) => !old.has(name)),
    updated: names.filter((name) => old.has(name) && !isDeepStrictEqual(old.get(name), next.servers.get(name))),
    removed: [...old.keys()].filter((name) => !next.servers.has(name)),
  };
}

/** Throws if the change would touch a read-only file without `--force`. */
export function permitted(change: Change, force = false): Change {
  if (force || !changesAnything(change)) return change;
  refuseReadOnly(change.next.target.path, "Pass --force to edit it all the same; it stays read-only.");
  return change;
}

export function withBackup(change: Change): Change {
  const { bytes, config } = change.file;
  return bytes && changesAnything(change) ? { ...change, backup: backUp(config.target, bytes) } : change;
}

export function writeChange(change: Change, receipt?: Pick<Receipt, "madeFolder">): void {
  if (!changesAnything(change)) return;
  const { path } = change.next.target;
  refuseIfStale(change.file);
  if (change.removesFile) removeConfigFile(path, receipt?.madeFolder);
  else writeConfigFile(path, change.next.text);
}

/** Saves what an undo needs, then writes the change. If writing fails, the `earlier` receipt is put back. */
export function writeWithReceipt(change: Change, kind: ReceiptKind, receipt: Receipt, earlier?: Receipt): void {
  saveReceipt(kind, receipt);
  try {
    writeChange(change, earlier);
  } catch (error) {
    if (earlier) saveReceipt(kind, earlier);
    else dropReceipt(kind, receipt.path);
    throw error;
  }
}
