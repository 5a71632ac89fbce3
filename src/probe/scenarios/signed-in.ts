/** Runs in which the client must first sign in. */
import type { LogEvent } from "../../events/log-event.ts";
import { grantsIn, NO_SIGN_IN } from "../harness/sign-in.ts";
import { eventsNamed } from "../harness/test-server.ts";
import type { Plan, Play, Trial } from "../harness/trial.ts";
import { cannotJudge, type Judgement, type Probe, unjudged } from "../scenario.ts";

let queue: Promise<unknown> = Promise.resolve();

/** Such runs take turns, since a client may wait for its answer on a fixed port, as opencode and Kilo Code do. */
export function runSignedIn<T>(probe: Probe, plan: Plan, play: Play<T>): Promise<Trial<T>> {
  const run = queue.then(() =>
    probe.run({ ...plan, settings: { ...plan.settings, auth: "oauth" }, signIn: true }, play),
  );
  queue = run.catch(() => {});
  return run;
}

/** Why nothing can be judged, if the client never got a token. */
export function withoutToken(events: readonly LogEvent[]): Judgement | undefined {
  if (grantsIn(events).length > 0) return undefined;
  const wasApproved = eventsNamed(events, "auth").some(({ ok, step }) => ok && step === "authorize");
  return wasApproved
    ? cannotJudge("the sign-in was approved, but the client got no token; its callback port may be in use")
    : unjudged("skipped", NO_SIGN_IN);
}
