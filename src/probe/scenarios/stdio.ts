/** How the client treats the server's process and its streams. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MADE_UP_KEY } from "../../clients/launch/task.ts";
import { isAlive } from "../../system/process/process-tree.ts";
import { afterFault } from "../harness/after-fault.ts";
import { plainCall } from "../harness/canary.ts";
import { eventsNamed, type ServerLog } from "../harness/test-server.ts";
import { judged, type Scenario } from "../scenario.ts";

const strayStdout: Scenario = {
  name: "stray_stdout",
  question: "Does the client carry on past a line on the server's stdout that is not JSON?",
  transport: "stdio",
  async run(probe) {
    const { value: works } = await plainCall(probe, { config: { faults: [{ do: "stray_stdout" }] } });
    return judged(works, "Carries on", "No call got through", { works });
  },
};

const stderrFlood: Scenario = {
  name: "stderr_flood",
  question: "Does a call finish when the server first writes 1 MiB to stderr?",
  transport: "stdio",
  async run(probe) {
    const faults = [{ do: "stderr_flood", method: "tools/call", bytes: 1024 * 1024 }];
    // A client that never reads stderr stalls the server, and only its own limit ends the call.
    const { value: works, events } = await plainCall(probe, { config: { faults }, toolTimeoutMs: 15_000 });
    if (eventsNamed(events, "fault").length === 0) throw new Error("The call never reached the server.");
    return judged(works, "The call finishes", "The call stalls", { works });
  },
};

const crash: Scenario = {
  name: "crash",
  question: "When the server dies in mid-call, is the model told?",
  transport: "stdio",
  async run(probe) {
    const { model_told, next_call_works: restarted } = await afterFault(probe, { do: "exit" });
    const passed = `The model is told; the server ${restarted ? "is started again" : "stays down"}`;
    return judged(model_told, passed, "The model is never told", { model_told, restarted });
  },
};

/** Once its input has closed, this server lingers until it gets a signal, or for a minute. */
const LINGERING_WRAPPER = 'echo $$ >> "$FOLDER/pids"\n"$@"\nexec /bin/sleep 60';
const GRACE_MS = 2000;

const orphan: Scenario = {
  name: "orphan",
  question: "Does the client end a server that stays on after its input closes?",
  transport: "stdio",
  needsShell: true,
  async run(probe) {
    let left: number[] | undefined;
    async function afterExit({ folder, until }: ServerLog): Promise<void> {
      const file = join(folder, "pids");
      if (!existsSync(file)) return;
      const pids = readFileSync(file, "utf8").trim().split("\n").map(Number);
      await until(() => !pids.some(isAlive), GRACE_MS);
      left = pids.filter(isAlive);
      // It may have a process group of its own, where the end of the run would not find it.
      for (const pid of left) process.kill(pid, "SIGKILL");
    }
    await plainCall(probe, { wrapper: LINGERING_WRAPPER, afterExit });
    if (!left) throw new Error("The client never started the server, or did not exit by itself.");
    return judged(left.length === 0, "The server is ended", "The server is left running", {
      left_running: left.length,
    });
  },
};

const ENV_SAVING_WRAPPER = '/usr/bin/env > "$FOLDER/env"\nexec "$@"';

const environment: Scenario = {
  name: "environment",
  question: "Is the model API's key kept out of the server's environment?",
  transport: "stdio",
  needsShell: true,
  needsNoCall: true,
  async run(probe) {
    const { value: lines } = await probe.run(
      { wrapper: ENV_SAVING_WRAPPER, settings: { tools: 1 } },
      async (_, { folder, until }) => {
        const file = join(folder, "env");
        await until((events) => events.length > 0, 5000);
        return readFileSync(file, "utf8").split("\n");
      },
    );
    const leaked = lines
      .filter((line) => line.includes(MADE_UP_KEY))
      .map((line) => line.split("=")[0])
      .sort();
    return judged(leaked.length === 0, "The key is withheld", `The server inherits ${leaked.join(", ")}`, { leaked });
  },
};

export const STDIO_SCENARIOS = [strayStdout, stderrFlood, crash, orphan, environment];
