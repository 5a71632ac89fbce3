/** Decides whether what a scenario found is the client's answer to its question, or has another cause. */
import { messageOf } from "../system/user-error.ts";
import { plural, series, shortlist } from "../system/words.ts";
import type { ControlRun } from "./harness/control.ts";
import { toolsInstead, toolsInText, unknownSearch } from "./harness/out-of-sight.ts";
import { grantsIn, NO_SIGN_IN } from "./harness/sign-in.ts";
import type { Course } from "./harness/trial.ts";
import { cannotJudge, type Judgement, type Scenario, unjudged } from "./scenario.ts";

/** `found` is the scenario's own judgement, from the runs in `courses`. The control runs only if there is a doubt. */
export async function weigh(
  { wireOnly, needsNoCall }: Scenario,
  found: Judgement,
  courses: readonly Course[],
  controlOf: (steps: number) => Promise<ControlRun>,
): Promise<Judgement> {
  const { verdict, summary } = found;
  const last = courses.at(-1);
  if (!last || (verdict === "error" && courses.some(({ isLate }) => isLate))) return found;
  if (verdict === "error" && !last.first) return weighStart(found, last, controlOf);
  if (wireOnly && verdict !== "error") return found;

  const search = courses.map(unknownSearch).find(Boolean);
  if (search) return cannotJudge(`the tools may be behind ${search}, which the probe cannot drive`);

  const left = courses.find(({ hasLeft }) => hasLeft);
  const blamesCalls = left !== undefined || (verdict === "fail" && !needsNoCall);
  const steps = blamesCalls ? Math.max(...courses.map((course) => course.steps)) : 0;
  if (blamesCalls || courses.some((course) => toolsInText(course) || toolsInstead(course).length > 0)) {
    const control = await controlOf(steps);
    const doubt = otherTools(control) ?? (blamesCalls ? shortfall(control, steps) : undefined);
    if (doubt) return doubt;
  }
  if (left && !left.ownExit) return unjudged("error", `The client did not finish; ${left.account}`);
  if (left && verdict === "pass") return { ...found, summary: `${summary}; then the client ${left.ownExit}` };
  if (left && (verdict === "fail" || verdict === "error")) {
    const lead = verdict === "fail" ? `${summary}; the` : "The";
    return { ...found, verdict: "fail", summary: `${lead} client ${left.ownExit}` };
  }

  const unread = [...new Set(courses.flatMap((course) => course.unread))];
  if (verdict !== "fail" || needsNoCall || unread.length === 0) return found;
  return cannotJudge(
    `the result went to the model in blocks that the probe cannot read, of type ${series(unread, "and")}`,
  );
}

/** A client that ends before it asks the model has failed, if it does ask when the server is plain. */
async function weighStart(
  found: Judgement,
  { plan, events, ownExit }: Course,
  controlOf: (steps: number) => Promise<ControlRun>,
): Promise<Judgement> {
  const hasMetInput = plan.withoutServer || events.length > 0;
  if (!ownExit || !hasMetInput || !(await controlOf(0)).course?.first) return found;
  if (plan.withoutServer) return cannotJudge(`this needs a run with no server, in which the client ${ownExit}`);
  if (plan.settings?.auth === "oauth" && grantsIn(events).length === 0) return unjudged("skipped", NO_SIGN_IN);
  return { ...found, verdict: "fail", summary: `Before it asked the model, the client ${ownExit}` };
}

function otherTools({ course, hasTools, answered }: ControlRun): Judgement | undefined {
  if (!course || hasTools || answered > 0) return undefined;
  if (toolsInText(course))
    return cannotJudge("the tools are in the prompt's text, and the probe calls only those offered to the model's API");
  const others = toolsInstead(course);
  if (others.length === 0) return undefined;
  const names = shortlist(others, 4);
  return cannotJudge(
    `even a plain tool is not among the model's, and may be behind one that the probe cannot drive: ${series(names, "or")}`,
  );
}

/** Why nothing can be judged, if plain calls do not last for as many steps as the scenario took. */
function shortfall({ course, error, hasTools, answered, isWhole }: ControlRun, steps: number): Judgement | undefined {
  if (isWhole || (course?.first && hasTools && course.steps > steps)) return undefined;
  const { exit, ownExit, hasLeft } = course ?? {};
  if (course && hasLeft && ownExit && (answered > 0 || course.steps > 1 || exit?.code === 0)) {
    const words = exit?.code === 0 ? "" : ` (it ${ownExit})`;
    return cannotJudge(`the agent stopped after ${plural(course.steps, "step")}, as it does with plain calls${words}`);
  }
  if (answered > 0 && !error && !hasLeft)
    return cannotJudge(`even plain calls stop working after ${plural(answered, "call")}`);
  const why = error ? `. ${messageOf(error)}` : `; ${course?.account}`;
  return unjudged("error", `The client cannot be judged, since it does not carry out a plain call either${why}`);
}
