import { generateSample } from "../../mock/answering/sample.ts";
import { fullName, named } from "../../model/calls.ts";
import { checkRequest, isSure } from "../../model/rules/check.ts";
import type { ModelRequest } from "../../model/types.ts";
import type { ModeName } from "../../modes/modes.ts";
import { isObject } from "../../system/json.ts";
import { messageOf } from "../../system/user-error.ts";
import { count } from "../../system/words.ts";
import { gatewayName } from "../../toolset/names.ts";
import { deliveryIn, serverTools } from "../harness/delivery.ts";
import { reachTool } from "../harness/reach-tool.ts";
import { NeverReached } from "../harness/trial.ts";
import type { ModeFootprint } from "../output/tables.ts";
import { CannotJudge, info, type Probe, type Scenario, unjudged } from "../scenario.ts";
import { citeBreach } from "./vendor-rules.ts";

export const footprint: Scenario = {
  name: "footprint",
  question: "In each mode, how many tools reach the model, and what do they add to its prompt?",
  async run(probe) {
    if (probe.toolsUnderTest.tools.length === 0) return unjudged("skipped", "There is no valid tool to measure");
    const { first: bare } = await probe.run({ label: "no server", withoutServer: true }, async () => {});
    const measured: Partial<Record<ModeName, ModeFootprint>> = {};
    const lines: string[] = [];
    const refusals: string[] = [];
    for (const mode of probe.modes) {
      try {
        const figures = await measure(probe, mode, bare);
        measured[mode] = figures;
        const { tools_reachable, tools_listed, tools_in_prompt, prompt_bytes, api_refusal } = figures;
        const reach = `${count(tools_reachable)} of ${count(tools_listed ?? 0)} reachable`;
        const cost = `${count(tools_in_prompt)} in the prompt, ${count(prompt_bytes)} bytes`;
        lines.push(`${mode}: ${reach}, ${cost}${api_refusal ? `; refused: ${api_refusal}` : ""}`);
      } catch (error) {
        if (error instanceof CannotJudge) throw error;
        if (error instanceof NeverReached && error.ownExit)
          refusals.push(`In ${mode} mode, before it asked the model, the client ${error.ownExit}`);
        else return { verdict: "error", summary: `In ${mode} mode: ${messageOf(error)}`, measured };
      }
    }
    if (refusals.length > 0) return { verdict: "fail", summary: refusals.join("\n"), measured };
    // The first mode speaks for all, unless it would hide that another is refused.
    const refusedAt = Object.values(measured).findIndex(({ api_refusal }) => api_refusal);
    return info([lines[0], ...(refusedAt > 0 ? [lines[refusedAt]] : [])].join("; "), measured);
  },
};

async function measure({ run, toolsUnderTest }: Probe, mode: ModeName, bare: ModelRequest): Promise<ModeFootprint> {
  const { plan, tools, serverName } = toolsUnderTest;
  const last = tools.at(-1);
  if (!last) throw new Error("There are no tools.");
  const name = mode === "gateway" ? gatewayName(last, serverName) : last.definition.name;
  const args = generateSample(last.definition.inputSchema, name)?.data;
  const { value, first, requests, events } = await run(
    { ...plan, label: mode, settings: { ...plan.settings, mode } },
    async (model, serverLog) => ({
      names: await model.names(),
      last: await reachTool(model, serverLog, mode, name, isObject(args) ? args : {}),
    }),
  );
  const delivery = deliveryIn(events);
  const builtIn = new Set([...bare.tools.map(fullName), ...bare.deferred]);
  const counted = (names: readonly string[]): number =>
    new Set(
      serverTools(
        names.filter((each) => !builtIn.has(each)),
        delivery.names,
      ),
    ).size;
  // A model that wants only the last tool loads no other, so of later requests only that tool's faults count.
  const atOnce = checkRequest(first).find(isSure);
  const refusal = atOnce ?? named(requests.flatMap(checkRequest).filter(isSure), ({ tool }) => fullName(tool), name);
  return {
    tools_listed: delivery.listed,
    tools_delivered: delivery.delivered,
    tools_in_prompt: counted(first.tools.map(fullName)),
    tools_reachable: atOnce ? 0 : counted(value.names),
    prompt_bytes: first.bytes - bare.bytes,
    listing_bytes: delivery.bytes,
    last_tool_found: !atOnce && value.last.found,
    last_tool_called: !refusal && value.last.called,
    ...(refusal && { api_refusal: citeBreach(refusal) }),
  };
}
