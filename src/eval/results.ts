/** What `eval --json` prints. Every other output is made from it. */
import type { CheckResult } from "../report/verify/checks.ts";
import { groups } from "../system/groups.ts";
import { count, plural } from "../system/words.ts";
import { type Comparison, compareModes } from "./compare.ts";
import { type Evaluation, type Finished, MOST_BROKEN } from "./evaluate.ts";
import { finalText, type Search, searchesIn } from "./grade/doings.ts";
import { STEP_NAMES, type Step } from "./grade/steps.ts";
import { clientNotes } from "./notes.ts";
import type { Plan, Planned } from "./plan.ts";
import type { RunId } from "./recording/store.ts";
import { wilson } from "./statistics.ts";
import { tokensOf, turnsOf, usageOf } from "./trace.ts";

/** One client in one mode. `runs`, `requests` and the tokens are of the runs that passed or failed. */
export interface Result {
  client: string;
  mode: string;
  client_version: string | null;
  model: string | null;
  runs: number;
  passed: number;
  interval: [number, number];
  tokens: number;
  input_tokens: number;
  output_tokens: number;
  requests: number;
  stopped_at: Record<Step, number>;
  broken: number;
  departed: number;
  not_run: number;
}

export interface RunResult extends RunId {
  status: Finished["status"];
  stopped_at: Step | null;
  reason: string | null;
  tokens: number;
  requests: number;
  searches: Search[];
  answer: string | null;
  checks: CheckResult[];
  resumed?: true;
}

export interface Results {
  v: 1;
  ok: boolean;
  /** Why it is not `ok`. */
  problems: string[];
  /** By this command: a replayed or resumed run costs nothing, and a broken one may. */
  spent_tokens: number;
  max_tokens: number;
  results: Result[];
  comparisons: Comparison[];
  notes: string[];
  runs: RunResult[];
}

export function toResults(
  { planned, finished, spent, halt }: Evaluation,
  plan: Plan,
  minPass: number | undefined,
): Results {
  const results = groups(planned, ({ id }) => `${id.client} ${id.mode}`).map((ofBoth) => {
    const [{ client, served }] = ofBoth;
    return resultOf(
      ofBoth,
      finished.filter((run) => run.client === client && run.served === served),
    );
  });
  const runs = finished.map(runResult);
  const left = planned.length - finished.length;
  const resume = plan.record
    ? " The same command goes on from here."
    : plan.replay
      ? ""
      : " With --record, a later command would go on from here.";
  const departed = runs.filter(({ status }) => status === "departed").length;
  const problems = [
    ...(halt && left > 0
      ? [
          `${halt.message} ${count(left)} of ${plural(planned.length, "run")} ${left === 1 ? "was" : "were"} not finished.${resume}`,
        ]
      : []),
    ...(departed > 0 ? [`${plural(departed, "run")} departed from the recording.`] : []),
    ...results.flatMap((result) => problemOf(result, minPass, halt !== undefined) ?? []),
  ];
  return {
    v: 1,
    ok: problems.length === 0,
    problems,
    spent_tokens: spent,
    max_tokens: plan.maxTokens,
    results,
    comparisons: compareModes(runs),
    notes: clientNotes(finished),
    runs,
  };
}

function resultOf(planned: [Planned, ...Planned[]], finished: readonly Finished[]): Result {
  const [{ client, id }] = planned;
  const having = (status: Finished["status"]): number => finished.filter((run) => run.status === status).length;
  const exchanges = finished.flatMap(({ status, trace }) =>
    status === "passed" || status === "failed" ? trace.exchanges : [],
  );
  const [passed, runs] = [having("passed"), having("passed") + having("failed")];
  const { input, output } = usageOf(exchanges);
  const stoppedAt = STEP_NAMES.map((step) => [
    step,
    finished.filter((run) => run.status === "failed" && run.step === step).length,
  ]);
  return {
    client: client.name,
    mode: id.mode,
    client_version: client.version,
    model: client.model ?? null,
    runs,
    passed,
    interval: wilson(passed, runs),
    tokens: input + output,
    input_tokens: input,
    output_tokens: output,
    requests: exchanges.length,
    stopped_at: Object.fromEntries(stoppedAt),
    broken: having("broken"),
    departed: having("departed"),
    not_run: planned.length - finished.length,
  };
}

function runResult(run: Finished): RunResult {
  const { id, status, trace, served, checks, isResumed } = run;
  return {
    ...id,
    status,
    stopped_at: run.status === "failed" ? run.step : null,
    reason: run.status === "passed" ? null : run.reason,
    tokens: tokensOf(trace.exchanges),
    requests: trace.exchanges.length,
    searches: searchesIn(trace, served),
    answer: turnsOf(trace).at(-1)?.failure ? null : (finalText(trace) ?? null),
    checks,
    ...(isResumed && { resumed: true }),
  };
}

function problemOf(result: Result, minPass: number | undefined, wasHalted: boolean): string | undefined {
  const { client, mode, runs, passed, broken, departed, not_run } = result;
  const who = `${client} in ${mode} mode`;
  if (not_run > 0 && !wasHalted)
    return `${who} broke ${MOST_BROKEN} runs in a row, so its other ${plural(not_run, "run")} ${not_run === 1 ? "was" : "were"} not made.`;
  if (runs === 0) return broken > 0 ? `No run of ${who} could be judged.` : undefined;
  if (minPass === undefined) return undefined;
  // A rate that a double cannot hold, such as 0.7, must still count as met.
  const meets = (of: number): boolean => passed / of >= minPass - 1e-9;
  const least = `the ${percentText(minPass)} of --min-pass`;
  if (!meets(runs)) return `${who} passed ${count(passed)} of ${plural(runs, "run")}, which is under ${least}.`;
  if (departed > 0 || meets(runs + broken)) return undefined;
  return `Whether ${who} reaches ${least} cannot be told: its ${plural(broken, "broken run")} could decide it.`;
}

/** Never 0% or 100% for what is only near that. */
export function percentText(share: number): string {
  const rounded = Math.round(100 * share);
  return `${(rounded === 0 || rounded === 100) && rounded !== 100 * share ? Number((100 * share).toFixed(2)) : rounded}%`;
}
