import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

// The real name: the temporary folder is behind a link on macOS, and may have a short name on Windows.
const root = realpathSync.native(mkdtempSync(join(tmpdir(), "mcp-rig-test-")));

export function removeScratch() {
  try {
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    // Windows keeps a folder that a process is still leaving.
    if (process.platform !== "win32") throw error;
  }
}

/** A new folder holding the files given; objects are written as JSON. It is removed after the last test. */
export function scratch(files = {}) {
  mkdirSync(root, { recursive: true }); // A benchmark may have removed it.
  const folder = mkdtempSync(join(root, "t"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}

/** The path of a new file with this content. */
export function scratchFile(name, content) {
  return join(scratch({ [name]: content }), name);
}
