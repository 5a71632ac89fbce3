import * as z from "zod";
import type { ExactNumber } from "../system/exact-number.ts";

const amount = z.number();
const requestId = z.union([z.string(), z.number()]);

export const OUTCOMES = ["ok", "tool_error", "invalid_arguments", "unknown_tool", "error", "cancelled"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The fields of each event, beside those that all have. The writer imports only the types, so serving never builds these. */
export const eventFields = {
  startup: z.object({
    version: z.string(),
    server_name: z.string(),
    catalog_size: amount,
    search_tool_name: z.string(),
    search_top_k: amount,
    list_page_size: z.union([amount, z.literal("all")]),
    log_file: z.string().nullable(),
    url: z.string().optional(),
  }),
  initialize: z.object({
    /** Null only when the client gave none. */
    client: z.string().nullable(),
    client_version: z.string().nullable(),
    /** The revision agreed on, and the one asked for when that was another. */
    protocol: z.string(),
    requested_protocol: z.string().optional(),
    capabilities: z.record(z.string(), z.unknown()),
  }),
  list_tools: z.object({
    /** Of the whole listing. Under `--passthrough` these are unknown, and absent, before the last page. */
    tool_count: amount.optional(),
    bytes: amount.optional(),
    est_tokens: amount.optional(),
    page: amount,
    tools: z.array(z.string()),
    /** The largest definitions on this page, five at most. */
    heaviest: z.array(z.object({ name: z.string(), bytes: amount })).optional(),
    delivered_count: amount,
    delivered_bytes: amount,
    delivered_est_tokens: amount,
    complete: z.boolean(),
  }),
  call_tool: z.object({
    id: requestId,
    tool: z.string(),
    arguments: z.unknown(),
    hidden: z.boolean(),
    /** Its other names, when the front lists it under a shortened one. */
    aliases: z.array(z.string()).optional(),
    /** The forwarding tool that the client called, in `dispatch` mode. */
    via: z.string().optional(),
    /** The request only brings answers to a call whose result was `input_required`; it is not a new call. */
    resumed: z.literal(true).optional(),
  }),
  tool_result: z.object({
    id: requestId,
    tool: z.string(),
    outcome: z.enum(OUTCOMES),
    ms: amount,
    bytes: amount,
    /** What a failed call's reply gave as the reason, redacted and then clipped. */
    error: z.string().optional(),
    /** Of a JSON-RPC error. */
    code: amount.optional(),
    /** Of a search that succeeded: the definitions that it returned. */
    found_est_tokens: amount.optional(),
    /** The result only asks the client for input, as 2026-07-28 does it; a `resumed` call follows. */
    input_required: z.literal(true).optional(),
  }),
  search: z.object({
    query: z.string(),
    results: z.array(z.object({ name: z.string(), score: amount })),
    /** True when the client was told that even the best hit is poor. */
    weak: z.boolean().optional(),
    /** With an embeddings endpoint: whether it gave this ranking. */
    ranked_by: z.enum(["endpoint", "built-in"]).optional(),
  }),
  list_changed: z.object({
    list: z.enum(["tools", "resources", "prompts"]),
    reason: z.string(),
    /** False when the client was not told: on 2026-07-28 it must subscribe first. */
    notified: z.boolean().optional(),
  }),
  fault: z.object({
    do: z.string(),
    method: z.string().optional(),
    tool: z.string().optional(),
    id: requestId.optional(),
    reason: z.string(),
  }),
  protocol_error: z.object({
    reason: z.string(),
    code: amount.optional(),
    method: z.string().optional(),
    id: requestId.optional(),
    /** The HTTP status of the refusal. */
    status: amount.optional(),
  }),
  /** A real server behind `--upstream` changed state. */
  upstream: z.object({
    server: z.string(),
    state: z.enum(["ready", "late", "failed", "exited", "skipped"]),
    reason: z.string().optional(),
    tool_count: amount.optional(),
    protocol: z.string().optional(),
    server_pid: amount.optional(),
    retry_in_ms: amount.optional(),
  }),
  /** The front changed what a real server sent, because clients would refuse it. */
  repair: z.object({ server: z.string(), method: z.string(), name: z.string().optional(), reason: z.string() }),
  /** A setting that likely does not do what the user meant. */
  warning: z.object({ reason: z.string() }),
  /** A sign-in step over HTTP. It never holds a token. */
  auth: z.object({
    step: z.string(),
    ok: z.boolean(),
    client_id: z.string().optional(),
    reason: z.string().optional(),
  }),
  /** An HTTP session ended. */
  disconnect: z.object({ reason: z.string() }),
  /** Every raw message, at the `debug` level. */
  message: z.object({ direction: z.enum(["in", "out"]), message: z.unknown() }),
  /** This log lacks events of the run. It has no `seq`, since another copy of the log may be whole. */
  gap: z.object({
    reason: z.string(),
    /** How many came before this one and are missing, and the `seq` and `ts` of the last. Absent when those after it are. */
    lost: amount.optional(),
    last_seq: amount.optional(),
    until: z.string().optional(),
  }),
  shutdown: z.object({ reason: z.string(), abandoned: amount.optional() }),
};

/** The fields that every event has. */
export const commonFields = z.object({
  v: z.literal(1),
  ts: z.string(),
  run: z.string(),
  pid: amount,
  mode: z.string(),
  /** Counts the events of the run, from 1. */
  seq: amount.optional(),
  conn: z.string().optional(),
  /** How many events before this one were left off a stderr that nobody was reading. The log file has them. */
  stderr_dropped: amount.optional(),
  /** In memory only: the events before this one were forgotten on request. */
  after_reset: z.literal(true).optional(),
});

export type EventName = keyof typeof eventFields;
export type EventFields<Name extends EventName> = z.infer<(typeof eventFields)[Name]>;

/** One line of the log. */
export type RigEvent<Name extends EventName = EventName> = {
  [N in Name]: { event: N } & z.infer<typeof commonFields> & EventFields<N>;
}[Name];

/** Writes an event. It is in the log file when this returns, or inside `inTurn` when the turn ends. */
export type Emit = <Name extends EventName>(event: Name, fields: WithExactId<EventFields<Name>>) => void;

type WithExactId<Fields> = { [Key in keyof Fields]: Key extends "id" ? Fields[Key] | ExactNumber : Fields[Key] };
