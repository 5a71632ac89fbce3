import * as z from "zod";
import { sleep } from "../system/time.ts";
import { series } from "../system/words.ts";
import { callByName, searchCall } from "./calls.ts";
import type { Call, ModelRequest, Respond } from "./types.ts";

const ACTIONS = ["say", "call", "calls", "search", "code", "error"] as const;

const tool = z.string().min(1).describe("Calls this tool, by the name that its server gives it.");
const args = z.record(z.string(), z.unknown()).describe("The arguments of the call.");
const count = z.int().nonnegative();

const step = z
  .strictObject({
    say: z.string().describe("Answers with this text. {result} is the text of the latest tool result.").optional(),
    call: tool.optional(),
    arguments: args.optional(),
    calls: z
      .array(z.strictObject({ call: tool, arguments: args.optional() }))
      .describe("Calls several tools at once.")
      .optional(),
    search: z
      .string()
      .min(1)
      .describe("Looks for tools with the client's own search: that of Claude Code, Codex, Copilot CLI or Qwen Code.")
      .optional(),
    code: z.string().min(1).describe("Runs this JavaScript in Codex's code mode.").optional(),
    error: z
      .strictObject({ status: z.int().min(400).max(599), message: z.string().optional(), times: count.optional() })
      .describe("Fails in the API's own error form: always, or `times` times before the rest of the step is played.")
      .optional(),
    delayMs: count.describe("Waits this long first.").optional(),
    usage: z
      .strictObject({ input: count, output: count })
      .describe("The token counts to claim. The default is 100 and 10, which keeps clients from compacting.")
      .optional(),
  })
  .refine((given) => ACTIONS.some((key) => given[key] !== undefined), `needs one of ${series(ACTIONS, "or")}`)
  .refine((given) => given.arguments === undefined || given.call !== undefined, "has arguments but no call")
  // The two refinements, as JSON Schema says them.
  .meta({ anyOf: ACTIONS.map((key) => ({ required: [key] })), dependencies: { arguments: ["call"] } });

export const scriptSchema = z.strictObject({
  $schema: z.string().describe("Where an editor finds this schema.").optional(),
  version: z.literal(1).describe("The version of this format.").optional(),
  steps: z.array(step).describe("The model's replies, one for each turn of a conversation."),
});

export type Step = z.infer<typeof step>;

const LAST_WORDS = "Done.";

/**
 * Answers each request with the step for its turn. The conversation itself says which turn that is, so any number
 * of agents can share one model, and a side request, such as one for a title, uses up nothing.
 */
export function playScript(steps: readonly Step[]): Respond {
  const failures = new Map<Step, number>();
  return async (request, signal) => {
    const now = steps[request.turn];
    if (!now) return { text: LAST_WORDS };
    const calls = plannedCalls(now, request);
    if (calls.length > 0 && request.tools.length === 0 && !request.finder) {
      return { text: now.say ?? "The request offers no tools." };
    }
    if (now.delayMs) await sleep(now.delayMs, signal);
    const failed = failures.get(now) ?? 0;
    if (now.error && failed < (now.error.times ?? Number.POSITIVE_INFINITY)) {
      failures.set(now, failed + 1);
      return { error: { status: now.error.status, message: now.error.message ?? "The script orders this error." } };
    }
    const text = now.say?.replaceAll("{result}", () => request.results.at(-1)?.text ?? "");
    return { text: text ?? (calls.length > 0 ? undefined : LAST_WORDS), calls, usage: now.usage };
  };
}

function plannedCalls(now: Step, request: ModelRequest): Call[] {
  const wanted = [...(now.call ? [{ call: now.call, arguments: now.arguments }] : []), ...(now.calls ?? [])];
  const calls = wanted.map((each) => callByName(request, each.call, each.arguments ?? {}));
  // If the client has no tool search, call one anyway: the client refuses it, and later steps keep their turns.
  if (now.search)
    calls.unshift(searchCall(request, now.search, 5) ?? callByName(request, "tool_search", { query: now.search }));
  if (now.code) calls.push({ kind: "code", source: now.code });
  return calls;
}
