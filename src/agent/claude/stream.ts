import * as z from "zod";
import { hideKnownSecrets } from "../../secrets/command.ts";
import { isObject, nestsTooDeep } from "../../system/json.ts";

/** What we use of `claude --output-format stream-json`. It changes often, so a field of another shape is taken as absent. */
const maybe = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
const amount = z.number().catch(0);
const listOf = <T>(schema: z.ZodType<T>) =>
  z
    .array(maybe(schema))
    .transform((items) => items.filter((item) => item !== undefined))
    .catch([]);

const block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("tool_use"), id: z.string().catch(""), name: z.string(), input: z.unknown().optional() }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string().catch(""),
    content: z.unknown().optional(),
    is_error: maybe(z.boolean()),
  }),
]);

const init = z.object({
  type: z.literal("system"),
  subtype: z.literal("init"),
  model: maybe(z.string()),
  mcp_servers: listOf(z.object({ name: z.string(), status: z.string(), error: maybe(z.string()) })),
  mcp_server_errors: listOf(z.object({ name: z.string(), message: maybe(z.string()) })),
});

const retry = z.object({
  type: z.literal("system"),
  subtype: z.literal("api_retry"),
  attempt: amount,
  error_status: maybe(z.number()),
  error: maybe(z.string()),
});

const message = z.object({ type: z.enum(["assistant", "user"]), message: z.object({ content: listOf(block) }) });

const result = z.object({
  type: z.literal("result"),
  subtype: maybe(z.string()),
  is_error: maybe(z.boolean()),
  result: maybe(z.string()),
  errors: listOf(z.string()),
  structured_output: z.unknown().optional(),
  api_error_status: maybe(z.number()),
  num_turns: maybe(z.number()),
  /** Adds up across resumes, while `usage` covers one run. */
  total_cost_usd: maybe(z.number()),
  usage: maybe(
    z.object({
      input_tokens: amount,
      output_tokens: amount,
      cache_creation_input_tokens: amount,
      cache_read_input_tokens: amount,
    }),
  ),
  permission_denials: listOf(z.object({ tool_name: z.string(), tool_input: z.unknown().optional() })),
});

const streamEvent = z.union([init, retry, message, result]);

export type StreamEvent = z.infer<typeof streamEvent>;
export type InitEvent = z.infer<typeof init>;
export type RetryEvent = z.infer<typeof retry>;
export type ResultEvent = z.infer<typeof result>;

/** A line of the stream, or nothing if it is of a kind that we have no use for. */
export function parseStreamLine(line: string): StreamEvent | undefined {
  try {
    return nestsTooDeep(line) ? undefined : streamEvent.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

/** The text of a tool's result, without secrets. Any other block is named by its type. */
export function resultText(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? hideKnownSecrets(content) : "";
  const blocks = content.filter(isObject);
  return hideKnownSecrets(blocks.map(({ type, text }) => (typeof text === "string" ? text : `[${type}]`)).join("\n"));
}
