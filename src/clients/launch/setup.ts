import { describeExit, type Launch, runChild } from "../../system/process/child-process.ts";
import { clip } from "../../system/words.ts";
import type { Step } from "./task.ts";

/** Runs a client's set-up commands in turn, within one deadline. Throws with the output of the first that fails. */
export async function runSetup(launch: Launch, steps: readonly Step[], deadlineMs: number): Promise<void> {
  const end = performance.now() + deadlineMs;
  for (const [at, step] of steps.entries()) {
    const done = await runChild({ ...launch, ...step }, { timeoutMs: Math.max(0, end - performance.now()) });
    if (done.code === 0 && !done.stopped) continue;
    const ending = done.stopped ? `ran past the deadline of ${Math.round(deadlineMs / 1000)} s` : describeExit(done);
    const said = clip(done.stderr.trim() || done.stdout.trim(), 2000);
    throw new Error(`The client's set-up command ${at + 1} ${ending}${said ? `:\n${said}` : "."}`);
  }
}
