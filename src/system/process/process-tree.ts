import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  hasTerminal?: boolean;
  /** In clock ticks since the system started. */
  startedAt?: number;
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
 * The processes that belong to a private home folder and have no terminal, as a person's shell would. That finds a daemon,
 * which has left both its parent and its group. Linux only.
 */
export function daemonsIn(home: string): number[] {
  if (process.platform !== "linux") return [];
  const folder = realpathSync(home);
  const rows = new Map(processTable().map((row) => [row.pid, row]));
  const self = rows.get(process.pid);
  // An orphan is adopted by one of our ancestors.
  const ancestors = new Set<number>();
  for (let row = self; row && !ancestors.has(row.parent); row = rows.get(row.parent)) ancestors.add(row.parent);
  const belongs = ({ pid, parent, startedAt = 0 }: ProcessRow): boolean => {
    try {
      if (`${readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(`${folder}/`)) return true;
      // A daemon may move to `/`, but it keeps its variables.
      const mayBeOurs = ancestors.has(parent) && startedAt >= (self?.startedAt ?? 0);
      return mayBeOurs && `\0${readFileSync(`/proc/${pid}/environ`, "utf8")}`.includes(`\0HOME=${home}\0`);
    } catch {
      return false; // It has ended, or is another user's.
    }
  };
  return [...rows.values()].filter((row) => !row.hasTerminal && row !== self && belongs(row)).map(({ pid }) => pid);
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
    // https://man7.org/linux/man-pages/man5/proc_pid_stat.5.html, from the third field on.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, parent, group, , terminal] = fields;
    const ids = { pid: Number(name), parent: Number(parent), group: Number(group) };
    return state === "Z" ? [] : [{ ...ids, hasTerminal: terminal !== "0", startedAt: Number(fields[19]) }];
  } catch {
    return []; // It ended while we looked.
  }
}
