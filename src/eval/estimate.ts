/** What a plan would cost. Each client is started once in each mode against a model of ours, to weigh its first request. */
import { encodeReply } from "../model/server.ts";
import { mapConcurrently } from "../system/concurrency.ts";
import { groups } from "../system/groups.ts";
import { UserError } from "../system/user-error.ts";
import { estimatedTokens, footprintOf } from "../toolset/footprint.ts";
import { gradable } from "./grade/breakage.ts";
import { clientNotes } from "./notes.ts";
import { alreadyRecorded, type Plan, type Planned, plannedRuns } from "./plan.ts";
import { runTask } from "./run/run-task.ts";
import { callsNeeded } from "./tasks/patterns.ts";
import { type Trace, turnsOf } from "./trace.ts";

/** What a reply, and a result, is taken to add to the conversation. */
const REPLY_TOKENS = 60;
const RESULT_TOKENS = 200;

interface Cost {
  runs: number;
  requests: number;
  tokens: number;
}

/** What `eval --dry-run --json` prints. */
export interface Estimate extends Cost {
  v: 1;
  dry_run: true;
  max_tokens: number;
  /** Runs that `--record` already holds, and that cost nothing. */
  recorded_runs: number;
  estimates: (Cost & { client: string; mode: string; first_request_tokens: number })[];
  notes: string[];
}

export async function estimate(plan: Plan, signal: AbortSignal): Promise<Estimate> {
  const all = plannedRuns(plan);
  const toMake = all.filter((one) => !alreadyRecorded(one, plan));
  const weighed = await mapConcurrently(
    groups(toMake, ({ id }) => `${id.client} ${id.mode}`),
    plan.jobs,
    async (runs) => {
      const [first] = runs;
      const trace = await openingOf(first, plan, signal);
      const opening = turnsOf(trace)[0];
      const firstTokens = opening?.usage.input ?? 0;
      const others = firstTokens - estimatedTokens(first.task.prompt);
      const costs = runs.map((one) =>
        costOf(one, others + estimatedTokens(one.task.prompt), opening?.offer.finder !== undefined, plan.maxSteps),
      );
      return {
        ...first,
        trace,
        row: { client: first.id.client, mode: first.id.mode, ...total(costs), first_request_tokens: firstTokens },
      };
    },
  );
  const estimates = weighed.map(({ row }) => row);
  return {
    v: 1,
    dry_run: true,
    ...total(estimates),
    max_tokens: plan.maxTokens,
    recorded_runs: all.length - toMake.length,
    estimates,
    notes: clientNotes(weighed),
  };
}

async function openingOf({ client, served, task }: Planned, plan: Plan, signal: AbortSignal): Promise<Trace> {
  const ran = await runTask({
    ...{ ...plan, client, served, prompt: task.prompt, signal },
    replier: () => async (ask) =>
      encodeReply(ask.received, { text: "Done.", usage: { input: estimatedTokens(ask), output: 1 } }),
  });
  const trace = gradable(ran);
  if (typeof trace === "string") throw new UserError(`${client.name} cannot be run in ${served.mode} mode. ${trace}`);
  return trace;
}

/** A run that goes straight to its goal, with one search before each call where one is needed. */
function costOf({ task, served }: Planned, firstTokens: number, hasFinder: boolean, maxSteps: number): Cost {
  const sample = served.everyTool.slice(0, 200).map(({ definition }) => definition);
  const hits =
    (estimatedTokens(footprintOf(sample)) / Math.max(1, sample.length)) * Math.min(served.topK, sample.length);
  const hidesTools = served.mode !== "full" && served.mode !== "gateway";
  const calls = callsNeeded(task.expectations);
  const forEachCall = [
    ...(hidesTools || hasFinder ? [served.mode === "dispatch" || !hidesTools ? hits : 2 * hits] : []),
    RESULT_TOKENS,
  ];
  const added = [
    ...(hidesTools && hasFinder && calls > 0 ? [RESULT_TOKENS] : []),
    ...Array.from({ length: calls }, () => forEachCall).flat(),
  ].slice(0, maxSteps - 1);
  let [size, tokens] = [firstTokens, firstTokens + REPLY_TOKENS];
  for (const more of added) {
    size += REPLY_TOKENS + more;
    tokens += size + REPLY_TOKENS;
  }
  return { runs: 1, requests: added.length + 1, tokens: Math.round(tokens) };
}

function total(costs: readonly Cost[]): Cost {
  const sum = (key: keyof Cost): number => costs.reduce((all, cost) => all + cost[key], 0);
  return { runs: sum("runs"), requests: sum("requests"), tokens: sum("tokens") };
}
