import { expect, test } from "bun:test";
import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { lock, tryLock } from "../../src/system/fs/lock.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

test("a lock has one holder, and the next waits for it", async () => {
  const path = join(scratch(), "new", "a.lock");
  const unlock = tryLock(path, 5000);
  expect(tryLock(path, 5000)).toBeUndefined();
  const waiting = lock(path, 5000);
  unlock();
  const unlockSecond = await waiting;
  expect(tryLock(path, 5000)).toBeUndefined();
  unlockSecond();
});

test("a stale lock is taken over", () => {
  const path = join(scratch(), "a.lock");
  mkdirSync(path);
  utimesSync(path, new Date(0), new Date(0));
  const unlock = tryLock(path, 5000);
  expect(unlock).toBeFunction();
  unlock();
});

test("a lock that cannot be made fails without waiting", async () => {
  await expect(lock(join(scratchFile("file", ""), "a.lock"), 600_000)).rejects.toThrow(/EEXIST|ENOTDIR/);
});
