import { CHANGE_NAMES, judgeTreatments } from "../../fates/fate.ts";
import { fullName } from "../../model/calls.ts";
import { count, plural } from "../../system/words.ts";
import { CHANGES } from "../../toolset/treatment.ts";
import { token } from "../harness/canary.ts";
import { deliveryIn } from "../harness/delivery.ts";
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
    const fates = judgeTreatments(
      tools.map(({ definition }, at) => ({
        tool: { server: { key: "probe" }, name: definition.name, definition: { ...definition }, page: 0 },
        shown: shown.get(names.get(at) ?? ""),
        differences: delivered.has(definition.name)
          ? []
          : [{ change: "dropped", rule: "never-fetched", path: "", message: "never fetched from the server" }],
      })),
    );

    const counts = CHANGE_NAMES.map(
      (change) => [change, fates.filter(({ changes }) => changes.includes(change)).length] as const,
    );
    const some = counts.filter(([, number]) => number > 0);
    const account = some.map(([change, number]) => `${count(number)} ${change}`).join(", ") || "none changed";
    const summary = `Of ${plural(tools.length, "tool")}, ${account}`;
    const isWhole = some.every(([change]) => CHANGES[change] === "note");
    return judged(isWhole, summary, summary, { ...Object.fromEntries(counts), tools: fates });
  },
};
