import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

export type Environment = Record<string, string>;

const POSIX_BASICS = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER"];
const WINDOWS_BASICS = [
  ...["APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PATHEXT", "PROCESSOR_ARCHITECTURE"],
  ...["PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE"],
];

/** The few variables that any program needs, and nothing else: no keys, and none of our `MCP_*` settings. */
export function minimalEnvironment(from: NodeJS.ProcessEnv = process.env): Environment {
  const names = process.platform === "win32" ? WINDOWS_BASICS : POSIX_BASICS;
  return Object.fromEntries(names.flatMap((name) => (from[name] ? [[name, from[name]]] : [])));
}

/** The absolute path of the program that a command names, searched for in `env.PATH` unless it has a folder in it. */
export function findProgram(command: string, env: NodeJS.ProcessEnv = process.env, cwd = "."): string | undefined {
  const windows = process.platform === "win32";
  const hasFolder = command.includes("/") || (windows && command.includes("\\"));
  const folders = hasFolder ? [cwd] : (env.PATH ?? "").split(delimiter).filter(Boolean);
  const endings = windows ? [...(env.PATHEXT ?? ".EXE;.CMD;.BAT").split(";"), ""] : [""];
  return folders.flatMap((folder) => endings.map((ending) => resolve(folder, command + ending))).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
