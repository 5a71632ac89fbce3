import { realpathSync, statSync } from "node:fs";
import { extname, isAbsolute, relative, resolve, sep } from "node:path";
import { readBytes } from "../../system/fs/read-file.ts";
import { LIMITS, limitText } from "../../system/limits.ts";

/** A file that a config names. */
export interface Attachment {
  bytes: Buffer;
  /** Guessed from the file's extension, if that is a known one. */
  mimeType?: string;
}

/** Reads a file by its path in the config. `reasonOf` turns an error that it throws into words. */
export type ReadAttachment = (path: string) => Attachment;

const MIME_TYPES: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".svg": "image/svg+xml",
  ".wav": "audio/wav",
  ".mp3": "audio/mpeg",
  ".ogg": "audio/ogg",
  ".flac": "audio/flac",
  ".pdf": "application/pdf",
  ".zip": "application/zip",
  ".bin": "application/octet-stream",
  ".json": "application/json",
  ".xml": "application/xml",
  ".yaml": "application/yaml",
  ".yml": "application/yaml",
  ".txt": "text/plain",
  ".log": "text/plain",
  ".md": "text/markdown",
  ".csv": "text/csv",
  ".html": "text/html",
};

/** Reads files in or below a config's folder. Someone else's config must not be able to serve the rest of the disk. */
export function attachmentsIn(folder: string | undefined): ReadAttachment {
  const read = new Map<string, Buffer>();
  let total = 0;
  return (path) => {
    if (folder === undefined) throw new Error("this config has no folder, so its content must be inline");
    const root = realpathSync(folder);
    const file = realpathSync(resolve(root, path.replaceAll("\\", "/")));
    const below = relative(root, file);
    if (below.split(sep)[0] === ".." || isAbsolute(below)) throw new Error("it lies outside the config's folder");
    let bytes = read.get(file);
    if (!bytes) {
      const stats = statSync(file);
      if (!stats.isFile()) throw new Error("it is not an ordinary file");
      if (total + stats.size > LIMITS.configBytes) {
        throw new Error(`a config's files are over the limit of ${limitText(LIMITS.configBytes)} in all`);
      }
      total += stats.size;
      bytes = readBytes(file, "the file");
      read.set(file, bytes);
    }
    return { bytes, mimeType: MIME_TYPES[extname(path).toLowerCase()] };
  };
}
