import { CHANGE_NAMES, judgeTreatments } from "../../fates/fate.ts";
import { count, plural, series } from "../../system/words.ts";
import { offeredTo } from "../../toolset/listed-server.ts";
import { CHANGES } from "../../toolset/treatment.ts";
import { observeTreatments } from "../own/observe.ts";
import { judged, type Scenario } from "../scenario.ts";

export const ownTools: Scenario = {
  name: "own_tools",
  question: "Which of your tools are dropped, renamed, truncated or rewritten, and what does each cost?",
  group: "own",
  needsNoCall: true,
  async run(probe) {
    const all = probe.toolsUnderTest.servers.map((server) => offeredTo(server, probe.rules?.declares));
    const failed = all.filter(({ failure }) => failure !== undefined);
    const { treatments, untried } = await observeTreatments(
      probe,
      all.filter(({ failure }) => failure === undefined),
    );
    const fates = judgeTreatments(treatments);

    const counts = CHANGE_NAMES.map(
      (change) => [change, fates.filter(({ changes }) => changes.includes(change)).length] as const,
    );
    const some = counts.filter(([, number]) => number > 0);
    const account =
      some.map(([change, number]) => `${count(number)} ${change.replace("_", " ")}`).join(", ") || "none changed";
    const summary = [
      `Of ${plural(fates.length, "tool")}, ${account}`,
      ...(untried.length > 0 ? [`no valid call could be made of ${count(untried.length)}`] : []),
      ...(failed.length > 0
        ? [
            `${series(
              failed.map(({ key }) => key),
              "and",
            )} could not be listed`,
          ]
        : []),
    ].join("; ");
    const isWhole = failed.length === 0 && some.every(([change]) => CHANGES[change] === "note");
    const measured = {
      ...Object.fromEntries(counts),
      tools: fates,
      servers: all.map(({ key, failure }) => ({
        key,
        tools: fates.filter(({ server }) => server === key).length,
        failure,
      })),
      ...(untried.length > 0 && {
        untried: fates.filter((_, at) => untried.some((tool) => tool === treatments[at]?.tool)).map(({ name }) => name),
      }),
    };
    const exhibit = { tools: treatments.map(({ tool, shown }) => ({ sent: tool.definition, shown: shown ?? null })) };
    if (failed.length === all.length) return { verdict: "error", summary, measured, exhibit };
    return judged(isWhole, summary, summary, measured, exhibit);
  },
};
