import type { JsonObject } from "../../system/json.ts";
import type { Probe } from "../scenario.ts";
import { answering } from "./canary.ts";
import { eventsNamed } from "./test-server.ts";
import type { Plan } from "./trial.ts";

export type Aftermath = {
  /** Whether the model got any result for the call that met the fault. */
  model_told: boolean;
  /** Whether that result was the tool's real answer, because the client sent the call again. */
  retried: boolean;
  next_call_works: boolean;
};

/** Makes a call that meets a fault, then a call to another tool that does not. */
export async function afterFault(probe: Probe, fault: JsonObject, plan: Plan = {}): Promise<Aftermath> {
  const [struck, always, next] = [answering("meets_fault"), answering("always_meets_it"), answering("comes_after")];
  // The fault is on the second call. A new session or process counts from one again, so a retry there succeeds.
  const faults = [
    { ...fault, nth: 2, tool: struck.tool.name },
    { ...fault, tool: always.tool.name },
  ];
  const config = { tools: [struck.tool, always.tool, next.tool], faults };
  // A client that does not notice the fault waits until its tool timeout, so a short one is set.
  const { value, events } = await probe.run({ toolTimeoutMs: 30_000, ...plan, config }, async (model, serverLog) => {
    const [first, second] = [await model.find(struck.tool.name), await model.find(next.tool.name)];
    await model.call(first);
    let { text } = await model.call(first);
    // A client that connects anew for each call never makes a second.
    if (text.includes(struck.answer) && eventsNamed(await serverLog.events(), "fault").length === 0)
      ({ text } = await model.call(await model.find(always.tool.name)));
    return {
      model_told: text !== "",
      retried: text.includes(struck.answer),
      next_call_works: (await model.call(second)).text.includes(next.answer),
    };
  });
  if (eventsNamed(events, "fault").length === 0)
    throw new Error("The call that was to meet the fault never reached the server.");
  return value;
}
