import { paint, plain } from "../../system/terminal/print.ts";
import { count, plural } from "../../system/words.ts";
import { junitReport, type TestCase } from "../junit.ts";
import { runText, skippedText, subjectText } from "../phrases.ts";
import { type CheckResult, NOT_MATCHED } from "./checks.ts";
import type { Verdict } from "./judge.ts";

/** Each check on a line; under one that failed, what was expected beside what happened. */
export function verdictText(verdict: Verdict): string {
  const unknown = verdict.checks.filter((check) => check.unknown).length;
  const failed = verdict.checks.filter(({ ok }) => !ok).length - unknown;
  const isLacking = verdict.checks.every(
    (check) => !check.unknown || !(check.hidden || check.happened === NOT_MATCHED),
  );
  const total = verdict.checks.length;
  const checks = verdict.checks.flatMap((check) => [
    `${check.ok ? paint("green", "✓") : check.unknown ? paint("yellow", "?") : paint("red", "✗")} ${plain(check.name)}`,
    ...(check.ok ? check.details : comparison(check)).map((line) => `    ${plain(line)}`),
  ]);
  const scope = scopeLines(verdict).map((line) => paint("dim", plain(line)));
  const shortfalls = [
    ...(failed > 0 ? [`${count(failed)} of ${plural(total, "check")} failed.`] : []),
    ...(unknown > 0
      ? [
          `${count(unknown)} of ${plural(total, "check")} could not be judged${isLacking ? ", since events are missing" : ""}.`,
        ]
      : []),
  ];
  const summary = shortfalls.join(" ") || `${plural(total, "check")} passed.`;
  return [
    ...scope,
    ...(scope.length > 0 ? [""] : []),
    ...checks,
    "",
    paint(verdict.ok ? "green" : "red", summary),
  ].join("\n");
}

/** The JUnit XML that CI systems read: a test case for each check. */
export function junitXml(verdict: Verdict): string {
  const cases = verdict.checks.map((check): TestCase => {
    const failure = {
      message: `${check.unknown ? "could not be judged: " : ""}expected ${check.expected}; ${check.happened}`,
      text: comparison(check).join("\n"),
    };
    return { classname: "mcp-rig.verify", name: check.name, failure: check.ok ? undefined : failure };
  });
  return junitReport([{ name: "mcp-rig verify", cases, output: scopeLines(verdict).join("\n") }]);
}

function comparison({ expected, happened, details, unknown }: CheckResult): string[] {
  return [
    `expected  ${expected}`,
    `${unknown ? "logged  " : "happened"}  ${happened}`,
    ...details.map((line) => `          ${line}`),
  ];
}

function unendedText({ runs: [run], run_count, unended_runs }: Verdict): string {
  const why = "still running, killed, or cut short";
  return run_count === 1
    ? `The run does not end in this log (${why}), so the verdict holds only up to its last event${run?.ended ? `, at ${run.ended}` : ""}.`
    : `For ${plural(unended_runs, "run")} with no end in the logs (${why}), the verdict holds only up to the last event.`;
}

function scopeLines(verdict: Verdict): string[] {
  const {
    runs: [run],
    run_count,
    unended_runs,
    other_runs,
    logs,
    checks,
  } = verdict;
  const judged = run && (run_count === 1 ? `${subjectText(run, false)}: ${runText(run)}` : plural(run_count, "run"));
  return [
    ...(judged ? [`Judged ${judged}.`] : []),
    ...(unended_runs > 0 ? [unendedText(verdict)] : []),
    ...(judged && other_runs > 0
      ? [`Left out ${plural(other_runs, "other run")}; --run, --since and --all choose.`]
      : []),
    ...logs.flatMap((log) => skippedText(log) ?? []),
    ...(checks.some(({ unknown }) => unknown) && logs.some(({ repeated }) => repeated > 0)
      ? ["One copy of a run does not fill the gaps of another. Try each log alone."]
      : []),
  ];
}
