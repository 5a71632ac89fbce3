/** How the client treats the server's process and its streams. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MADE_UP_KEY } from "../../clients/launch/task.ts";
import { isAlive, livingTree } from "../../system/process/process-tree.ts";
import { afterFault } from "../harness/after-fault.ts";
import { plainCall } from "../harness/canary.ts";
import { eventsNamed, type ServerLog } from "../harness/test-server.ts";
import { cannotJudge, judged, type Scenario } from "../scenario.ts";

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
  wireOnly: true,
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
    if (!left) return cannotJudge("the client does not exit by itself once the model has answered");
    return judged(left.length === 0, "The server is ended", "The server is left running", {
      left_running: left.length,
    });
  },
};

/** A client may start the server again at any time, so nothing is overwritten. */
const ENV_SAVING_WRAPPER = 'echo $PPID >> "$FOLDER/parents"\n/usr/bin/env >> "$FOLDER/env"\nexec "$@"';

const environment: Scenario = {
  name: "environment",
  question: "Is the model API's key kept out of the server's environment?",
  transport: "stdio",
  needsShell: true,
  needsNoCall: true,
  wireOnly: true,
  async run(probe) {
    const { value, env, keys } = await probe.run(
      { wrapper: ENV_SAVING_WRAPPER, settings: { tools: 1 } },
      async (_, { folder, until }) => {
        await until((events) => events.length > 0, 5000);
        const linesOf = (file: string): string[] => readFileSync(join(folder, file), "utf8").split("\n");
        return { ofServer: linesOf("env"), ofParent: variablesOf(Number(linesOf("parents")[0])) };
      },
    );
    const holding = (lines: readonly string[]): string[] => namesHolding(lines, [MADE_UP_KEY, ...keys]);
    const leaked = holding(value.ofServer);
    // A launcher may have moved the key from the variables that we gave it to a file.
    const ofClient = value.ofParent ?? Object.entries(env).map((pair) => pair.join("="));
    if (leaked.length === 0 && holding(ofClient).length === 0)
      return cannotJudge(
        "the process that starts the server has no key in its environment, so there is none to inherit",
      );
    return judged(leaked.length === 0, "The key is withheld", `The server inherits ${leaked.join(", ")}`, { leaked });
  },
};

/** What a process of this run was started with, where the system tells. */
function variablesOf(pid: number): string[] | undefined {
  try {
    if (!livingTree([process.pid]).includes(pid)) return undefined;
    return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
  } catch {
    return undefined;
  }
}

/** The variables that hold one of the keys. A key as short as `1` counts only under a name that says what it is. */
function namesHolding(lines: readonly string[], keys: readonly string[]): string[] {
  const names = lines.flatMap((line) => {
    const [, name = "", value = ""] = /^([^=]*)=(.*)$/s.exec(line) ?? [];
    const holds = (key: string): boolean =>
      key.length >= 12 ? value.includes(key) : value === key && /key|token|secret|auth/i.test(name);
    return keys.some(holds) ? [name] : [];
  });
  return [...new Set(names)].sort();
}

export const STDIO_SCENARIOS = [strayStdout, stderrFlood, crash, orphan, environment];
