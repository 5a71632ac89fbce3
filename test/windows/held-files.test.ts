/** A virus scanner, an indexer or a client has a file open, and Windows refuses to rename it or to rename over it. */
import { dlopen } from "bun:ffi";
import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { WINDOWS } from "../support/platform.ts";
import { windowsHome } from "./support.ts";

const SHARE = { reading: 1, writing: 3 };
const [GENERIC_READ, OPEN_EXISTING] = [0x80000000, 3];

/** Opens a file for reading, and lets others do only what `share` says. */
function hold(path, share) {
  const { symbols: kernel } = dlopen("kernel32.dll", {
    CreateFileW: { args: ["ptr", "u32", "u32", "ptr", "u32", "u32", "ptr"], returns: "i64" },
    CloseHandle: { args: ["i64"], returns: "i32" },
  });
  let handle = kernel.CreateFileW(
    Buffer.from(`${path}\0`, "utf16le"),
    GENERIC_READ,
    share,
    null,
    OPEN_EXISTING,
    0,
    null,
  );
  if (handle === -1n) throw new Error(`Cannot hold ${path}.`);
  const release = () => {
    if (handle) kernel.CloseHandle(handle);
    handle = undefined;
  };
  return { release, [Symbol.dispose]: release };
}

describe.if(WINDOWS)("on Windows", () => {
  test("install waits for a reader that lets go", async () => {
    const home = windowsHome();
    using reader = hold(home.path, SHARE.reading);
    const installing = home.run(["install"]);
    while (!readdirSync(dirname(home.path)).some((name) => name.endsWith(".tmp"))) await Bun.sleep(20);
    reader.release();
    expect([(await installing).code, Object.keys(home.servers())]).toEqual([0, ["fake-mcp-full"]]);
  });

  test("install writes in place under a reader that stays and allows it", async () => {
    const home = windowsHome();
    using _reader = hold(home.path, SHARE.writing);
    expect([(await home.run(["install"])).code, Object.keys(home.servers())]).toEqual([0, ["fake-mcp-full"]]);
  });

  test("install names a reader that allows nothing, and loses nothing", async () => {
    const home = windowsHome();
    using _reader = hold(home.path, SHARE.reading);
    const { code, stderr } = await home.run(["install"]);
    expect([code, stderr, home.text()]).toEqual([2, expect.stringContaining("holds it open"), home.original]);
  });
});
