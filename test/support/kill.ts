import { join } from "node:path";
import { cleanEnv, ROOT } from "./binary.ts";

/** Runs Bun with these arguments in the project, and kills it at its nth change to a file. Says whether it got that far. */
export async function killedAt(step, args, env = {}) {
  const child = Bun.spawn([process.execPath, "--preload", join(import.meta.dir, "kill-at.cjs"), ...args], {
    env: cleanEnv({ ...env, KILL_AT: String(step), BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" }),
    cwd: ROOT,
    stdout: "ignore",
    stderr: "pipe",
  });
  const [stderr, code] = await Promise.all([child.stderr.text(), child.exited]);
  // On Windows a kill shows only as an exit code, with nothing said.
  const wasKilled =
    process.platform === "win32"
      ? !/error/i.test(stderr.replace(/^Internal error.*/gm, ""))
      : child.signalCode === "SIGKILL";
  if (code !== 0 && !wasKilled) throw new Error(`It failed by itself: ${stderr}`);
  return code !== 0;
}
