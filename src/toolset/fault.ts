/** Faults that the layer around any transport can cause. */
export const WIRE_FAULTS = [
  "hang",
  "delay",
  "exit",
  "drop",
  "duplicate",
  "wrong_id",
  "malformed",
  "stray_stdout",
  "stderr_flood",
  "slow_start",
  "cursor_loop",
  "reply_after_cancel",
] as const;

/** Faults that exist only over HTTP. */
export const HTTP_FAULTS = ["http_status", "expire_session", "cut_stream", "wrong_content_type"] as const;

export type FaultKind = (typeof WIRE_FAULTS)[number] | (typeof HTTP_FAULTS)[number];

/** One ordered misbehaviour. It applies to each request that passes every filter given. */
export interface Fault {
  do: FaultKind;
  /** A JSON-RPC method. Without it: `tools/call` if `tool` is given, `tools/list` for `cursor_loop`, else any request. */
  method?: string;
  /** A glob for the tool called, by the name that the source gave it or the name that the client used. */
  tool?: string;
  /** Only the nth matching request of a client, counted from 1, or each of several. */
  nth?: number | readonly number[];
  /** Each matching request with this chance, from 0 to 1, drawn from `seed`. */
  probability?: number;
  seed?: number | string;
  /** `delay`, `slow_start`: how long. `reply_after_cancel`: the longest wait for the cancellation. */
  ms?: number;
  /** `exit`: the exit code. */
  code?: number;
  /** `stray_stdout`: the line. `malformed`: what is sent in place of the reply. `http_status`: the body. */
  text?: string;
  /** `stderr_flood`: how much. */
  bytes?: number;
  /** `cursor_loop`: how many times the page repeats before the listing goes on. */
  times?: number;
  /** `cursor_loop`: the cursor to repeat, which may be empty. */
  cursor?: string;
  /** `http_status`: the status, and the seconds for `Retry-After`. */
  status?: number;
  retryAfter?: number;
  /** `wrong_content_type`: the type to claim. */
  contentType?: string;
}
