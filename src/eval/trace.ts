/** All that one run leaves behind. Runs are graded, shown and recorded from this alone. */
import * as z from "zod";
import { type LogEvent, storedEvents } from "../events/log-event.ts";
import { isObject, own, withDoubles } from "../system/json.ts";

const object = z.custom<Record<string, unknown>>(isObject, "must be an object.");
const tokens = z.int().nonnegative();
const id = z.string();

const call = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("function"),
    id,
    name: z.string(),
    namespace: z.string().optional(),
    arguments: object,
    malformed: z.string().optional(),
  }),
  z.object({ kind: z.literal("search"), id, arguments: object }),
  z.object({ kind: z.literal("code"), id, source: z.string() }),
]);

/** The server's tools as one request has them, under the server's names. */
const offer = z.object({
  /** Those whose definitions the model can read, each with a digest of what it reads. */
  tools: z.array(z.object({ name: z.string(), digest: z.string() })),
  /** Those that the client names and holds back. */
  deferred: z.array(z.string()),
  /** The client's own search. */
  finder: z.string().optional(),
});

const exchange = z.object({
  /** A request beside the conversation, such as one for a title. */
  side: z.literal(true).optional(),
  /** Absent when it is as in the request before. */
  offer: offer.optional(),
  /** The results that this request was the first to hold. */
  results: z.array(z.object({ id, text: z.string(), is_error: z.boolean() })),
  reply: z.object({ text: z.string(), calls: z.array(call), stopped_by: z.string().optional() }).optional(),
  failure: z.object({ status: z.int(), message: z.string() }).optional(),
  usage: z.object({ input: tokens, output: tokens, estimated: z.literal(true).optional() }),
});

const event = z.custom<LogEvent>((value) => {
  const schema = isObject(value) && typeof value.run === "string" && own(storedEvents, String(value.event));
  return schema instanceof z.ZodType && schema.safeParse(withDoubles(value)).success;
}, "is no event of a server's log.");

export const traceSchema = z.object({
  exchanges: z.array(exchange),
  events: z.array(event),
  /** Why the run was ended before the model had finished, when that was the model's doing. */
  cut_short: z.string().optional(),
  /** The client's own tools that were kept from the model. */
  withheld: z.array(z.string()),
  /** A search that the client offered, and whose use we cannot follow. */
  other_search: z.string().optional(),
  prompt_changed: z.literal(true).optional(),
});

export type Trace = z.infer<typeof traceSchema>;
export type Exchange = z.infer<typeof exchange>;
export type Offer = z.infer<typeof offer>;
export type MadeCall = z.infer<typeof call>;
export type Usage = Exchange["usage"];

/** One request of the conversation, with the tools that it had. */
export type Turn = Exchange & { offer: Offer };

export function turnsOf({ exchanges }: Pick<Trace, "exchanges">): Turn[] {
  let latest: Offer = { tools: [], deferred: [] };
  return exchanges
    .filter(({ side }) => !side)
    .map((turn) => {
      latest = turn.offer ?? latest;
      return { ...turn, offer: latest };
    });
}

export function usageOf(exchanges: readonly Pick<Exchange, "usage">[]): Usage {
  const sum = (key: "input" | "output"): number => exchanges.reduce((total, { usage }) => total + usage[key], 0);
  return {
    input: sum("input"),
    output: sum("output"),
    ...(exchanges.some(({ usage }) => usage.estimated) && { estimated: true }),
  };
}

export function tokensOf(exchanges: readonly Pick<Exchange, "usage">[]): number {
  const { input, output } = usageOf(exchanges);
  return input + output;
}
