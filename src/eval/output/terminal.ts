import { groups } from "../../system/groups.ts";
import { paint, plain } from "../../system/terminal/print.ts";
import { type Cell, table } from "../../system/terminal/table.ts";
import { clip, count, plural } from "../../system/words.ts";
import type { Estimate } from "../estimate.ts";
import { STEP_NAMES } from "../grade/steps.ts";
import { percentText, type Result, type Results, type RunResult } from "../results.ts";

const MOST_RUNS_SHOWN = 12;

export function resultsText({
  problems,
  results,
  comparisons,
  notes,
  runs,
  spent_tokens,
  max_tokens,
}: Results): string {
  const rows = results.map((result): Cell[] => {
    const { client, mode, runs, passed, interval, tokens } = result;
    const judged: Cell[] = [
      { text: `${count(passed)} of ${count(runs)}`, right: true },
      { text: runs > 0 ? percentText(passed / runs) : "-", right: true },
      runs > 0 ? intervalText(interval) : "-",
      runs > 0 ? Math.round(tokens / runs) : "-",
    ];
    return [client, mode, ...judged, stopsText(result), apartText(result)];
  });
  const apart = rows.some((row) => row.at(-1) !== "") ? "Counted apart" : "";
  const parts = [
    problems
      .map((problem) =>
        problem
          .split("\n")
          .map((line) => paint("red", plain(line)))
          .join("\n"),
      )
      .join("\n"),
    table(["Client", "Mode", "Passed", "Rate", "95% interval", "Tokens a run", "Failed at", apart], rows),
    comparisons.map(({ text }) => plain(text)).join("\n"),
    ...(["departed", "broken", "failed"] as const).map((status) =>
      runsText(runs.filter((run) => run.status === status)),
    ),
    notes.map((note) => `Note: ${plain(note)}`).join("\n"),
    paint("dim", `Spent ${count(spent_tokens)} of at most ${count(max_tokens)} tokens.`),
  ];
  return parts.filter(Boolean).join("\n\n");
}

export function intervalText([low, high]: readonly [number, number]): string {
  return `${percentText(low)} to ${percentText(high)}`;
}

function stopsText({ stopped_at }: Result): string {
  return STEP_NAMES.flatMap((step) => (stopped_at[step] > 0 ? `${step} ${count(stopped_at[step])}` : [])).join(", ");
}

export function apartText({ broken, departed, not_run }: Result): string {
  const counts = Object.entries({ broken, departed, "not finished": not_run });
  return counts.flatMap(([what, runs]) => (runs > 0 ? `${count(runs)} ${what}` : [])).join(", ");
}

/** `failed at found`, `passed`. */
export function statusText({ status, stopped_at }: Pick<RunResult, "status" | "stopped_at">): string {
  return stopped_at ? `failed at ${stopped_at}` : status;
}

/** Runs of one status. Those that went alike share their lines. */
function runsText(runs: readonly RunResult[]): string {
  const alike = groups(runs, ({ task, client, mode, status, stopped_at, reason }) =>
    JSON.stringify(status === "broken" ? [client, mode, reason] : [task, client, mode, stopped_at]),
  );
  const lines = alike.slice(0, MOST_RUNS_SHOWN).map((same) => {
    const [run] = same;
    const tasks = new Set(same.map(({ task }) => task));
    const which = tasks.size > 1 ? plural(tasks.size, "task") : run.task;
    const head = `${which} (${run.client}, ${run.mode}${same.length > 1 ? `, ${plural(same.length, "run")}` : ""}): ${statusText(run)}`;
    return `${paint(run.status === "failed" ? "red" : "yellow", run.status === "failed" ? "✗" : "?")} ${plain(head)}\n    ${plain(clip(run.reason ?? "", 500))}`;
  });
  const more = alike.slice(MOST_RUNS_SHOWN).flat().length;
  return [...lines, ...(more > 0 ? [`And ${plural(more, "more run")}. --html and --json have them all.`] : [])].join(
    "\n",
  );
}

export function estimateText({
  estimates,
  runs,
  requests,
  tokens,
  max_tokens,
  recorded_runs,
  notes,
}: Estimate): string {
  const rows = estimates.map((row) => [
    row.client,
    row.mode,
    row.runs,
    row.first_request_tokens,
    row.requests,
    row.tokens,
  ]);
  const total = [
    `${plural(runs, "run")} would take about ${plural(requests, "request")} and ${plural(tokens, "token")}, if the model goes straight to each goal.`,
    recorded_runs > 0 && `${plural(recorded_runs, "more run")} ${recorded_runs === 1 ? "is" : "are"} already recorded.`,
    tokens > max_tokens
      ? paint(
          "yellow",
          `That is past the cap of ${count(max_tokens)}, so it would stop early. --max-tokens raises the cap.`,
        )
      : `The cap is ${count(max_tokens)} (--max-tokens).`,
    "Nothing was sent to the model.",
  ];
  const parts = [
    rows.length > 0 && table(["Client", "Mode", "Runs", "First request", "Requests", "Tokens"], rows),
    total.filter(Boolean).join("\n"),
    notes.map((note) => `Note: ${plain(note)}`).join("\n"),
  ];
  return parts.filter(Boolean).join("\n\n");
}
