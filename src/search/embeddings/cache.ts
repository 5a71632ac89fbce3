/**
 * Vectors on disk, by the hash of their text. A file is written once, in one step, and named by its checksum, so
 * processes need no lock and a damaged file is known. It holds the model's mark, then a key and a vector for each text.
 */
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { readFile, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { clearTemporaryFiles, namesIn } from "../../system/fs/leftovers.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../system/fs/private.ts";
import { replaceFile } from "../../system/fs/replace-file.ts";
import { isSameModel, type Vector, vectorOf } from "./vector.ts";

const FILE_NAME = /^[\da-f]{32}\.v1$/;
const HEADER_BYTES = 4;
const KEY_BYTES = 16;
const UNUSED_MS = 90 * 86_400_000;

export interface Cached {
  vectors: Map<string, Vector>;
  /** The mark of another model, if the folder holds only such vectors. */
  otherMark?: Vector;
}

/** Each endpoint and model has a folder of its own. */
export function cacheFolder(root: string, url: URL, model = ""): string {
  return join(root, hashOf(JSON.stringify([url.href, model])));
}

/** The vectors that the model with this mark gave for any of these texts. Damaged and long unused files are removed. */
export async function readCache(folder: string, mark: Vector, texts: readonly string[]): Promise<Cached> {
  const wanted = new Map(texts.map((text) => [hashOf(text), text]));
  const vectors = new Map<string, Vector>();
  let otherMark: Vector | undefined;
  let hasOurs = false;

  async function read(name: string): Promise<void> {
    const path = join(folder, name);
    const bytes = await readFile(path);
    if (nameOf(bytes) !== name) return rm(path);
    const size = bytes.readUInt32LE();
    const vectorAt = (at: number): Vector => vectorOf(new Int8Array(bytes.subarray(at, at + size)));
    const isOurs = isSameModel(mark, vectorAt(HEADER_BYTES));
    if (isOurs) hasOurs = true;
    else otherMark = vectorAt(HEADER_BYTES);
    const before = vectors.size;
    for (let at = HEADER_BYTES + size; isOurs && at < bytes.length; at += KEY_BYTES + size) {
      const text = wanted.get(bytes.toString("hex", at, at + KEY_BYTES));
      if (text !== undefined) vectors.set(text, vectorAt(at + KEY_BYTES));
    }
    if (vectors.size > before) await utimes(path, new Date(), new Date());
    else if (Date.now() - (await stat(path)).mtimeMs > UNUSED_MS) await rm(path);
  }

  clearTemporaryFiles(folder);
  // A file that cannot be read, or that another process has just removed, only means texts to embed again.
  for (const name of namesIn(folder)) if (FILE_NAME.test(name)) await read(name).catch(() => {});
  return { vectors, otherMark: hasOurs ? undefined : otherMark };
}

export function writeCache(folder: string, mark: Vector, entries: readonly (readonly [string, Vector])[]): void {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(mark.values.length);
  const records = entries.flatMap(([text, { values }]) => [Buffer.from(hashOf(text), "hex"), Buffer.from(values)]);
  const bytes = Buffer.concat([header, Buffer.from(mark.values), ...records]);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  replaceFile(join(folder, nameOf(bytes)), bytes, { mode: PRIVATE_FILE });
}

function nameOf(bytes: Uint8Array): string {
  return `${hashOf(bytes)}.v1`;
}

function hashOf(content: string | Uint8Array): string {
  return createHash("sha256")
    .update(content)
    .digest("hex")
    .slice(0, 2 * KEY_BYTES);
}
