import { THIS_HOST } from "../../clients/folders.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import { makeHome, removeHome } from "../../clients/launch/isolation.ts";
import { eventLine } from "../../events/describe.ts";
import type { LogEvent } from "../../events/log-event.ts";
import { followLogs } from "../../events/reader.ts";
import { mendAbandonedTrials } from "../../install/describe.ts";
import { installTemporarily } from "../../install/temporary.ts";
import { withinReach } from "../../install/within-reach.ts";
import { pending } from "../../system/pending.ts";
import { plain } from "../../system/terminal/print.ts";
import { within } from "../../system/time.ts";
import { logPath, serverCommand } from "../harness/test-server.ts";
import type { ClientResults } from "../run-scenarios.ts";
import { canarySet, ENTRY_NAME } from "./canary-set.ts";

export interface Guidance {
  target: ConfigTarget;
  scenarios: readonly string[];
  deadlineMs: number;
  /** Settles when the user presses Ctrl-C. */
  enough: Promise<void>;
}

/** Puts the canary tools in a client's own config, watches while a person runs the prompt, and takes them out again. */
export async function guide({ target, scenarios, deadlineMs, enough }: Guidance): Promise<ClientResults> {
  const canaries = canarySet(scenarios);
  const folder = makeHome();
  const say = (text: string): void => void process.stderr.write(`${text}\n`);
  try {
    await mendAbandonedTrials();
    const { entries } = await withinReach(
      { [ENTRY_NAME]: serverCommand(canaries.plan, folder) },
      target.client,
      THIS_HOST,
    );
    const trial = await installTemporarily(target, { entries });
    const events: LogEvent[] = [];
    try {
      say(plain(`Added ${ENTRY_NAME} to ${target.path}. ${target.client.reload}`));
      say(`Then paste this into a new chat, and allow the tools:\n\n${canaries.prompt}\n`);
      say("Waiting for the model's report. Ctrl-C judges what has happened so far.");
      const reported = pending();
      const stop = new AbortController();
      const watch = (event: LogEvent): void => {
        events.push(event);
        say(eventLine(event));
        if (canaries.isReported([event])) reported.resolve();
      };
      const following = followLogs([logPath(folder)], watch, { signal: stop.signal });
      await within(deadlineMs, Promise.race([reported.promise, enough, following]));
      stop.abort();
      await following;
    } finally {
      await trial.undo();
      say(plain(`Took ${ENTRY_NAME} out of ${target.path} again.\n`));
    }
    return canaries.judge(target.client.name, events);
  } finally {
    removeHome(folder);
  }
}
