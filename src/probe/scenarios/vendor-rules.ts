/** The scripted model takes any request. This corrects a result that rests on one which the vendor would refuse. */
import { type Breach, checkRequest, describeBreach, isSure } from "../../model/rules/check.ts";
import { TOOL_COUNT } from "../../model/rules/rule.ts";
import type { ModelRequest } from "../../model/types.ts";
import type { Judgement, Probe, Scenario } from "../scenario.ts";

/** The same probe, which also tells `onRequests` what each run sent to the model. */
export function watched(probe: Probe, onRequests: (requests: readonly ModelRequest[]) => void): Probe {
  return {
    ...probe,
    async run(plan, play) {
      const trial = await probe.run(plan, play);
      onRequests(trial.requests);
      return trial;
    },
  };
}

/** A breach with the vendor's error text and our source for it. */
export function citeBreach(breach: Breach): string {
  return `${describeBreach(breach)} (${breach.rule.source})`;
}

/**
 * A scenario whose `pass` becomes `fail` when a request breaks a sure rule, and gains a warning when it breaks a likely
 * one. The number of tools is left to `tool_cap` and `footprint`, since elsewhere it is not what is being asked about.
 */
export function heldToVendorRules(scenario: Scenario): Scenario {
  return {
    ...scenario,
    async run(probe) {
      if (probe.hasNoModel) return scenario.run(probe);
      const requests: ModelRequest[] = [];
      const judgement = await scenario.run(watched(probe, (more) => requests.push(...more)));
      if (judgement.verdict !== "pass" && judgement.verdict !== "fail") return judgement;
      const breaches = requests.flatMap(checkRequest).filter(({ rule }) => rule.id !== TOOL_COUNT);
      return corrected(judgement, breaches);
    },
  };
}

function corrected(judgement: Judgement, breaches: readonly Breach[]): Judgement {
  const worst = breaches.find(isSure) ?? breaches[0];
  if (!worst) return judgement;
  const { verdict, summary } = judgement;
  if (!isSure(worst)) return { ...judgement, summary: `${summary}; at risk: ${citeBreach(worst)}` };
  const lead = verdict === "pass" ? "Refused" : `${summary}; refused`;
  return { ...judgement, verdict: "fail", summary: `${lead}: ${citeBreach(worst)}` };
}
