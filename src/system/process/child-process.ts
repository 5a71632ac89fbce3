import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import spawn from "cross-spawn";
import { sleep, within } from "../time.ts";
import { codeOf, reasonOf, UserError } from "../user-error.ts";
import { posixTree, type Tree, windowsTree } from "./end-tree.ts";
import { type Environment, findProgram, mergedEnvironment } from "./environment.ts";
import { newJob } from "./windows-job.ts";

/** A program to start. It gets `env` and nothing else, and no shell reads its arguments. */
export interface Launch {
  command: string;
  args?: readonly string[];
  env: Environment;
  cwd?: string;
  /** Stay in our process group, so that whoever ends that group ends this child too. */
  sameGroup?: boolean;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child {
  readonly pid: number;
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Already being read, for `stderrTail`; add a `data` listener to see all of it. */
  readonly stderr: Readable;
  /** Settles as soon as the process has ended. Whoever has paused its output must then read the rest. */
  readonly gone: Promise<void>;
  /** Settles when the process has ended and its output has been read. */
  readonly exited: Promise<Exit>;
  /** The last 16 KiB of stderr. */
  stderrTail(): string;
  /**
   * Ends the process and all that it started: SIGTERM, then SIGKILL after `graceMs` (0 kills at once, as Windows always does).
   * Call it after a normal exit too, to end what the process left behind. `forced` says whether SIGKILL was needed.
   */
  stop(graceMs?: number): Promise<Exit & { forced: boolean }>;
}

const TAIL_LENGTH = 16_384;
const running = new Set<Tree>();

/** Starts a program in a process group of its own, on private pipes. Whatever is not stopped is killed when we exit. */
export async function startChild(launch: Launch): Promise<Child> {
  const { command, cwd } = launch;
  if (cwd !== undefined && !existsSync(cwd)) {
    throw new UserError(`Cannot start ${command}: its working folder ${cwd} does not exist.`);
  }
  const { child, tree } = await spawned(launch).catch((error: unknown) => {
    const where = codeOf(error) === "ENOENT" && !/[\\/]/.test(command) ? " on the PATH" : "";
    throw new UserError(`Cannot start ${command}: ${reasonOf(error)}${where}.`, { cause: error });
  });
  const { pid, stdin, stdout, stderr } = child;
  if (pid === undefined || !stdin || !stdout || !stderr) throw new UserError(`Cannot start ${command}.`);
  if (running.size === 0) process.on("exit", killAll);
  running.add(tree);

  let tail = "";
  const decoder = new TextDecoder();
  stderr.on("data", (chunk: Buffer) => {
    tail = (tail + decoder.decode(chunk, { stream: true })).slice(-TAIL_LENGTH);
  });
  stdin.on("error", () => {}); // A child may close its input early. Its exit status says why.

  const closed = new Promise<void>((resolve) => child.once("close", () => resolve()));
  const gone = new Promise<void>((resolve) => child.once("exit", () => resolve()));
  const exited = new Promise<Exit>((resolve) => {
    // A grandchild can hold the pipes open long after the child has gone.
    child.once("exit", (code, signal) => void within(500, closed).then(() => resolve({ code, signal })));
  });

  async function stop(graceMs = 2000): Promise<Exit & { forced: boolean }> {
    const forced = running.has(tree) && (await tree.end(graceMs));
    if (running.delete(tree) && running.size === 0) process.off("exit", killAll);
    return { ...(await exited), forced };
  }
  return { pid, stdin, stdout, stderr, gone, exited, stderrTail: () => tail, stop };
}

export interface Finished extends Exit {
  stdout: string;
  stderr: string;
  /** Set when we ended it. */
  stopped?: "timeout" | "aborted";
}

/** Runs a program to its end, or to its deadline, and leaves nothing of it behind. */
export async function runChild(
  launch: Launch,
  { input, timeoutMs, signal }: { input?: string; timeoutMs: number; signal?: AbortSignal },
): Promise<Finished> {
  const child = await startChild(launch);
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  child.stdin.end(input);
  const done = new AbortController();
  const deadline = sleep(timeoutMs, signal ? AbortSignal.any([signal, done.signal]) : done.signal).then(
    () => "timeout" as const,
    () => "aborted" as const,
  );
  const stopped = await Promise.race([child.exited.then(() => undefined), deadline]);
  done.abort();
  const { code, signal: endedBy } = await child.stop();
  return { code, signal: endedBy, stdout: Buffer.concat(chunks).toString(), stderr: child.stderrTail(), stopped };
}

/** `exited with code 1`, `was ended by SIGKILL`. */
export function describeExit({ code, signal }: Exit): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

function spawned(launch: Launch): Promise<{ child: ChildProcess; tree: Tree }> {
  const { command, args = [], env, cwd, sameGroup } = launch;
  const isWindows = process.platform === "win32";
  // The job is made first, so that the child joins it before it can start anything.
  const job = newJob();
  return new Promise<{ child: ChildProcess; tree: Tree }>((resolve, reject) => {
    const options = { env: mergedEnvironment([env]), cwd, detached: !sameGroup && !isWindows, windowsHide: true };
    const child = spawn(isWindows ? windowsProgram(launch) : command, args, options);
    child.on("error", reject);
    if (child.pid === undefined) return;
    const tree = isWindows ? windowsTree(child, child.pid, job) : posixTree(child.pid);
    child.once("spawn", () => resolve({ child, tree }));
  }).catch((error: unknown) => {
    job?.close();
    throw error;
  });
}

/** cross-spawn would hand a missing program to cmd.exe, which starts, and only then fails. */
function windowsProgram({ command, env, cwd }: Launch): string {
  const searched = { PATH: process.env.PATH, ...env };
  const path = findProgram(command, searched, cwd) ?? findProgram(`./${command}`, searched, cwd);
  if (path === undefined) throw Object.assign(new Error(`spawn ${command} ENOENT`), { code: "ENOENT" });
  return path;
}

function killAll(): void {
  for (const tree of running) tree.kill();
}
