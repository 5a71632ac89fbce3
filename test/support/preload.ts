import { afterAll } from "bun:test";
import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildBinary, ROOT } from "../../scripts/compile.ts";
import { BINARY, cleanEnv } from "./binary.ts";
import { removeScratch } from "./scratch.ts";

// Tests start real processes, for which 5 s is too short on a busy machine. Bun takes a default timeout only from the
// command line or from each test file, and a plain `bun test` must work, so every file gets it as it is loaded.
const TIMEOUT_MS = 180_000;
const TIMEOUT = `import { setDefaultTimeout as setRigTimeout } from "bun:test"; setRigTimeout(${TIMEOUT_MS});`;
Bun.plugin({
  name: "default-timeout",
  setup(loader) {
    loader.onLoad({ filter: /\.(test|clients)\.ts$/ }, ({ path }) => ({
      contents: TIMEOUT + readFileSync(path, "utf8"),
      loader: "ts",
    }));
  },
});

// A test that names only HOME must not reach the real profile on Windows, where other variables say where it is.
if (process.platform === "win32") {
  const { USERPROFILE, APPDATA, LOCALAPPDATA } = cleanEnv();
  Object.assign(process.env, { USERPROFILE, APPDATA, LOCALAPPDATA });
}

// With --parallel, this file is run afresh for each test file, which so has a scratch folder of its own.
afterAll(removeScratch, 120_000);

// Tests run the compiled binary, so it is built again whenever anything that goes into it is newer.
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const inputs = [...globSync(["src/**", "examples/support-story*"], { cwd: ROOT }), "bun.lock", "scripts/compile.ts"];
const isStale = () => inputs.some((file) => changedAt(join(ROOT, file)) > changedAt(BINARY));
if (isStale()) {
  // Of several workers, one builds and the others wait for it.
  const { lock } = await import("../../src/system/fs/lock.ts");
  const unlock = await lock(`${BINARY}.lock`, 600_000);
  try {
    if (isStale()) buildBinary();
  } finally {
    unlock();
  }
}
