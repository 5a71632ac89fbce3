import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { LIMITS, limitText } from "../limits.ts";
import { reasonOf, UserError } from "../user-error.ts";

export type TextEncoding = "utf-8" | "utf-16le" | "utf-16be";

/** A whole file or pipe. `what` names it in errors: "the config", "the secrets file". */
export function readBytes(path: string, what: string, maxBytes: number = LIMITS.configBytes): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const chunks: Buffer[] = [];
    const { size } = fstatSync(file);
    let total = 0;
    while (Math.max(size, total) <= maxBytes) {
      const chunk = Buffer.allocUnsafe(total < size ? size - total : 65_536);
      const length = readSync(file, chunk, 0, chunk.length, null);
      if (length === 0) return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, length));
      total += length;
    }
    throw new Error(`it is over the limit of ${limitText(maxBytes)}`);
  } catch (error) {
    throw new UserError(`Cannot read ${what} ${path}: ${reasonOf(error)}.`, { cause: error });
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The encoding that a file's first bytes show. UTF-16 is known by its mark, or by the zero half of a first ASCII letter. */
export function detectEncoding(bytes: Uint8Array): TextEncoding {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Text as editors and shells save it: UTF-8, UTF-16 or Windows-1252. A byte-order mark is dropped; line ends stay. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = detectEncoding(bytes);
  try {
    return new TextDecoder(encoding, { fatal: encoding === "utf-8" }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** A whole file as text, however it was saved. */
export function readText(path: string, what: string, maxBytes?: number): string {
  return decodeText(readBytes(path, what, maxBytes));
}

/** Whether a path leads to an ordinary file, which unlike a pipe can be read twice. False if it cannot be looked at. */
export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
