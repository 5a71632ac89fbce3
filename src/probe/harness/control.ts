/** The control is a run of plain calls. What goes wrong there too was not caused by a scenario's input. */
import { answering } from "./canary.ts";
import type { Evidence } from "./evidence.ts";
import { type Conditions, type Course, type Plan, runTrial } from "./trial.ts";

export interface ControlRun {
  /** Absent when the client could not be started. */
  course?: Course;
  evidence: Evidence[];
  error?: unknown;
  /** Whether the model could find each tool that it looked for. */
  hasTools: boolean;
  /** How many plain calls were answered, and whether that was all of them. */
  answered: number;
  isWhole: boolean;
}

export interface Control {
  /** A run that tries for at least this many steps. Scenarios share it. */
  lasting(steps: number): Promise<ControlRun>;
  /** The latest run that has ended. */
  latest(): ControlRun | undefined;
}

/** Enough for nearly every scenario, so that one run is the rule. */
const USUAL_STEPS = 8;

export function makeControl(conditions: Omit<Conditions, "record">, plan: Plan): Control {
  let latest: ControlRun | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  return {
    latest: () => latest,
    lasting(steps) {
      const run = queue.then(async () => {
        if (!latest || (latest.isWhole && latest.answered < steps))
          latest = await plainCalls(conditions, plan, Math.max(steps, USUAL_STEPS));
        return latest;
      });
      queue = run;
      return run;
    },
  };
}

async function plainCalls(conditions: Omit<Conditions, "record">, plan: Plan, calls: number): Promise<ControlRun> {
  const run: ControlRun = { evidence: [], hasTools: true, answered: 0, isWhole: false };
  const record = (evidence: Evidence, course: Course): void => {
    run.evidence.push(evidence);
    run.course = course;
  };
  // Some clients take a repeated call for a loop, so the tool and its argument change.
  const inputSchema = { type: "object", properties: { turn: { type: "integer" } } };
  const plain = [answering("plain_call", { inputSchema }), answering("other_call", { inputSchema })] as const;
  const config = { tools: plain.map(({ tool }) => tool) };
  await runTrial({ ...conditions, record }, { ...plan, label: "control", config }, async (model) => {
    for (; run.answered < calls; run.answered++) {
      const { tool, answer } = plain[run.answered % 2 === 0 ? 0 : 1];
      const shown = await model.find(tool.name);
      run.hasTools = shown !== undefined;
      if (!(await model.call(shown, { turn: run.answered })).text.includes(answer)) return;
    }
    run.isWhole = true;
  }).catch((error: unknown) => {
    run.error = error;
  });
  return run;
}
