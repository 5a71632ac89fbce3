import { isUtf8 } from "node:buffer";
import { existsSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ConfigTarget } from "../clients/known.ts";
import { decodeText, detectEncoding, readBytes } from "../system/fs/read-file.ts";
import { isMissing, realPath } from "../system/fs/real-path.ts";
import { whileHeldOpen } from "../system/fs/replace-file.ts";
import { writeFileSafely } from "../system/fs/write-file.ts";
import { stateFolder } from "../system/self.ts";
import { reasonOf, UserError } from "../system/user-error.ts";
import { type ConfigText, parseConfig } from "./config-text.ts";

/** A config as it is on disk. */
export interface ConfigFile {
  /** `undefined` when there is no such file. */
  bytes: Buffer | undefined;
  config: ConfigText;
  /** Its encoding, unless that is plain UTF-8. */
  savedAs: "UTF-16" | "UTF-8 with a byte-order mark" | undefined;
}

/** Throws `BrokenConfigError` for a file that does not parse. A missing file is an empty config. */
export function readConfigFile(target: ConfigTarget): ConfigFile {
  if (isMissing(target.path)) return { bytes: undefined, config: parseConfig(target, ""), savedAs: undefined };
  if (existsSync(target.path) && !statSync(target.path).isFile()) {
    throw new UserError(`${target.path} is not a file. Give --client-config the path of the config file itself.`);
  }
  const bytes = readBytes(target.path, "the client config");
  if (detectEncoding(bytes) !== "utf-8")
    return { bytes, config: parseConfig(target, decodeText(bytes)), savedAs: "UTF-16" };
  const text = decodeLosslessly(bytes);
  const savedAs = text.startsWith("\ufeff") ? "UTF-8 with a byte-order mark" : undefined;
  return { bytes, config: parseConfig(target, text.replace(/^\ufeff+/, "")), savedAs };
}

/** The client wrote to its config between our reading and our writing. */
export class StaleConfigError extends UserError {}

export function refuseIfStale({ bytes, config: { target } }: ConfigFile): void {
  const now = isMissing(target.path) ? undefined : readBytes(target.path, "the client config");
  if (now && bytes ? now.equals(bytes) : now === bytes) return;
  throw new StaleConfigError(
    `${target.path} changes while it is being edited. Quit ${target.client.title} and try again.`,
  );
}

/** A new file is private, since configs come to hold keys. */
export function writeConfigFile(path: string, text: string): void {
  // Whether a read-only config may be edited is settled when the edit is planned.
  writeFileSafely(path, encodeLosslessly(text), existsSync(path) ? { force: true } : { mode: 0o600 });
}

/** Removes the file, not a link to it, and then the empty folders up to and including `madeFolder`. */
export function removeConfigFile(path: string, madeFolder: string | undefined): void {
  const file = realPath(path);
  try {
    whileHeldOpen(() => rmSync(file, { force: true }));
  } catch (error) {
    throw new UserError(`Cannot remove ${file}: ${reasonOf(error)}.`, { cause: error });
  }
  try {
    for (let folder = dirname(file); madeFolder && folder.startsWith(madeFolder); folder = dirname(folder)) {
      rmdirSync(folder);
    }
  } catch {
    // Something else has been put there since.
  }
}

/** The highest folder that writing this file would create. */
export function firstMissingFolder(path: string): string | undefined {
  let missing: string | undefined;
  for (let at = dirname(realPath(path)); !existsSync(at) && at !== missing; at = dirname(at)) missing = at;
  return missing;
}

/** Saves a copy that only the user can read, outside any project, and gives its path. */
export function backUp({ client, path }: ConfigTarget, bytes: Buffer): string {
  const time = new Date().toISOString().replace(/[-:]/g, "");
  const backup = join(stateFolder(), "backups", `${client.name}-${time}-${basename(path)}.bak`);
  writeFileSafely(backup, bytes, { mode: 0o600 });
  return backup;
}

/** A byte that is not UTF-8, such as an accent saved in Windows-1252, is carried as the lone surrogate at this base. */
const STRAY_BYTES = 0xdc00;

/** Where a config's text first has such a byte. */
export function firstStrayByte(text: string): number | undefined {
  return /[\udc80-\udcff]/u.exec(text)?.index;
}

function decodeLosslessly(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(/[\x80-\xff]+/g, (run) => {
    const part = Buffer.from(run, "latin1");
    return isUtf8(part)
      ? part.toString()
      : Array.from(part, (byte) => String.fromCharCode(STRAY_BYTES + byte)).join("");
  });
}

function encodeLosslessly(text: string): Buffer {
  const parts = text.split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    parts.map((part, at) => (at % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - STRAY_BYTES))),
  );
}
