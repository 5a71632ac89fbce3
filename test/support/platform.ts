/** What differs between the systems that the tests run on. */
import { test } from "bun:test";
import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch, scratchFile } from "./scratch.ts";

export const WINDOWS = process.platform === "win32";

export const EXE = WINDOWS ? ".exe" : "";

/** Windows grants links only in developer mode or to an administrator, and Wine claims to make them and does not. */
function canLink() {
  const link = join(scratch({ file: "" }), "link");
  try {
    symlinkSync("file", link);
  } catch {}
  return existsSync(link);
}

/** Whether this system has a thing. A test that needs one that it lacks is skipped: `needs("signals")("…", …)`. */
export const has = {
  /** A process can be asked to leave, can refuse, and can be paused. Windows has only Ctrl-C and a kill. */
  signals: !WINDOWS,
  /** A file has permission bits. */
  modes: !WINDOWS,
  /** /bin/sh, its tools, /dev and scripts that start with `#!`. */
  shell: !WINDOWS,
  /** A pseudo-terminal that passes keys and text on as they are. */
  terminals: !WINDOWS,
  /** A file can take the place of one that is open. */
  replacingOpenFiles: !WINDOWS,
  /** Several processes can append to one file at once. Windows promises it, but under Wine they overwrite each other. */
  atomicAppends: !process.env.WINELOADER,
  symlinks: !WINDOWS || canLink(),
};

export const needs = (...things) => test.if(things.every((thing) => has[thing]));

/** What `stat` gives here for a file of this mode. Windows knows only whether a file is read-only. */
export const modeHere = (mode) => (has.modes ? mode : mode & 0o200 ? 0o666 : 0o444);

/** The names in a process's environment, less the one that macOS adds. */
export const givenNames = (env) =>
  Object.keys(env)
    .filter((name) => name !== "__CF_USER_TEXT_ENCODING")
    .sort();

/** A path as Claude Code files it, and as it can stand in JSON or Markdown. */
export const withSlashes = (path) => path.replaceAll("\\", "/");

/** Writes a program that runs these words and then its own arguments, and gives its path: a script, or a .cmd file. */
export function writeProgram(path, words) {
  mkdirSync(dirname(path), { recursive: true });
  const line = words.map((word) => `"${word}"`).join(" ");
  if (WINDOWS) writeFileSync(`${path}.cmd`, `@${line} %*\r\n`);
  else {
    writeFileSync(path, `#!/bin/sh\nexec ${line} "$@"\n`);
    chmodSync(path, 0o755);
  }
  return WINDOWS ? `${path}.cmd` : path;
}

/** Writes a program that runs this JavaScript, and gives its path. */
export const writeScript = (path, code) => writeProgram(path, [process.execPath, scratchFile("script.js", code)]);

/** Signals a child. On Windows, SIGINT is Ctrl-C in its console, so it needs one of its own: `windowsHide`, and no inherited stream. */
export function signal(child, name) {
  if (!WINDOWS || name !== "SIGINT") return child.kill(name);
  const sent = Bun.spawnSync([process.execPath, join(import.meta.dir, "ctrl-c.ts"), String(child.pid)]);
  if (!sent.success) throw new Error(`Cannot press Ctrl-C: ${sent.stderr}`);
}

/** Where the binary keeps its state, for a home folder that `cleanEnv` was given. */
export function stateFolderIn(home) {
  const below = { win32: "AppData/Local", darwin: "Library/Application Support" }[process.platform] ?? ".local/state";
  return join(home, below, "mcp-rig");
}
