import { text } from "node:stream/consumers";
import { type Child, startChild } from "../../system/process/child-process.ts";
import { posixTree } from "../../system/process/end-tree.ts";
import { selfCommand } from "../../system/self.ts";

/**
 * Starts a process that ends `pid` and its children if we are killed, since the CLI would keep running and spending
 * money. Stop it when the run is over. Nothing on Windows, where the CLI's job object does the same.
 */
export async function startWatchdog(pid: number): Promise<Child | undefined> {
  if (process.platform === "win32") return undefined;
  const { command, args } = selfCommand();
  // The binary may have been moved since it started, and that is no reason to refuse a run.
  return startChild({ command, args: [...args, "agent", "watch", String(pid)], env: {} }).catch(() => undefined);
}

/** The watchdog itself. Its input ends only when the server that holds the other end has died. */
export async function watchOver(pid: number): Promise<void> {
  await text(process.stdin);
  if (pid > 1) posixTree(pid).kill();
}
