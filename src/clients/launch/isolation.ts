import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { makeTemporaryFolder } from "../../system/fs/leftovers.ts";
import type { Launch } from "../../system/process/child-process.ts";
import { killDaemonsIn } from "../../system/process/end-tree.ts";
import { type Environment, findProgram, minimalEnvironment } from "../../system/process/environment.ts";
import { onInterrupt } from "../../system/process/exit.ts";
import type { Invocation } from "./task.ts";

const homes = new Set<string>();

// Exit listeners run in order. On Ctrl-C, move ours to the end, so that the clients are killed first and cannot write
// to a home folder after it has been removed.
onInterrupt(async () => void process.off("exit", removeAll).on("exit", removeAll));

/** A new, private home folder. It is removed when we exit, unless `removeHome` has done so. */
export function makeHome(): string {
  const home = makeTemporaryFolder();
  if (homes.size === 0) process.on("exit", removeAll);
  homes.add(home);
  return home;
}

export function removeHome(home: string): void {
  try {
    killDaemonsIn(home);
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A folder left in the system's temporary folder is no reason to lose a result.
  }
  if (homes.delete(home) && homes.size === 0) process.off("exit", removeAll);
}

/** Fills a home folder, and says how to start a program in it with an environment built from nothing. */
export function isolated(command: string, home: string, { args, env, files }: Invocation): Launch {
  const [cwd, temporary] = [join(home, "work"), join(home, "tmp")];
  for (const folder of [cwd, temporary]) mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
  }
  return { command, args, cwd, env: { ...basics(home, temporary), DO_NOT_TRACK: "1", NO_COLOR: "1", ...env } };
}

function basics(home: string, temporary: string): Environment {
  // Some clients are Node scripts.
  const node = findProgram("node");
  const path = (...folders: string[]): string => [...(node ? [dirname(node)] : []), ...folders].join(delimiter);
  if (process.platform !== "win32") return { HOME: home, TMPDIR: temporary, PATH: path("/usr/bin", "/bin") };
  const { SYSTEMROOT = "C:\\Windows", COMSPEC = "cmd.exe", PATHEXT = ".EXE;.CMD;.BAT" } = minimalEnvironment();
  // Claude Code wants a shell: Git Bash, which it finds by this variable or beside git, or else PowerShell.
  const { CLAUDE_CODE_GIT_BASH_PATH } = process.env;
  const git = findProgram("git");
  const system = join(SYSTEMROOT, "System32");
  const PATH = path(system, join(system, "WindowsPowerShell", "v1.0"), ...(git ? [dirname(git)] : []));
  return {
    ...{ SYSTEMROOT, COMSPEC, PATHEXT, PATH, ...(CLAUDE_CODE_GIT_BASH_PATH && { CLAUDE_CODE_GIT_BASH_PATH }) },
    ...{ HOME: home, USERPROFILE: home, TEMP: temporary, TMP: temporary },
    ...{ APPDATA: join(home, "AppData", "Roaming"), LOCALAPPDATA: join(home, "AppData", "Local") },
  };
}

function removeAll(): void {
  for (const home of homes) removeHome(home);
}
