/** Compares each client's modes on the tasks that both ran, since tasks differ far more than modes do. */
import { groups, keyed } from "../system/groups.ts";
import { count, plural } from "../system/words.ts";
import type { RunResult } from "./results.ts";
import { corrected, pairedChance, type Tally } from "./statistics.ts";

export interface Comparison {
  client: string;
  modes: [string, string];
  /** How many tasks both ran, and on how many each passed more often than the other. */
  tasks: number;
  better_on: [number, number];
  /** The mean over those tasks. */
  tokens_a_run: [number, number];
  /** The chance of such a difference if the modes are alike, corrected for the number of this client's pairs. */
  p: number;
  /** Null when there are too few runs to tell. */
  better: string | null;
  text: string;
}

type Side = Tally & { tokens: number };

export function compareModes(runs: readonly RunResult[]): Comparison[] {
  const judged = runs.filter(({ status }) => status === "passed" || status === "failed");
  return groups(judged, ({ client }) => client).flatMap((ofClient) => {
    const modes = [...keyed(ofClient, ({ mode }) => mode)].map(([mode, ofMode]) => ({
      mode,
      byTask: keyed(ofMode, ({ task }) => task),
    }));
    const pairs = modes.flatMap((a, at) =>
      modes.slice(at + 1).flatMap((b) => {
        const tasks = [...a.byTask].flatMap(([task, ofA]) => {
          const ofB = b.byTask.get(task);
          return ofB ? [[sideOf(ofA), sideOf(ofB)] as const] : [];
        });
        return tasks.length > 0 ? { a: a.mode, b: b.mode, tasks } : [];
      }),
    );
    const chances = corrected(pairs.map(({ tasks }) => pairedChance(tasks)));
    return pairs.map(({ a, b, tasks }, at) => comparison(ofClient[0].client, [a, b], tasks, chances[at] ?? 1));
  });
}

function sideOf(runs: readonly RunResult[]): Side {
  return {
    runs: runs.length,
    passed: runs.filter(({ status }) => status === "passed").length,
    tokens: runs.reduce((sum, { tokens }) => sum + tokens, 0) / runs.length,
  };
}

function comparison(
  client: string,
  [a, b]: [string, string],
  tasks: readonly (readonly [Side, Side])[],
  p: number,
): Comparison {
  const leads = tasks.map(([first, second]) => first.passed / first.runs - second.passed / second.runs);
  const [forA, forB] = [leads.filter((lead) => lead > 0).length, leads.filter((lead) => lead < 0).length];
  const meanTokens = (side: 0 | 1): number =>
    Math.round(tasks.reduce((sum, pair) => sum + pair[side].tokens, 0) / tasks.length);
  const surplus = tasks.reduce(
    (sum, [x, y]) => sum + x.passed - (x.runs * (x.passed + y.passed)) / (x.runs + y.runs),
    0,
  );
  const better = p < 0.05 ? (surplus > 0 ? a : b) : null;
  const verdict = better
    ? `${better} passes more often (p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`})`
    : "too few runs to tell";
  const split = `Of ${plural(tasks.length, "task")}, ${a} did better on ${count(forA)} and ${b} on ${count(forB)}.`;
  return {
    client,
    modes: [a, b],
    tasks: tasks.length,
    better_on: [forA, forB],
    tokens_a_run: [meanTokens(0), meanTokens(1)],
    p,
    better,
    text: `${client}, ${a} against ${b}: ${verdict}. ${split}`,
  };
}
