import { junitReport, type TestCase } from "../../report/junit.ts";
import type { Results, RunResult } from "../results.ts";
import { apartText, intervalText, statusText } from "./terminal.ts";

/** A suite for each client and mode, with a case for each run. */
export function junitXml({ results, runs, problems }: Results): string {
  const isRepeated = runs.some(({ run }) => run > 1);
  const toCase = (run: RunResult): TestCase => {
    const problem = { message: statusText(run), text: run.reason ?? "" };
    return {
      classname: `${run.client}.${run.mode}`,
      name: isRepeated ? `${run.task} (run ${run.run})` : run.task,
      ...(run.status === "broken" ? { error: problem } : run.status !== "passed" && { failure: problem }),
    };
  };
  const suites = results.map((result) => ({
    name: `${result.client} ${result.mode}`,
    cases: runs.filter(({ client, mode }) => client === result.client && mode === result.mode).map(toCase),
    output: [`${result.passed} of ${result.runs} passed (${intervalText(result.interval)})`, apartText(result)]
      .filter(Boolean)
      .join("; "),
  }));
  // Or an evaluation that stopped early would look green.
  const isCut = results.some(({ not_run }) => not_run > 0);
  const whole = {
    classname: "eval",
    name: "every run was made",
    error: { message: "stopped early", text: problems.join("\n") },
  };
  return junitReport([...suites, ...(isCut ? [{ name: "eval", cases: [whole], output: "" }] : [])]);
}
