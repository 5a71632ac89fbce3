import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  hasTerminal?: boolean;
}

/**
 * The living processes that stem from `roots`: themselves, their process groups and all their descendants,
 * even those that moved to a group of their own. POSIX only.
 */
export function livingTree(roots: Iterable<number>): number[] {
  const rows = processTable();
  const known = new Set(roots);
  for (let size = -1; size !== known.size; ) {
    size = known.size;
    for (const { pid, parent, group } of rows) if (known.has(parent) || known.has(group)) known.add(pid);
  }
  return rows.filter(({ pid }) => known.has(pid)).map(({ pid }) => pid);
}

/**
 * The processes that work in a folder and have no terminal, as a person's shell would. That finds a daemon, which has
 * left both its parent and its group. `folder` is a real path. Linux only.
 */
export function daemonsIn(folder: string): number[] {
  if (process.platform !== "linux") return [];
  const worksThere = (name: string): boolean => {
    try {
      return /^\d+$/.test(name) && `${readlinkSync(`/proc/${name}/cwd`)}/`.startsWith(`${folder}/`);
    } catch {
      return false; // It has ended, or is another user's.
    }
  };
  const rows = readdirSync("/proc").filter(worksThere).flatMap(linuxRow);
  return rows.filter(({ pid, hasTerminal }) => !hasTerminal && pid !== process.pid).map(({ pid }) => pid);
}

/** Whether a process runs. One that has ended but was not yet collected does not. */
export function isAlive(pid: number): boolean {
  if (process.platform === "linux") return linuxRow(String(pid)).length > 0;
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function processTable(): ProcessRow[] {
  if (process.platform === "linux") return readdirSync("/proc").flatMap(linuxRow);
  const { stdout } = spawnSync("/bin/ps", ["-A", "-o", "pid=,ppid=,pgid=,stat="], { encoding: "utf8" });
  return (stdout ?? "").split("\n").flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/);
    return !state || state.startsWith("Z") ? [] : [{ pid: Number(pid), parent: Number(parent), group: Number(group) }];
  });
}

function linuxRow(name: string): ProcessRow[] {
  if (!/^\d+$/.test(name)) return [];
  try {
    const stat = readFileSync(`/proc/${name}/stat`, "utf8");
    const [state, parent, group, , terminal] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return state === "Z"
      ? []
      : [{ pid: Number(name), parent: Number(parent), group: Number(group), hasTerminal: terminal !== "0" }];
  } catch {
    return []; // It ended while we looked.
  }
}
