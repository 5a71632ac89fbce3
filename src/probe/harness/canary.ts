/** Mock tools and text that carry random tokens. A token that reaches the model shows that its part got through. */
import type { LogEvent } from "../../events/log-event.ts";
import type { ModelTool, SeenResult } from "../../model/types.ts";
import type { JsonObject } from "../../system/json.ts";
import type { Probe } from "../scenario.ts";
import { eventsNamed } from "./test-server.ts";
import type { Plan, Trial } from "./trial.ts";

/** An entry of a mock config's `tools`. */
export type MockTool = JsonObject & { name: string };

/** A random word, which the model cannot have seen anywhere else. */
export function token(): string {
  return `tk${crypto.randomUUID().replaceAll("-", "").slice(0, 10)}`;
}

export const TOKENS: RegExp = /tk[\da-f]{10}/g;

export function mockTool(name: string, rest: JsonObject = {}): MockTool {
  return { name, description: "A test tool.", inputSchema: { type: "object", properties: {} }, ...rest };
}

/** A plain tool, and the token that it answers with. */
export function answering(name: string, rest: JsonObject = {}): { tool: MockTool; answer: string } {
  const answer = token();
  return { tool: mockTool(name, { response: { text: answer }, ...rest }), answer };
}

/** One run in which the model finds the server's only tool and calls it. */
export function callOnce(
  probe: Pick<Probe, "run">,
  tool: MockTool,
  { args, ...plan }: Plan & { args?: JsonObject } = {},
): Promise<Trial<{ shown?: ModelTool; seen: SeenResult }>> {
  return probe.run({ ...plan, config: { tools: [tool], ...plan.config } }, async (model) => {
    const shown = await model.find(tool.name);
    return { shown, seen: await model.call(shown, args) };
  });
}

/** Whether a plain tool's answer gets to the model, under these conditions. */
export async function plainCall(probe: Pick<Probe, "run">, plan: Plan = {}): Promise<Trial<boolean>> {
  const { tool, answer } = answering("plain_call");
  const trial = await callOnce(probe, tool, plan);
  return { ...trial, value: trial.value.seen.text.includes(answer) };
}

export function callsTo(events: readonly LogEvent[], tool: string): LogEvent<"call_tool">[] {
  return eventsNamed(events, "call_tool").filter((call) => call.tool === tool);
}

const RULER_LINE = 100;

/** Text of numbered lines, so that what is left of it can be counted. */
export function ruler(length: number): string {
  const line = (at: number): string => `${`line${String(at).padStart(6, "0")}`.padEnd(RULER_LINE - 1, " and so on")}\n`;
  return `${Array.from({ length: length / RULER_LINE }, (_, at) => line(at))
    .join("")
    .slice(0, -1)}.`;
}

/** How many characters of a ruler are in some text, to the nearest line. */
export function rulerKept(text: string): number {
  return new Set(text.match(/line\d{6}/g)).size * RULER_LINE;
}
