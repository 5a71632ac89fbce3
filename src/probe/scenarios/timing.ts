/** How long the client waits for a slow server, and what it does when it gives up. */

import type { LogEvent } from "../../events/log-event.ts";
import { isObject } from "../../system/json.ts";
import { isAlive } from "../../system/process/process-tree.ts";
import { answering, callsTo, plainCall } from "../harness/canary.ts";
import { NOTHING_SEEN } from "../harness/player.ts";
import { eventsNamed } from "../harness/test-server.ts";
import { info, judged, type Scenario, unjudged } from "../scenario.ts";

const SLOW_REPLY_MS = 75_000;

const timeout: Scenario = {
  name: "timeout",
  question: "With its default settings, does the client wait 75 s for a reply?",
  group: "slow",
  async run(probe) {
    const { tool, answer } = answering("takes_long");
    const config = { tools: [tool], faults: [{ do: "delay", tool: tool.name, ms: SLOW_REPLY_MS }] };
    const { value, events } = await probe.run({ config, extraMs: SLOW_REPLY_MS }, async (model) => {
      const shown = await model.find(tool.name);
      const start = performance.now();
      const { text } = await model.call(shown);
      return { answered: text.includes(answer), seconds: Math.round((performance.now() - start) / 1000) };
    });
    if (callsTo(events, tool.name).length === 0) throw new Error("The call never reached the server.");
    const summary = value.answered ? "Waits at least 75 s" : `Gives up after ${value.seconds} s`;
    return info(summary, { gave_up_after_seconds: value.answered ? null : value.seconds });
  },
};

const CLIENT_LIMIT_MS = 10_000;
const OVERDUE_REPLY_MS = 30_000;
/** A launcher passes the limit on only where the client has a setting for it. */
const NO_LIMIT = "The call ran its full 30 s: the client was given no time limit, or did not keep it";

const cancellation: Scenario = {
  name: "cancellation",
  question: "When the client's own time limit ends a call, does it tell the server?",
  group: "slow",
  async run(probe) {
    const { tool, answer } = answering("takes_long");
    const config = { tools: [{ ...tool, response: { text: answer, delayMs: OVERDUE_REPLY_MS } }] };
    const plan = {
      config,
      settings: { logLevel: "debug" as const },
      toolTimeoutMs: CLIENT_LIMIT_MS,
      extraMs: OVERDUE_REPLY_MS,
    };
    const { value, events } = await probe.run(plan, async (model, serverLog) => {
      const seen = await model.call(await model.find(tool.name));
      if (seen.text.includes(answer)) return undefined;
      // Judged while the client still runs, since the end of the run would end the call too.
      const isEnded = (events: LogEvent[]): boolean =>
        eventsNamed(events, "tool_result").some(({ outcome }) => outcome === "cancelled") ||
        (seen !== NOTHING_SEEN && callsTo(events, tool.name).some(({ pid }) => pid !== undefined && !isAlive(pid)));
      const cancelled = await serverLog.until((events) => isCancelled(events) || isEnded(events), 3000);
      return { cancelled, isTold: isCancelled(await serverLog.events()) };
    });
    if (callsTo(events, tool.name).length === 0) throw new Error("The call never reached the server.");
    if (!value) return unjudged("skipped", NO_LIMIT);
    const { cancelled, isTold } = value;
    const passed = isTold ? "The server is told" : "The server is ended";
    return judged(cancelled, passed, "The server is not told, and works on", { cancelled });
  },
};

/** Over HTTP, 2026-07-28 cancels by closing the request, with no notification. Over stdio that outcome also comes of a signal. */
function isCancelled(events: LogEvent[]): boolean {
  return (
    eventsNamed(events, "tool_result").some(({ outcome, conn }) => outcome === "cancelled" && conn !== undefined) ||
    eventsNamed(events, "message").some(
      ({ message }) => isObject(message) && message.method === "notifications/cancelled",
    )
  );
}

const SLOW_START_MS = 8000;

const slowStart: Scenario = {
  name: "slow_start",
  question: "Does the client wait for a server that takes 8 s to start, and on which revision?",
  group: "slow",
  transport: "stdio",
  async run(probe) {
    const config = { faults: [{ do: "slow_start", ms: SLOW_START_MS }] };
    const { value: works, events } = await plainCall(probe, { config, extraMs: 2 * SLOW_START_MS });
    const protocol = eventsNamed(events, "initialize").at(-1)?.protocol ?? null;
    return judged(works, `Waits, and uses ${protocol}`, "The model starts without the server's tools", {
      works,
      protocol,
    });
  },
};

export const TIMING_SCENARIOS = [timeout, cancellation, slowStart];
