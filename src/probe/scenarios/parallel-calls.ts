/** What the client does with several calls in one reply of the model. */

import type { LogEvent } from "../../events/log-event.ts";
import { mockTool, token } from "../harness/canary.ts";
import { eventsNamed } from "../harness/test-server.ts";
import { judged, type Scenario } from "../scenario.ts";

const CALLS = 3;
/**
 * Each call takes this much longer than the next, so that later ones can overtake it. None is quick: calls that run side by
 * side may arrive in any order, and a quick one could be over before the next came.
 */
const STEP_MS = 1500;

export const parallelCalls: Scenario = {
  name: "parallel_calls",
  question: "When the model makes three calls at once and the first is slow, does each get its own result?",
  isLater: true,
  async run(probe) {
    const answers = Array.from({ length: CALLS }, token);
    const tool = mockTool("look_up", {
      inputSchema: { type: "object", properties: { item: { type: "integer" } }, required: ["item"] },
      // Some clients overlap only the calls that change nothing.
      annotations: { readOnlyHint: true },
      cases: answers.map((text, item) => ({ when: { item }, response: { text, delayMs: (CALLS - item) * STEP_MS } })),
    });
    const { value: results, events } = await probe.run({ config: { tools: [tool] } }, async (model) => {
      const shown = await model.find(tool.name);
      return shown
        ? model.callTogether(
            shown,
            answers.map((_, item) => ({ item })),
          )
        : [];
    });
    const held = results.map((text) => answers.filter((answer) => text.includes(answer)));
    const arrived = new Set(held.flat()).size;
    const matched = answers.filter((answer, at) => held[at]?.join() === answer).length;
    const calls = eventsNamed(events, "call_tool");
    const measured = { calls_sent: calls.length, results_matched: matched };
    if (calls.length > CALLS) return judged(false, "", `The server gets ${calls.length} calls for ${CALLS}`, measured);
    const failed =
      arrived < CALLS ? `Only ${arrived} of ${CALLS} results reach the model` : "Results go to the wrong calls";
    const overlap = overlaps(events);
    const passed = overlap ? "Runs them side by side" : "Runs them one after another";
    return judged(matched === CALLS, passed, failed, { ...measured, overlap });
  },
};

/** Whether a call came while another was open. */
function overlaps(events: readonly LogEvent[]): boolean {
  let open = 0;
  for (const { event } of events) {
    if (event === "call_tool" && ++open > 1) return true;
    if (event === "tool_result") open--;
  }
  return false;
}
