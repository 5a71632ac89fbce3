/** What one real client does to each tool of the user's servers. */
import type { ToolRules } from "../../clients/types.ts";
import { applyVendorRules } from "../../fates/vendor.ts";
import type { ModelTool } from "../../model/types.ts";
import type { ListedServer, ListedTool } from "../../toolset/listed-server.ts";
import { type Difference, isDeclared, type Treatment } from "../../toolset/treatment.ts";
import type { Player } from "../harness/player.ts";
import type { ServerLog } from "../harness/test-server.ts";
import type { Probe } from "../scenario.ts";
import { explainLosses } from "./losses.ts";
import { byLabel, learnNames } from "./names-shown.ts";
import { hasConnected, type Part, runServers, wordsOf } from "./run-servers.ts";
import { tryCalls, type Uncalled } from "./try-calls.ts";

export interface Observed {
  treatments: Treatment[];
  /** Shown to the model, but it could not be told whether a call of them gets through. */
  untried: ListedTool[];
}

interface Seen {
  shown: Map<ListedTool, ModelTool>;
  /** How many tools of the client's own the model was given. */
  ownTools: number;
  uncalled: Uncalled;
  isInDoubt: boolean;
}

export async function observeTreatments(probe: Probe, servers: readonly ListedServer[]): Promise<Observed> {
  if (servers.length === 0) return { treatments: [], untried: [] };
  const names = await learnNames(probe, "descriptions marked", servers);
  let oneByOne = false;
  async function play(model: Player, logs: ReadonlyMap<string, ServerLog>): Promise<Seen> {
    const tools = byLabel(await model.everyTool(() => wordsOf(servers)));
    const shown = new Map<ListedTool, ModelTool>();
    for (const [server, labels] of names) {
      if (!hasConnected((await logs.get(server.key)?.events()) ?? [])) continue;
      for (const [listed, label = ""] of labels) {
        const tool = tools.get(label);
        if (tool) shown.set(listed, tool);
      }
    }
    const ownTools = [...tools.values()].filter(isDeclared).length - [...shown.values()].filter(isDeclared).length;
    return { shown, ownTools, ...(await tryCalls(model, logs, shown, oneByOne)) };
  }
  const named = new Set([...names].filter(([, labels]) => [...labels.values()].some(Boolean)).map(([{ key }]) => key));
  const isMissing = ({ shown }: Seen, key: string): boolean =>
    named.has(key) && ![...shown.keys()].some(({ server }) => server.key === key);
  let parts = await runServers(probe, "as written", servers, { play, isMissing });
  oneByOne = [...parts.values()].some((part) => "value" in part && part.value.isInDoubt);
  if (oneByOne) parts = await runServers(probe, "one call at a time", servers, { play, isMissing });

  const expected = predictions(probe.rules, servers);
  const predicted = (tool: ListedTool): Difference[] => expected(tool)?.differences ?? [];
  const observed: Observed = { treatments: [], untried: [] };
  for (const [server, labels] of names) {
    const part = parts.get(server.key) ?? { exit: "" };
    const seen = "value" in part ? part.value : undefined;
    const lost = [...labels.keys()].filter((tool) => !seen?.shown.has(tool));
    const losses = await explainLosses(probe, { server, part, lost, isAll: lost.length === labels.size, predicted });
    for (const tool of labels.keys()) {
      const uncalled = seen?.uncalled.get(tool);
      const known = predicted(tool).filter(({ change }) => change === "uncallable");
      // Where we know why, the rule's words name the field and the fix, which the client's do not.
      const ofCall = uncalled && known.length > 0 ? known : typeof uncalled === "object" ? [uncalled] : [];
      if (uncalled && ofCall.length === 0) observed.untried.push(tool);
      const shown = seen?.shown.get(tool);
      const isAsExpected = shown !== undefined && shown.description === expected(tool)?.shown?.description;
      const causes = isAsExpected ? predicted(tool).filter(({ change }) => change === "rewritten") : [];
      observed.treatments.push({ tool, shown, differences: losses.get(tool) ?? [...ofCall, ...causes] });
    }
  }

  return { ...observed, treatments: withVendorRules(observed.treatments, parts) };
}

/** Tools share a request only with those of the same run. */
function withVendorRules(
  treatments: readonly Treatment[],
  parts: ReadonlyMap<string, Part<{ ownTools: number }>>,
): Treatment[] {
  const runs = new Map([...parts.values()].flatMap((part) => ("value" in part ? [[part.value, part.first.api]] : [])));
  const checked = [...runs].flatMap(([run, api]) => {
    const inRun = treatments.filter(({ tool }) => {
      const part = parts.get(tool.server.key);
      return part && "value" in part && part.value === run;
    });
    return applyVendorRules(api, inRun, run.ownTools);
  });
  const byTool = new Map(checked.map((each) => [each.tool, each]));
  return treatments.map((each) => byTool.get(each.tool) ?? each);
}

/** What the client's rules expect of a tool. They only put into words what the run has shown. */
function predictions(
  rules: ToolRules | undefined,
  servers: readonly ListedServer[],
): (tool: ListedTool) => Treatment | undefined {
  const byDefinition = new Map(rules?.treat(servers).map((treatment) => [treatment.tool.definition, treatment]));
  return ({ definition }) => byDefinition.get(definition);
}
