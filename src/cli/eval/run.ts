import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { stringifyYaml } from "../../data/yaml-writer.ts";
import { estimate } from "../../eval/estimate.ts";
import { type Evaluation, evaluate, type Finished } from "../../eval/evaluate.ts";
import { Halt } from "../../eval/halt.ts";
import { junitXml } from "../../eval/output/junit.ts";
import { evalPage } from "../../eval/output/page.ts";
import { estimateText, resultsText, statusText } from "../../eval/output/terminal.ts";
import { madeOtherwise, type Plan, plannedRuns } from "../../eval/plan.ts";
import { providerReplier } from "../../eval/proxy/provider.ts";
import { toResults } from "../../eval/results.ts";
import { refuseReadOnly, writeFileSafely } from "../../system/fs/write-file.ts";
import { onInterrupt } from "../../system/process/exit.ts";
import { isInteractive, print, printJson, showProgress, warn } from "../../system/terminal/print.ts";
import { reasonOf, UserError } from "../../system/user-error.ts";
import { count, plural, series } from "../../system/words.ts";
import { refuseOverwrite } from "../options/log-files.ts";
import type { EvalFlags } from "./flags.ts";
import { takeKeys } from "./providers.ts";
import { setUp } from "./set-up.ts";

export async function runEval(path: string | undefined, flags: EvalFlags): Promise<void> {
  if (flags.printTasks) return printSuite(path);
  const { plan, providers, isPrivate, inputs } = await setUp(path, flags, takeKeys(flags));
  for (const name of ["html", "junit"] as const) checkOutput(`--${name}`, flags[name], inputs);
  warnOfReplacing(plan);

  const stop = new AbortController();
  if (flags.dryRun) {
    const estimated = await estimate(plan, stop.signal);
    return flags.json ? printJson(estimated) : print(estimateText(estimated));
  }

  function present(evaluation: Evaluation): void {
    showProgress();
    const refusal = evaluation.halt?.kind === "input" && new UserError(evaluation.halt.message);
    if (refusal && evaluation.finished.every(({ isResumed }) => isResumed)) throw refusal;
    const results = toResults(evaluation, plan, flags.minPass);
    // First, so that a file that cannot be written does not lose what was paid for.
    if (flags.json) printJson(results);
    else print(resultsText(results));
    if (flags.json && !refusal) results.problems.forEach(warn);
    if (flags.junit !== undefined) writeFileSafely(flags.junit, junitXml(results), { isPrivate });
    if (flags.html !== undefined) writeFileSafely(flags.html, evalPage(results, evaluation.finished), { isPrivate });
    if (refusal) throw refusal;
    if (!results.ok) process.exitCode = 1;
  }

  const repliers = new Map([...new Set(providers.values())].map((provider) => [provider, providerReplier(provider)]));
  const done = evaluate(plan, {
    stop,
    onFinished: progress(plannedRuns(plan).length),
    replierFor({ name }) {
      const provider = providers.get(name);
      const replier = provider && repliers.get(provider);
      if (!replier) throw new Error(`${name} has no provider.`);
      return replier;
    },
  }).then(present);
  // Ctrl-C ends the runs under way, and those that have finished are still reported.
  const forget = onInterrupt(async () => {
    stop.abort(new Halt("interrupt", "It was interrupted."));
    await done.catch(() => {});
  });
  await done.finally(forget);
}

async function printSuite(path: string | undefined): Promise<void> {
  if (path !== undefined) throw new UserError("--print-tasks prints the built-in suite, and takes no task file.");
  const { builtInSuite } = await import("../../eval/suite/suite.ts");
  const { version, tasks, config } = await builtInSuite();
  print(
    `# mcp-rig's built-in suite. Its tasks and data are model-written.\n${stringifyYaml({ version, tasks, config }).trimEnd()}`,
  );
}

/** Finds out now, and not after the spending, that a file cannot be written. */
function checkOutput(flag: string, path: string | undefined, inputs: readonly string[]): void {
  if (path === undefined) return;
  refuseOverwrite(flag, path, inputs);
  refuseReadOnly(path, "Make it writable, or name another file.");
  if (/\.(ya?ml|json)$/i.test(path) && existsSync(path))
    throw new UserError(
      `${flag} ${path} would overwrite what looks like a task file or config. Give ${flag} a file of its own.`,
    );
  try {
    let existing = resolve(path);
    const stats = statSync(existing, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error("it is a folder");
    while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
    if (!stats && !statSync(existing).isDirectory()) throw new Error("a part of the path is not a folder");
    accessSync(existing, constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write ${path} (${flag}): ${reasonOf(error)}.`);
  }
}

function warnOfReplacing(plan: Plan): void {
  const changes = plannedRuns(plan).flatMap((one) => {
    const recorded = plan.record?.find(one.id);
    return (recorded && madeOtherwise(one, recorded)) ?? [];
  });
  if (changes.length === 0) return;
  const how = series([...new Set(changes)], "or");
  warn(
    `${plural(changes.length, "recorded run")} had ${how}, and will be made again. The old files go to the folder replaced.`,
  );
}

function progress(total: number): (run: Finished, spent: number) => void {
  let done = 0;
  showProgress(`[0/${count(total)}] starting…`);
  return (run, spent) => {
    const { task, client, mode } = run.id;
    const status = statusText({ status: run.status, stopped_at: run.status === "failed" ? run.step : null });
    const line = `[${count(++done)}/${count(total)}] ${task} (${client}, ${mode}): ${status}${run.isResumed ? ", as recorded" : ""}; ${plural(spent, "token")} spent`;
    if (isInteractive(process.stderr)) showProgress(line);
    else warn(line);
  };
}
