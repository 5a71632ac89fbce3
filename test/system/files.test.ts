import { expect, test } from "bun:test";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../src/system/fs/read-file.ts";
import { writeFileSafely } from "../../src/system/fs/write-file.ts";
import { needs } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const TEXT = '{"a":"café €"}';

test.each([
  ["UTF-8 with a mark", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-16LE with a mark", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16BE without one", Buffer.from(TEXT, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(TEXT.replace("€", "\x80"), "latin1")],
])("%s reads as the same text", (_, bytes) => {
  expect(readText(scratchFile("a", bytes), "the file")).toBe(TEXT);
});

test("a file at the limit is read, and a larger one refused by name", () => {
  expect(readText(scratchFile("a", "x".repeat(1024)), "the file", 1024)).toHaveLength(1024);
  expect(() => readText(scratchFile("a", "x".repeat(1025)), "the file", 1024)).toThrow("over the limit of 1 KiB");
});

needs("symlinks", "modes")("a write keeps a symbolic link and the file's mode, and leaves nothing beside it", () => {
  const folder = scratch({ real: "old" });
  chmodSync(join(folder, "real"), 0o640);
  symlinkSync("real", join(folder, "link"));
  symlinkSync("later", join(folder, "dangling"));
  for (const name of ["link", "dangling"]) writeFileSafely(join(folder, name), "new");
  expect(readdirSync(folder).sort()).toEqual(["dangling", "later", "link", "real"]);
  expect([lstatSync(join(folder, "link")).isSymbolicLink(), statSync(join(folder, "real")).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
  expect(["real", "later"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["new", "new"]);
});
