import * as z from "zod";
import { fullName } from "../../model/calls.ts";
import { count, plural } from "../../system/words.ts";
import type { ToolDefinition } from "../../toolset/types.ts";
import { token } from "../harness/canary.ts";
import { deliveryIn } from "../harness/delivery.ts";
import { CHANGES, compareDefinitions } from "../harness/tool-fate.ts";
import { mockEntry } from "../harness/tools-under-test.ts";
import { judged, type Scenario } from "../scenario.ts";

export const ownTools: Scenario = {
  name: "own_tools",
  question: "Which of your tools are dropped, renamed, truncated or rewritten, and what does each cost?",
  group: "own",
  needsNoCall: true,
  async run({ run, toolsUnderTest: { plan, tools } }) {
    const settings = { pageSize: plan.settings?.pageSize };
    const show = (label: string, entries: readonly object[]) =>
      run({ label, settings, config: { ...plan.config, tools: entries } }, (model) => model.tools());

    // A client may rename a tool beyond recognition, so a first run marks each description to learn the new names.
    const mark = token();
    const marked = tools.map((tool, at) => {
      const description = `${mark}n${at}n ${tool.definition.description ?? ""}`;
      return mockEntry({ ...tool, definition: { ...tool.definition, description } });
    });
    const naming = await show("descriptions marked", marked);
    const pattern = new RegExp(`${mark}n(\\d+)n`);
    const names = new Map(naming.value.map((tool) => [Number(pattern.exec(tool.description)?.[1]), fullName(tool)]));

    const { value, events } = await show("as written", tools.map(mockEntry));
    if (deliveryIn(events).pages === 0) throw new Error("The client never listed the server's tools.");
    const shown = new Map(value.map((tool) => [fullName(tool), tool]));
    const delivered = new Set(deliveryIn(events).names);
    const fates = tools.map(({ definition }, at) => {
      const why = whyDropped(definition, delivered.has(definition.name));
      return compareDefinitions(definition, shown.get(names.get(at) ?? ""), why);
    });

    const counts = CHANGES.map(
      (change) => [change, fates.filter(({ changes }) => changes.includes(change)).length] as const,
    );
    const some = counts.filter(([, number]) => number > 0);
    const account = some.map(([change, number]) => `${count(number)} ${change}`).join(", ") || "none changed";
    const summary = `Of ${plural(tools.length, "tool")}, ${account}`;
    const isWhole = some.every(([change]) => change === "renamed" || change === "extended");
    return judged(isWhole, summary, summary, { ...Object.fromEntries(counts), tools: fates });
  },
};

const visibility = z.object({ ui: z.object({ visibility: z.array(z.string()) }) });

function whyDropped({ _meta }: ToolDefinition, wasFetched: boolean): string {
  if (!wasFetched) return "never fetched from the server";
  const isForApps = visibility.safeParse(_meta).data?.ui.visibility.includes("model") === false;
  return isForApps ? "kept from the model, as its _meta.ui.visibility asks" : "fetched, but never shown to the model";
}
