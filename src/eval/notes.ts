/** What a reader must know before taking a client's results for those of its daily use. */
import { eventsNamed } from "../probe/harness/test-server.ts";
import { groups } from "../system/groups.ts";
import { clip, count, series } from "../system/words.ts";
import type { Planned } from "./plan.ts";
import { type Trace, turnsOf, usageOf } from "./trace.ts";

export function clientNotes(runs: readonly (Planned & { trace: Trace })[]): string[] {
  const reached = runs.filter(({ trace }) => turnsOf(trace).length > 0);
  return groups(reached, ({ id }) => id.client).flatMap((ofClient) => {
    const [{ client }] = ofClient;
    const { name } = client;
    const where = (test: (trace: Trace) => unknown, key: "mode" | "task"): string =>
      clip(series([...new Set(ofClient.filter(({ trace }) => test(trace)).map(({ id }) => id[key]))], "and"), 200);
    const searchOff = client.searchNeeds && where((trace) => !turnsOf(trace).some(({ offer }) => offer.finder), "mode");
    const usesReferences =
      client.model !== undefined &&
      !/claude|opus|sonnet|haiku/i.test(client.model) &&
      where((trace) => turnsOf(trace).some(({ offer }) => offer.finder === "ToolSearch"), "mode");
    const withheld = [...new Set(ofClient.flatMap(({ trace }) => trace.withheld))];
    const lastPages = ofClient.flatMap(({ trace }) => eventsNamed(trace.events, "list_tools").at(-1) ?? []);
    const short = lastPages.find(({ complete }) => complete === false);
    const changed = where((trace) => trace.prompt_changed, "task");
    return [
      searchOff &&
        `${name} had its own tool search off in ${searchOff} mode, and put every listed definition in the prompt. An address or a model that it does not know can cause that. It has a search ${client.searchNeeds}.`,
      usesReferences &&
        `${name}'s search answers with tool_reference blocks, which a provider other than Anthropic may drop. --env ENABLE_TOOL_SEARCH=false switches it off.`,
      short &&
        `${name} fetched only ${count(short.delivered_count ?? 0)} of ${count(short.tool_count ?? 0)} tools. --page-size all gives it every one.`,
      withheld.length > 0 &&
        `The model could not use ${name}'s own ${clip(series(withheld, "and"), 300)}. --client-tool lets one through.`,
      changed && `${name} changed the prompt of ${changed} before the model got it.`,
      ofClient.some(({ trace }) => usageOf(trace.exchanges).estimated) &&
        `The provider did not count the tokens of some of ${name}'s requests, so those are estimates: characters over 4.`,
    ].filter((note): note is string => typeof note === "string" && note !== "");
  });
}
