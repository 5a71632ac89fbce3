/** Runs that are judged from the raw messages. */
import type { LogEvent } from "../../events/log-event.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { Judgement, Probe } from "../scenario.ts";
import { answering, type MockTool } from "./canary.ts";
import { eventsNamed } from "./test-server.ts";
import type { Plan, Play, Trial } from "./trial.ts";

/**
 * Judges a run in which every message is logged, and a plain call comes before `play`. That call shows that the client
 * works with this server, and what it declares when it calls.
 */
export async function afterPlainCall<T>(
  probe: Probe,
  { tools = [], ...config }: JsonObject & { tools?: MockTool[] },
  play: Play<T>,
  judge: (trial: Trial<T>) => Judgement,
): Promise<Judgement> {
  const { tool, answer } = answering("plain_call");
  const plan: Plan = { config: { ...config, tools: [tool, ...tools] }, settings: { logLevel: "debug" } };
  const trial = await probe.run(plan, async (model, ...logs) => {
    const { text } = await model.call(await model.find(tool.name));
    return text.includes(answer) ? { value: await play(model, ...logs) } : undefined;
  });
  if (trial.value) return judge({ ...trial, ...trial.value });
  return { verdict: "fail", summary: "No call gets through to such a server", measured: { works: false } };
}

export function messagesIn(events: readonly LogEvent[], direction: "in" | "out"): JsonObject[] {
  return eventsNamed(events, "message")
    .filter((event) => event.direction === direction)
    .map(({ message }) => message)
    .filter(isObject);
}

/** What the client declares in its first call or, before 2026-07-28, in its handshake. */
export function capabilitiesIn(events: readonly LogEvent[]): JsonObject {
  const params = messagesIn(events, "in").find(({ method }) => method === "tools/call")?.params;
  const meta = isObject(params) && isObject(params._meta) ? params._meta : {};
  const declared = meta["io.modelcontextprotocol/clientCapabilities"];
  return isObject(declared) ? declared : (eventsNamed(events, "initialize").at(-1)?.capabilities ?? {});
}
