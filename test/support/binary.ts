import { join } from "node:path";
import { BINARY, ROOT } from "../../scripts/compile.ts";
import { scratch } from "./scratch.ts";

export { BINARY, ROOT };

/** An environment built from nothing: a new home, and a PATH on which no client can be found. */
export function cleanEnv(extra = {}) {
  const home = scratch();
  const env = { HOME: home, TMPDIR: home, PATH: join(home, "bin"), ...extra };
  return process.platform === "win32" ? forWindows(env) : env;
}

/** Every folder is named, since a child gets the real one for any that is not. `Path` is spelt as Windows does. */
function forWindows({ PATH, ...env }) {
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  return {
    ...{ SystemRoot, ComSpec, PATHEXT, Path: PATH, USERPROFILE: env.HOME, TEMP: env.TMPDIR, TMP: env.TMPDIR },
    ...{ APPDATA: join(env.HOME, "AppData", "Roaming"), LOCALAPPDATA: join(env.HOME, "AppData", "Local") },
    ...env,
  };
}

/** Runs the binary to its end. */
export async function rig(args, { env = {}, input = "", cwd = scratch(), binary = BINARY } = {}) {
  const child = Bun.spawn([binary, ...args], { env: cleanEnv(env), cwd, stdin: new Blob([input]), stderr: "pipe" });
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { stdout, stderr, code };
}

/** Each line of JSON Lines text, parsed. */
export function jsonLines(text) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
