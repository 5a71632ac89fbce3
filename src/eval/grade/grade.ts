/** Grades a run from its trace, with no model's opinion, and finds the first step that it missed. */
import { jsonText } from "../../events/describe.ts";
import { eventsNamed } from "../../probe/harness/test-server.ts";
import type { CheckResult } from "../../report/verify/checks.ts";
import type { CallCount, CallPattern, Expectation } from "../../report/verify/expectations.ts";
import { matchesLogged } from "../../report/verify/hidden-match.ts";
import { LimitError } from "../../system/budget.ts";
import { clip } from "../../system/words.ts";
import type { Served } from "../served.ts";
import type { Task } from "../tasks/load.ts";
import { wantedIn } from "../tasks/patterns.ts";
import { type Trace, turnsOf } from "../trace.ts";
import { check } from "./check.ts";
import { finalText } from "./doings.ts";
import { type Miss, STEP_NAMES } from "./steps.ts";
import { whyUncalled } from "./uncalled.ts";

export type Grade = { checks: CheckResult[] } & (
  | { status: "passed" }
  | ({ status: "failed" } & Miss)
  | { status: "broken"; reason: string }
);

export function grade(task: Task, trace: Trace, served: Served): Grade {
  const expectations = task.expectations.map((each) => withoutSearch(each, served.searchTool));
  try {
    const checks = expectations.map((expectation) => check(expectation, trace.events));
    const misses = expectations.flatMap((expectation, at) => {
      const result = checks[at];
      return !result || result.ok || result.unknown ? [] : missesOf(expectation, result, expectations, trace, served);
    });
    const ending = endingCheck(task, trace);
    if (ending) checks.push(ending);
    if (ending && !ending.ok && !ending.unknown) misses.push(endingMiss(ending, expectations, trace));

    const causes = misses.some(({ mayFollow }) => !mayFollow) ? misses.filter(({ mayFollow }) => !mayFollow) : misses;
    const [first] = causes.toSorted((a, b) => STEP_NAMES.indexOf(a.step) - STEP_NAMES.indexOf(b.step));
    if (first) {
      const reason = [...new Set([first.reason, trace.cut_short ?? first.reason])].join(" ");
      return { status: "failed", step: first.step, reason, checks };
    }
    const unsure = checks.find(({ unknown }) => unknown);
    if (!unsure) return { status: "passed", checks };
    return { status: "broken", reason: `Could not judge "${unsure.name}". ${unsure.details.join(" ")}`, checks };
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return { status: "broken", reason: `Could not judge the run. ${error.message}`, checks: [] };
  }
}

/** Searching is no use of a tool, or `never: ["*"]` would mean something else in each mode. Its own name still counts. */
function withoutSearch(expectation: Expectation, searchTool: string): Expectation {
  const narrowed = <Pattern extends CallPattern>(pattern: Pattern): Pattern =>
    pattern.tools.includes(searchTool)
      ? pattern
      : { ...pattern, fits: (names) => names[0] !== searchTool && pattern.fits(names) };
  if (expectation.kind === "listed_all") return expectation;
  return expectation.kind === "order"
    ? { ...expectation, calls: expectation.calls.map(narrowed) }
    : narrowed(expectation);
}

const atLeastOnce = (pattern: CallPattern): CallCount => ({
  ...pattern,
  kind: "count",
  name: undefined,
  outcome: undefined,
  least: 1,
  most: Infinity,
});

function missesOf(
  expectation: Expectation,
  failed: CheckResult,
  all: readonly Expectation[],
  trace: Trace,
  served: Served,
): (Miss & { mayFollow?: true })[] {
  const holds = (relaxed: CallCount): boolean => {
    const { ok, unknown } = check(relaxed, trace.events);
    return ok || unknown === true;
  };
  const reason = reasonOf(failed);
  if (expectation.kind === "listed_all") return [{ step: "offered", reason }];
  if (expectation.kind === "order") {
    const ofSteps = expectation.calls.map(atLeastOnce).flatMap((step) => {
      const result = check(step, trace.events);
      return result.ok || result.unknown ? [] : missesOf(step, result, all, trace, served);
    });
    return ofSteps.length > 0 ? ofSteps : [{ step: "called", reason }];
  }

  const often = { ...expectation, most: Infinity };
  if (holds(often)) {
    // Too many calls. Of a tool that the task needs, it is the arguments that made one of them forbidden.
    const forbidden = trace.events.filter((event) => event.event === "call_tool" && expectation.fits([event.tool]));
    const isNeeded = wantedIn(all).some(
      (other) => check({ ...atLeastOnce(other), arguments: undefined }, forbidden).ok,
    );
    return [{ step: expectation.most === 0 && expectation.arguments && isNeeded ? "arguments" : "called", reason }];
  }
  const anyCall = { ...atLeastOnce(expectation), arguments: undefined };
  if (!holds({ ...anyCall, least: expectation.least })) {
    if (check({ ...anyCall, outcome: "invalid_arguments" }, trace.events).ok) return [{ step: "arguments", reason }];
    return [holds(anyCall) ? { step: "called", reason } : whyUncalled(expectation, trace, served)];
  }
  if (!holds({ ...often, outcome: undefined })) return [{ step: "arguments", reason }];
  return [{ step: "result", reason: reason + lastError(expectation, trace) }];
}

/** A tool's error often shows that the model sent a value which the task does not check. */
function lastError({ fits }: CallPattern, { events }: Trace): string {
  const failed = eventsNamed(events, "tool_result").findLast(({ tool = "", error }) => error && fits([tool]));
  return failed?.error ? ` The tool said: ${clip(failed.error.replace(/\s+/g, " "), 200)}` : "";
}

function reasonOf({ expected, happened, details }: CheckResult): string {
  const told = details.filter((line) => !line.startsWith("calls made")).slice(0, 3);
  return [
    `Expected ${expected}, but ${happened}`,
    ...told.map((line) => line.replace(/ at \d{4}-[\d-]+T[\d:.]+Z$|\.$/, "")),
  ]
    .join("; ")
    .concat(".");
}

/** Whether the model finished, and with the right words. A task with no `answer` has no such check unless it fails. */
function endingCheck({ answers }: Task, trace: Trace): CheckResult | undefined {
  const text = finalText(trace);
  if (text === undefined) {
    const happened = trace.cut_short ?? "The client left without giving the model the results of its last calls.";
    return { name: "finished", ok: false, expected: "a final answer", happened, details: [] };
  }
  if (answers.length === 0) return undefined;
  const truths = answers.map((matcher) => matchesLogged(matcher, text));
  const failed = answers[truths.indexOf(false)];
  const isUnsure = failed === undefined && truths.includes(undefined);
  const stoppedBy = turnsOf(trace).at(-1)?.reply?.stopped_by;
  return {
    name: "gave the right answer",
    ok: failed === undefined && !isUnsure,
    expected: `an answer that matches ${jsonText(failed ?? (answers.length > 1 ? answers : answers[0]), 200)}`,
    happened: text === "" ? "the model said nothing" : `the model said ${JSON.stringify(clip(text, 300))}`,
    details: isUnsure
      ? ["What is redacted in the answer could decide it."]
      : stoppedBy
        ? [`the API stopped it (${stoppedBy})`]
        : [],
    ...(isUnsure && { unknown: true, hidden: true }),
  };
}

/** An answer is not to blame when a call that it rests on had failed. */
function endingMiss(ending: CheckResult, expectations: readonly Expectation[], trace: Trace): Miss {
  for (const pattern of wantedIn(expectations)) {
    if (
      expectations.some(
        (other) => other.kind === "count" && other.outcome && String(other.tools) === String(pattern.tools),
      )
    )
      continue;
    const endedWell = check({ ...atLeastOnce(pattern), outcome: "ok" }, trace.events);
    if (endedWell.ok || endedWell.unknown || !check(atLeastOnce(pattern), trace.events).ok) continue;
    return { step: "result", reason: reasonOf(endedWell) + lastError(pattern, trace) };
  }
  if (finalText(trace) !== undefined) return { step: "answer", reason: reasonOf(ending) };
  return { step: trace.cut_short === undefined ? "result" : "answer", reason: ending.happened };
}
