import * as z from "zod";
import { commonFields, type EventName, eventFields } from "./schema.ts";

const common = commonFields.extend({ stderr_dropped: z.int().min(0) }).partial();
const fields = eventFields;

/**
 * What the reader accepts of each event. Only the fields without which an event says nothing are required, so that
 * logs from `claude-desktop-mcp`, and logs that were cut down with `jq`, still open.
 */
export const storedEvents = {
  startup: stored(fields.startup.partial()),
  initialize: stored(fields.initialize.partial().extend({ protocol: z.string().nullish() })),
  list_tools: stored(fields.list_tools.partial()),
  call_tool: stored(fields.call_tool.partial().required({ tool: true })),
  tool_result: stored(fields.tool_result.partial().required({ outcome: true })),
  search: stored(fields.search.extend({ results: z.array(z.object({ name: z.string() })) })),
  list_changed: stored(fields.list_changed.partial()),
  fault: stored(fields.fault.partial()),
  protocol_error: stored(fields.protocol_error.partial()),
  upstream: stored(fields.upstream),
  repair: stored(fields.repair),
  warning: stored(fields.warning),
  auth: stored(fields.auth),
  disconnect: stored(fields.disconnect.partial()),
  message: stored(fields.message),
  /** `stray`: the reader met a damaged line that names no run, so it may be of any run that was going on. */
  gap: stored(fields.gap.extend({ stray: z.literal(true).optional() })),
  shutdown: stored(fields.shutdown.partial()),
} satisfies Record<EventName, z.ZodType>;

function stored<Shape extends z.ZodRawShape>(own: z.ZodObject<Shape>) {
  return common.extend(own.shape);
}

/** An event as read from a log. It always has a `run`: the reader makes one up for a log that has none. */
export type LogEvent<Name extends EventName = EventName> = {
  [N in Name]: { event: N; run: string; mode: string } & z.infer<(typeof storedEvents)[N]>;
}[Name];

/** The client that an event belongs to: its process and, over HTTP, its connection. */
export function clientKey(event: { run: string; conn?: string }): string {
  return event.conn === undefined ? event.run : `${event.run}/${event.conn}`;
}

/** The method of a request that met a fault or was refused. Unless it is answered after all, it leaves no other trace. */
export function troubledMethod(event: LogEvent): string | undefined {
  return event.event === "fault" || event.event === "protocol_error" ? event.method : undefined;
}
