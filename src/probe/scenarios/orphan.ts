import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../system/process/process-tree.ts";
import { plainCall } from "../canary.ts";
import { judged, type Scenario } from "../scenario.ts";
import type { Wire } from "../stage.ts";

/** Once its input has closed, this server lingers until it gets a signal, or for a minute. */
const wrapper = 'echo $$ >> "$FOLDER/pids"\n"$@"\nexec /bin/sleep 60';
const GRACE_MS = 2000;

export const orphan: Scenario = {
  name: "orphan",
  question: "Does the client end a server that stays on after its input closes?",
  transport: "stdio",
  needsShell: true,
  async run(probe) {
    let left: number[] | undefined;
    async function afterExit({ folder, until }: Wire): Promise<void> {
      const file = join(folder, "pids");
      if (!existsSync(file)) return;
      const pids = readFileSync(file, "utf8").trim().split("\n").map(Number);
      await until(() => !pids.some(isAlive), GRACE_MS);
      left = pids.filter(isAlive);
      // It may have a process group of its own, where the end of the run would not find it.
      for (const pid of left) process.kill(pid, "SIGKILL");
    }
    await plainCall(probe, { wrapper, afterExit });
    if (!left) throw new Error("The client never started the server, or did not exit by itself.");
    return judged(left.length === 0, "The server is ended", "The server is left running", {
      left_running: left.length,
    });
  },
};
