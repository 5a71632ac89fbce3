/**
 * Windows has no process groups, and forgets who started a process once its parent has ended. A job object holds a
 * whole tree, and Windows ends it when we close the job or are killed.
 * https://learn.microsoft.com/en-us/windows/win32/procthread/job-objects
 */
export interface Job {
  /** Says whether the process joined. What it starts from then on is in the job too. */
  add(pid: number): boolean;
  /** How many of its processes run. */
  size(): number;
  kill(): void;
  close(): void;
}

const BASIC_ACCOUNTING = { kind: 1, bytes: 48, activeProcessesAt: 40 };
const EXTENDED_LIMITS = { kind: 9, bytes: 144, flagsAt: 16 };
const KILL_ON_JOB_CLOSE = 0x2000;
const PROCESS_SET_QUOTA_AND_TERMINATE = 0x0101;

let kernel: ReturnType<typeof loadKernel>;

/** Nothing on other systems, and on Node, which cannot call Windows. */
export function newJob(): Job | undefined {
  if (process.platform !== "win32" || process.versions.bun === undefined) return undefined;
  kernel ??= loadKernel();
  const api = kernel;
  const job = api?.CreateJobObjectW(null, null);
  if (!api || !job) return undefined;
  const limits = Buffer.alloc(EXTENDED_LIMITS.bytes);
  limits.writeUInt32LE(KILL_ON_JOB_CLOSE, EXTENDED_LIMITS.flagsAt);
  api.SetInformationJobObject(job, EXTENDED_LIMITS.kind, limits, limits.length);
  return {
    add(pid) {
      const handle = api.OpenProcess(PROCESS_SET_QUOTA_AND_TERMINATE, 0, pid);
      if (!handle) return false;
      const joined = api.AssignProcessToJobObject(job, handle) !== 0;
      api.CloseHandle(handle);
      return joined;
    },
    size() {
      const counts = Buffer.alloc(BASIC_ACCOUNTING.bytes);
      api.QueryInformationJobObject(job, BASIC_ACCOUNTING.kind, counts, counts.length, null);
      return counts.readUInt32LE(BASIC_ACCOUNTING.activeProcessesAt);
    },
    kill: () => void api.TerminateJobObject(job, 1),
    close: () => void api.CloseHandle(job),
  };
}

function loadKernel() {
  try {
    // An import would stop the bundle for Node from being built.
    const { dlopen } = process.getBuiltinModule("bun:ffi") as typeof import("bun:ffi");
    // A handle is a number, not an address.
    return dlopen("kernel32.dll", {
      CreateJobObjectW: { args: ["ptr", "ptr"], returns: "u64" },
      SetInformationJobObject: { args: ["u64", "i32", "ptr", "u32"], returns: "i32" },
      QueryInformationJobObject: { args: ["u64", "i32", "ptr", "u32", "ptr"], returns: "i32" },
      AssignProcessToJobObject: { args: ["u64", "u64"], returns: "i32" },
      TerminateJobObject: { args: ["u64", "u32"], returns: "i32" },
      OpenProcess: { args: ["u32", "i32", "u32"], returns: "u64" },
      CloseHandle: { args: ["u64"], returns: "i32" },
    }).symbols;
  } catch {
    return undefined; // Not every build of Bun can call native code.
  }
}
