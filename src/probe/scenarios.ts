import { didYouMean } from "../system/suggest.ts";
import { UserError } from "../system/user-error.ts";
import type { Transport } from "./harness/test-server.ts";
import type { Scenario } from "./scenario.ts";
import { appOnlyTools } from "./scenarios/app-only.ts";
import { ARGUMENTS_SCENARIOS } from "./scenarios/arguments.ts";
import { CAPS_SCENARIOS } from "./scenarios/caps.ts";
import { DEFINITIONS_SCENARIOS } from "./scenarios/definitions.ts";
import { footprint } from "./scenarios/footprint.ts";
import { HANDSHAKE_SCENARIOS } from "./scenarios/handshake.ts";
import { HTTP_SCENARIOS } from "./scenarios/http.ts";
import { int64Ids } from "./scenarios/int64-ids.ts";
import { LISTING_SCENARIOS } from "./scenarios/listing.ts";
import { NAMES_SCENARIOS } from "./scenarios/names.ts";
import { ownTools } from "./scenarios/own-tools.ts";
import { parallelCalls } from "./scenarios/parallel-calls.ts";
import { refreshFailure } from "./scenarios/refresh-failure.ts";
import { REQUESTS_SCENARIOS } from "./scenarios/requests.ts";
import { RESOURCES_PROMPTS_SCENARIOS } from "./scenarios/resources-prompts.ts";
import { RESULTS_SCENARIOS } from "./scenarios/results.ts";
import { STDIO_SCENARIOS } from "./scenarios/stdio.ts";
import { TIMING_SCENARIOS } from "./scenarios/timing.ts";
import { heldToVendorRules } from "./scenarios/vendor-rules.ts";

/** Every scenario, in the order in which results are shown. */
export const SCENARIOS: readonly Scenario[] = [
  footprint,
  ownTools,
  ...[
    ...LISTING_SCENARIOS,
    ...NAMES_SCENARIOS,
    ...DEFINITIONS_SCENARIOS,
    ...ARGUMENTS_SCENARIOS,
    ...RESULTS_SCENARIOS,
    int64Ids,
    parallelCalls,
    appOnlyTools,
    ...RESOURCES_PROMPTS_SCENARIOS,
    ...REQUESTS_SCENARIOS,
    ...HANDSHAKE_SCENARIOS,
    ...STDIO_SCENARIOS,
    ...HTTP_SCENARIOS,
    refreshFailure,
    ...TIMING_SCENARIOS,
  ].map(heldToVendorRules),
  ...CAPS_SCENARIOS,
];

interface Choice {
  names: readonly string[];
  slow: boolean;
  transport: Transport;
  hasOwnTools: boolean;
}

/** The scenarios named; else those about the user's tools, when there are some; else the default set. */
export function chooseScenarios({ names, slow, transport, hasOwnTools }: Choice): Scenario[] {
  const wanted = new Set(names.map(scenarioNamed));
  if (wanted.size > 0) return SCENARIOS.filter((scenario) => wanted.has(scenario));
  return SCENARIOS.filter((scenario) => {
    if ((scenario.transport ?? transport) !== transport) return false;
    if (scenario.group === "slow") return slow;
    return hasOwnTools ? scenario === footprint || scenario.group === "own" : scenario.group !== "own";
  });
}

export function scenarioNamed(typed: string): Scenario {
  const name = typed.trim().toLowerCase().replaceAll("-", "_");
  const scenario = SCENARIOS.find((each) => each.name === name);
  if (scenario) return scenario;
  const hint = didYouMean(
    name,
    SCENARIOS.map((each) => each.name),
  );
  throw new UserError(`There is no scenario ${JSON.stringify(typed)}.${hint} See mcp-rig probe --list.`);
}
