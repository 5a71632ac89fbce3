/** Runs a plan: each run live, from its recording, or as a replay. */
import { mapConcurrently } from "../system/concurrency.ts";
import { messageOf } from "../system/user-error.ts";
import { count } from "../system/words.ts";
import { openBudget, type TokenBudget } from "./budget.ts";
import { gradable } from "./grade/breakage.ts";
import { type Grade, grade } from "./grade/grade.ts";
import { Halt } from "./halt.ts";
import { alreadyRecorded, madeOtherwise, type Plan, type Planned, plannedRuns } from "./plan.ts";
import { usageOfPassage } from "./proxy/exchanges.ts";
import type { Passage, Replier } from "./proxy/proxy.ts";
import { earlyEnd, replayer } from "./recording/replay.ts";
import type { Store } from "./recording/store.ts";
import type { EvalClient } from "./run/clients.ts";
import { type Ran, runTask } from "./run/run-task.ts";
import { callsNeeded } from "./tasks/patterns.ts";
import { type Trace, tokensOf } from "./trace.ts";

export type Finished = Planned & { trace: Trace; isResumed?: true } & (
    | Grade
    | { status: "departed"; reason: string; checks: [] }
  );

export interface Evaluation {
  planned: Planned[];
  finished: Finished[];
  spent: number;
  /** Why it ended before every run had been made. */
  halt?: Halt;
}

export interface Conduct {
  replierFor(client: EvalClient): Replier;
  onFinished(run: Finished, spent: number): void;
  /** Abort it with a `Halt` to end the evaluation. */
  stop: AbortController;
}

/** After so many broken runs in a row, the rest of that client and mode are not tried. */
export const MOST_BROKEN = 5;
const NO_TRACE: Trace = { exchanges: [], events: [], withheld: [] };

export async function evaluate(plan: Plan, conduct: Conduct): Promise<Evaluation> {
  const { stop } = conduct;
  const planned = plannedRuns(plan);
  const budget = openBudget(plan.maxTokens);
  const brokenInARow = new Map<string, number>();
  let capped: Halt | undefined;

  async function make(one: Planned): Promise<Finished | undefined> {
    const recorded = alreadyRecorded(one, plan);
    if (recorded)
      return { ...one, ...grade(one.task, recorded.trace, one.served), trace: recorded.trace, isResumed: true };
    const key = `${one.id.client} ${one.id.mode}`;
    if (stop.signal.aborted || (brokenInARow.get(key) ?? 0) >= MOST_BROKEN) return undefined;
    if (plan.replay) return replay(one, plan, plan.replay, stop.signal);

    const ran = await runLive(one, plan, conduct, budget);
    const kind = ran instanceof Halt ? ran.kind : ran.halt?.kind;
    const halt = ran instanceof Halt ? ran : ran.halt;
    if (kind === "cap") capped = halt;
    if (kind === "input" || kind === "quota") stop.abort(halt);
    if (ran instanceof Halt || (kind && !["model", "answered", "broken"].includes(kind))) return undefined;
    const finished = judged(one, ran);
    brokenInARow.set(key, finished.status === "broken" ? (brokenInARow.get(key) ?? 0) + 1 : 0);
    try {
      if (finished.status !== "broken")
        plan.record?.save({ version: 1, ...one.id, made_with: one.madeWith, trace: finished.trace });
    } catch (error) {
      stop.abort(new Halt("input", messageOf(error)));
    }
    return finished;
  }

  const made = await mapConcurrently(planned, plan.jobs, async (one) => {
    const finished = await make(one);
    if (finished) conduct.onFinished(finished, budget.spent());
    return finished ?? [];
  });
  const halt = stop.signal.reason instanceof Halt ? stop.signal.reason : capped;
  return { planned, finished: made.flat(), spent: budget.spent(), halt };
}

function judged(one: Planned, ran: Ran): Finished {
  const trace = gradable(ran);
  if (typeof trace === "string") return { ...one, status: "broken", reason: trace, checks: [], trace: ran.trace };
  return { ...one, ...grade(one.task, trace, one.served), trace };
}

async function runLive(
  one: Planned,
  plan: Plan,
  { replierFor, stop }: Conduct,
  budget: TokenBudget,
): Promise<Ran | Halt> {
  const atCap = new Halt("cap", `The cap of ${count(plan.maxTokens)} tokens (--max-tokens) was reached.`);
  const meter = await budget.admit();
  if (!meter) return atCap;
  // Cutting a run off wastes what it has cost, so past the cap it still gets the requests that its task usually takes.
  const usual = 2 * callsNeeded(one.task.expectations) + (one.client.searchNeeds ? 2 : 1);
  const tokens = (passages: readonly Passage[]): number =>
    tokensOf(passages.map((each) => ({ usage: usageOfPassage(each) })));
  try {
    if (stop.signal.reason instanceof Halt) return stop.signal.reason;
    return await runTask({
      ...plan,
      client: one.client,
      served: one.served,
      prompt: one.task.prompt,
      replier: () => replierFor(one.client),
      onStart: (passages) => meter.follow(() => tokens(passages)),
      beforeAsking(passages) {
        if (budget.isSpent() && (passages.length >= usual || passages.length === 0)) throw atCap;
      },
      signal: stop.signal,
    });
  } finally {
    meter.end();
  }
}

async function replay(one: Planned, plan: Plan, store: Store, signal: AbortSignal): Promise<Finished | undefined> {
  const departed = (reason: string, trace = NO_TRACE): Finished => ({
    ...one,
    status: "departed",
    reason,
    checks: [],
    trace,
  });
  const recorded = store.find(one.id);
  if (!recorded) return departed("The recording has no such run. Record it, or leave it out with --task.");
  const change = madeOtherwise(one, recorded, ["prompt", "instructions", "model"]);
  if (change) return departed(`At request 1 the recording has ${change}.`);
  const ran = await runTask({
    ...plan,
    client: one.client,
    served: one.served,
    prompt: one.task.prompt,
    maxSteps: recorded.made_with.max_steps,
    replier: (viewer) => replayer(recorded.trace, viewer),
    signal,
  });
  if (ran.halt?.kind === "interrupt") return undefined;
  const departure =
    ran.halt?.kind === "departed"
      ? ran.halt.message
      : ran.halt?.kind === "broken"
        ? undefined
        : earlyEnd(recorded.trace, ran.trace, ran.crash);
  if (departure === undefined) return judged(one, ran);
  const cause = madeOtherwise(one, recorded, ["client_flags", "client_version", "tools"]);
  return departed(departure + (cause ? ` It was recorded with ${cause}.` : ""), ran.trace);
}
