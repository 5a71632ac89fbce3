import { expect, spyOn, test } from "bun:test";
import { existsSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as leftovers from "../../src/system/fs/leftovers.ts";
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

/** No system gives out so high a process id. */
const DEAD = String(2 ** 30);

test("the lock of a process that has died is taken over at once", () => {
  const path = join(scratch(), "a.lock");
  mkdirSync(path);
  writeFileSync(`${path}-holder`, DEAD);
  const unlock = tryLock(path, 600_000);
  expect(unlock).toBeFunction();
  unlock();
});

test("a lock that passes to a living process while its last holder is found dead is left alone", () => {
  const path = join(scratch(), "a.lock");
  mkdirSync(path);
  writeFileSync(`${path}-holder`, DEAD);
  const passOn = spyOn(leftovers, "hasEnded").mockImplementation(() => {
    writeFileSync(`${path}-holder`, leftovers.processTag());
    return true;
  });
  try {
    expect(tryLock(path, 600_000)).toBeUndefined();
    expect(passOn).toHaveBeenCalledWith(DEAD);
  } finally {
    passOn.mockRestore();
  }
  expect(existsSync(path)).toBe(true);
});

test("a lock that cannot be made fails without waiting", async () => {
  await expect(lock(join(scratchFile("file", ""), "a.lock"), 600_000)).rejects.toThrow(/EEXIST|ENOTDIR/);
});
