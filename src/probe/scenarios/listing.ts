/** Which of a server's tools the client fetches, and how the model gets at them. */

import { catalogTools } from "../../catalog/source.ts";
import { clientKey, type LogEvent } from "../../events/log-event.ts";
import { fullName, named } from "../../model/calls.ts";
import { BRIDGE } from "../../model/search-tools.ts";
import { sleep } from "../../system/time.ts";
import { LAST_PAGE_TOOL, notTried } from "../guided/checks.ts";
import { answering, callsTo, mockTool, token } from "../harness/canary.ts";
import { measureReach } from "../harness/delivery.ts";
import { toolsInstead, toolsInText, unknownSearch } from "../harness/out-of-sight.ts";
import { sibling } from "../harness/player.ts";
import { RELIST_MS, reachTool, wasListed } from "../harness/reach-tool.ts";
import { eventsNamed } from "../harness/test-server.ts";
import { info, judged, type Scenario, unjudged } from "../scenario.ts";

const TOOLS = 108;

const pagination: Scenario = {
  name: "pagination",
  question: "Does the client fetch every page of 108 tools, at 50 a page?",
  needsNoCall: true,
  wireOnly: true,
  async run(probe) {
    const reach = await measureReach(probe, { tools: TOOLS, pageSize: 50 });
    const { delivered, pages } = reach;
    const mayBeHidden =
      unknownSearch(reach) || toolsInText(reach) || (reach.reachable === 0 && toolsInstead(reach).length > 0);
    const reachable = mayBeHidden ? null : reach.reachable;
    if (pages === 0) throw new Error("The client never listed the server's tools.");
    return judged(
      delivered === TOOLS,
      `Fetched all ${pages} pages`,
      `Stopped after page ${pages}: got ${delivered} of ${TOOLS} tools`,
      { pages, tools_listed: TOOLS, tools_delivered: delivered, tools_reachable: reachable },
    );
  },
  guided: () => ({
    wireOnly: true,
    tools: [mockTool(LAST_PAGE_TOOL)],
    judge({ events }) {
      const pages = eventsNamed(events, "list_tools");
      if (pages.length === 0) return unjudged("error", "The client never listed the server's tools.");
      const complete = pages.some((page) => page.complete);
      return judged(complete, "Fetched both pages", "Stopped after page 1", { complete });
    },
  }),
};

const clientSearch: Scenario = {
  name: "client_search",
  question: "Does the client hold definitions back behind a search of its own?",
  async run(probe) {
    const word = token();
    const sought = answering("sought_tool", { description: `Looks after ${word} for you.` });
    const unsought = answering("never_looked_up");
    const tools = [sought.tool, unsought.tool, ...catalogTools(108).map(({ definition }) => definition)];
    const { value, first } = await probe.run({ config: { tools } }, async (model) => {
      if (named(model.first.tools, fullName, sought.tool.name)) return undefined;
      const hit = named((await model.search(word)) ?? [], fullName, sought.tool.name);
      const known = hit ?? (await model.find(sought.tool.name));
      if (!known) throw new Error("The server's tools reached the model neither in the prompt nor by a search.");
      const { text } = await model.call(sibling(known, sought.tool.name, unsought.tool.name));
      return { found_by_description: hit !== undefined, callable_without_search: text.includes(unsought.answer) };
    });
    const finder = first.finder ?? null;
    if (!value) return info("Definitions go in the prompt", { deferred: false, finder });
    const behind = finder === BRIDGE.call ? `${BRIDGE.search} and ${BRIDGE.call}` : finder;
    const summary = finder === "code" ? "Deferred; reached from code" : `Deferred behind ${behind}`;
    return info(summary, { deferred: true, finder, ...value });
  },
};

const hiddenTool: Scenario = {
  name: "hidden_tool",
  question: "Can the model call a tool that the server's search found, but that was never listed?",
  async run(probe) {
    const { tool } = answering("unlisted_tool");
    const { value } = await probe.run({ config: { tools: [tool] }, settings: { mode: "search" } }, (model, serverLog) =>
      reachTool(model, serverLog, "search", tool.name, {}),
    );
    const failed = value.found
      ? "Found by search, but the client refused the call"
      : "The search's answer did not reach the model";
    return judged(value.called, "The call reached the server", failed, { ...value });
  },
};

const TURNS = 3;

const listChanged: Scenario = {
  name: "list_changed",
  question: "Can the model call a tool that was added, with list_changed, earlier in the same turn?",
  async run(probe) {
    const late = answering("late_tool");
    const adder = mockTool("add_a_tool", { response: { text: "Added.", addTools: [late.tool.name] } });
    const idle = mockTool("do_nothing");
    const configOf = (absent: boolean) => ({ tools: [adder, idle, { ...late.tool, absent }] });
    const relisted = (events: LogEvent[]): boolean => wasListed(events, late.tool.name);

    const attempt = (label?: string) =>
      probe.run({ label, config: configOf(true) }, async (model, server) => {
        const adding = await model.find(adder.name);
        if (label) await server.serveFromNowOn(configOf(false));
        await model.call(adding);
        // The scripted model is faster than a real one, so it waits for the new listing, then tries for a few turns.
        await server.until((events) => relisted(events) || listedElsewhere(events), RELIST_MS);
        for (let turn = 0; turn < TURNS; turn++) {
          await model.call(await model.find(idle.name));
          const shown = await model.find(late.tool.name);
          if (shown) return { isShown: true, callable: (await model.call(shown)).text.includes(late.answer) };
          await sleep(300);
        }
        return { isShown: false, callable: false };
      });
    let trial = await attempt();
    // A mock adds a tool for one connection only, where a real server would keep it for the next.
    if (!trial.value.callable && !trial.hasLeft && listedElsewhere(trial.events))
      trial = await attempt("added for every connection");
    const { events } = trial;
    const { isShown, callable } = trial.value;
    // In 2026-07-28 a server may tell only a client that has subscribed.
    const subscribed = eventsNamed(events, "list_changed").every(({ notified }) => notified !== false);
    const unlisted = subscribed ? "Never listed again" : "Never subscribed to changes";
    // An SDK may list for ends of its own, as to check a result, without the agent's knowing.
    const unseen = relisted(events) ? "A listing held the new tool, but the model never got it" : unlisted;
    const failed = isShown ? "The model sees the new tool, but cannot call it" : unseen;
    return judged(callable, "The new tool was called in the same turn", failed, {
      subscribed,
      listed_again: relisted(events),
      callable,
    });
  },
  guided() {
    const late = answering("canary_late", { absent: true }).tool;
    const adder = mockTool("canary_add_tool", { response: { text: "Added canary_late.", addTools: [late.name] } });
    return {
      tools: [late, adder],
      step: "Call canary_add_tool. It adds canary_late: call that too, trying again after the other steps if you must.",
      judge({ events }) {
        if (callsTo(events, adder.name).length === 0) return notTried(adder.name);
        const listed_again = wasListed(events, late.name);
        const callable = callsTo(events, late.name).length > 0;
        const failed = listed_again ? "Listed again, but the new tool was never called" : "Never listed again";
        return judged(callable, "The new tool was called", failed, { listed_again, callable });
      },
    };
  },
};

/** Whether, after the first call, the client listed the tools on another connection than that call's. */
function listedElsewhere(events: readonly LogEvent[]): boolean {
  const at = events.findIndex(({ event }) => event === "call_tool");
  const call = events[at];
  return !!call && eventsNamed(events.slice(at), "list_tools").some((page) => clientKey(page) !== clientKey(call));
}

export const LISTING_SCENARIOS = [pagination, clientSearch, hiddenTool, listChanged];
