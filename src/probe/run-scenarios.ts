import type { ModeName } from "../modes/modes.ts";
import type { Chosen } from "../rig/setting-table.ts";
import { messageOf } from "../system/user-error.ts";
import { plainCall } from "./harness/canary.ts";
import type { ClientUnderTest } from "./harness/client-under-test.ts";
import type { Evidence } from "./harness/evidence.ts";
import type { Transport } from "./harness/test-server.ts";
import type { ToolsUnderTest } from "./harness/tools-under-test.ts";
import { NeverReached, runTrial } from "./harness/trial.ts";
import type { Judgement, Probe, Scenario } from "./scenario.ts";
import { CannotJudge, cannotJudge, unjudged } from "./scenario.ts";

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
  const probeFor = (evidence: Evidence[]): Probe => ({
    toolsUnderTest,
    modes,
    rules: client.rules,
    run: (plan, play) =>
      runTrial(
        { client, transport, deadlineMs, record: (run) => evidence.push(run) },
        { ...plan, settings: { protocol, ...plan.settings } },
        play,
      ),
  });

  // The control is one plain call. It runs only after a failure, to show whether the client can call any tool.
  const controlEvidence: Evidence[] = [];
  let control: Promise<boolean> | undefined;
  let unreachable: NeverReached | undefined;
  function runControl(): Promise<boolean> {
    control ??= plainCall(probeFor(controlEvidence), { label: "control" }).then(
      ({ value }) => value,
      (error: unknown) => {
        if (error instanceof NeverReached) unreachable = error;
        return false;
      },
    );
    return control;
  }

  async function judgeOne(scenario: Scenario, evidence: Evidence[]): Promise<Judgement> {
    const obstacle = obstacleTo(scenario, transport);
    if (obstacle) return unjudged("skipped", obstacle);
    try {
      // A client that cannot reach the model at all would use up a deadline for each scenario.
      if (unreachable) throw unreachable;
      const judgement = await scenario.run(probeFor(evidence));
      if (judgement.verdict !== "fail" || scenario.needsNoCall || (await runControl())) return judgement;
      evidence.push(...controlEvidence);
      const stderr = controlEvidence[0]?.stderr;
      throw new Error(
        `The client cannot be judged, since it does not carry out a plain call either${stderr ? `:\n${stderr}` : "."}`,
      );
    } catch (error) {
      if (error instanceof CannotJudge) return cannotJudge(error.message);
      if (error instanceof NeverReached && scenarios.length > jobs) await runControl();
      return unjudged("error", messageOf(error));
    }
  }

  const results: ScenarioResult[] = [];
  const queue = scenarios.entries();
  async function work(): Promise<void> {
    for (const [at, scenario] of queue) {
      onStart?.(scenario);
      const evidence: Evidence[] = [];
      results[at] = {
        scenario: scenario.name,
        question: scenario.question,
        ...(await judgeOne(scenario, evidence)),
        evidence,
      };
    }
  }
  const [version] = await Promise.all([client.version(), ...Array.from({ length: jobs }, work)]);

  const runs = results.flatMap(({ evidence }) => evidence);
  return {
    client: client.name,
    version: version ?? runs.find((run) => run.clientVersion)?.clientVersion ?? null,
    model: runs.find((run) => run.model)?.model ?? null,
    results,
  };
}

function obstacleTo({ transport, needsShell }: Scenario, used: Transport): string | undefined {
  if (transport && transport !== used) return `Needs --transport ${transport}`;
  return needsShell && process.platform === "win32" ? "Needs /bin/sh" : undefined;
}
