import type { ModeName } from "../modes/modes.ts";
import type { Chosen } from "../rig/setting-table.ts";
import { mapConcurrently } from "../system/concurrency.ts";
import { messageOf } from "../system/user-error.ts";
import type { ClientUnderTest } from "./harness/client-under-test.ts";
import { type ControlRun, makeControl } from "./harness/control.ts";
import type { Evidence } from "./harness/evidence.ts";
import type { Transport } from "./harness/test-server.ts";
import type { ToolsUnderTest } from "./harness/tools-under-test.ts";
import { type Course, NeverReached, runTrial } from "./harness/trial.ts";
import type { Judgement, Probe, Scenario } from "./scenario.ts";
import { CannotJudge, cannotJudge, unjudged } from "./scenario.ts";
import { weigh } from "./weigh.ts";

export interface ScenarioResult extends Judgement {
  scenario: string;
  question: string;
  evidence: Evidence[];
}

export interface ClientResults {
  client: string;
  version: string | null;
  model: string | null;
  results: ScenarioResult[];
}

export interface ProbeOptions {
  scenarios: readonly Scenario[];
  toolsUnderTest: ToolsUnderTest;
  modes: readonly ModeName[];
  transport: Transport;
  /** The revisions that the server offers, where a scenario does not choose its own. */
  protocol?: Chosen["protocol"];
  deadlineMs: number;
  /** How many scenarios run at once. */
  jobs: number;
  onStart?(scenario: Scenario): void;
}

/** Runs the scenarios against one client. */
export async function probeClient(client: ClientUnderTest, options: ProbeOptions): Promise<ClientResults> {
  const { scenarios, toolsUnderTest, modes, transport, protocol, deadlineMs, jobs, onStart } = options;
  const conditions = { client, transport, deadlineMs };
  const control = makeControl(conditions, { settings: { protocol } });

  async function judgeOne(scenario: Scenario, evidence: Evidence[]): Promise<Judgement> {
    const obstacle = obstacleTo(scenario, transport);
    if (obstacle) return unjudged("skipped", obstacle);
    const hopeless = hopelessAfter(control.latest(), scenario);
    if (hopeless) return unjudged("error", hopeless);

    const courses: Course[] = [];
    const record = (run: Evidence, course: Course): void => {
      evidence.push(run);
      courses.push(course);
    };
    const probe: Probe = {
      toolsUnderTest,
      modes,
      rules: client.rules,
      hasNoModel: client.hasNoModel,
      run: (plan, play) =>
        runTrial({ ...conditions, record }, { ...plan, settings: { protocol, ...plan.settings } }, play),
    };
    let found: Judgement;
    try {
      found = await scenario.run(probe);
    } catch (error) {
      if (error instanceof CannotJudge) return cannotJudge(error.message);
      found = unjudged("error", messageOf(error));
    }

    let used: ControlRun | undefined;
    const judgement = await weigh(scenario, found, courses, async (steps) => (used = await control.lasting(steps)));
    if (used && judgement !== found) evidence.push(...used.evidence);
    // Finding out now whether it is always so may spare the scenarios to come their deadlines.
    const last = courses.at(-1);
    if (judgement.verdict === "error" && (!last?.first || last.isLate) && scenarios.length > jobs)
      await control.lasting(0);
    return judgement;
  }

  async function resultOf(scenario: Scenario): Promise<ScenarioResult> {
    onStart?.(scenario);
    const evidence: Evidence[] = [];
    return { scenario: scenario.name, question: scenario.question, ...(await judgeOne(scenario, evidence)), evidence };
  }
  const [version, results] = await Promise.all([client.version(), mapConcurrently(scenarios, jobs, resultOf)]);

  const runs = results.flatMap(({ evidence }) => evidence);
  return {
    client: client.name,
    version: version ?? runs.find((run) => run.clientVersion)?.clientVersion ?? null,
    model: runs.find((run) => run.model)?.model ?? null,
    results,
  };
}

/** The control's error, if it shows that the scenario would only wait out its deadline or fail to start. */
function hopelessAfter(control: ControlRun | undefined, { needsNoCall }: Scenario): string | undefined {
  const hangsOnCalls = control?.course?.isLate && control.answered === 0 && !needsNoCall;
  return control?.error instanceof NeverReached || hangsOnCalls ? messageOf(control?.error) : undefined;
}

function obstacleTo({ transport, needsShell }: Scenario, used: Transport): string | undefined {
  if (transport && transport !== used) return `Needs --transport ${transport}`;
  return needsShell && process.platform === "win32" ? "Needs /bin/sh" : undefined;
}
