/** Faults that the layer around any transport can cause. */
const WIRE_FAULTS = [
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
export const HTTP_FAULTS = [
  "http_status",
  "expire_session",
  "expire_token",
  "cut_stream",
  "wrong_content_type",
] as const;

/** Faults that exist only on the routes of the sign-in. */
const SIGN_IN_FAULTS = ["invalid_grant", "oauth_error"] as const;

export const FAULT_KINDS = [...WIRE_FAULTS, ...HTTP_FAULTS, ...SIGN_IN_FAULTS];
export type FaultKind = (typeof FAULT_KINDS)[number];

/** The faults that a sign-in route can suffer. The others are about JSON-RPC or a session. */
export const ROUTE_FAULTS: readonly FaultKind[] = [
  ...SIGN_IN_FAULTS,
  ...(["http_status", "hang", "delay", "exit", "drop", "malformed", "cut_stream", "wrong_content_type"] as const),
];

export const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";
export const SERVER_METADATA = "/.well-known/oauth-authorization-server";
/** The routes that can answer with an OAuth error. */
export const OAUTH_ENDPOINTS = ["/register", "/authorize", "/token"];
export const SIGN_IN_ROUTES = [RESOURCE_METADATA, SERVER_METADATA, ...OAUTH_ENDPOINTS];
export const GRANTS = ["authorization_code", "refresh_token", "client_credentials"] as const;

/** One ordered misbehaviour. It applies to each request that passes every filter given. */
export interface Fault {
  do: FaultKind;
  /** A JSON-RPC method, or a route of the sign-in. `methodStruck` gives the default. */
  method?: string;
  /** Only the requests to `/token` with this `grant_type`. */
  grant?: (typeof GRANTS)[number];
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
  /**
   * `stray_stdout`: the line. `malformed`: what is sent in place of the reply. `http_status`: the body. `invalid_grant`,
   * `oauth_error`: the description.
   */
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
  /** `oauth_error`: the error code. */
  error?: string;
}

/** How a config is served, as far as that decides which faults can strike. */
export interface FaultSetting {
  isHttp: boolean;
  auth: "none" | "bearer" | "oauth";
  protocols: readonly string[];
  searchToolName: string;
  /** The prefix that `gateway` mode gives a tool with no target of its own. */
  defaultTarget: string;
  /** The config replaces another, in a server that has started already. */
  isRunning: boolean;
  /** It is served inside the user's own process, and so has no stderr. */
  isInProcess: boolean;
}

export function isSignInFault(kind: unknown): boolean {
  return SIGN_IN_FAULTS.some((each) => each === kind);
}

/** The method or route that a fault waits for, or `undefined` for any JSON-RPC request. */
export function methodStruck(fault: Fault): string | undefined {
  if (fault.method !== undefined) return fault.method;
  if (fault.do === "cursor_loop") return "tools/list";
  if (fault.grant !== undefined || isSignInFault(fault.do)) return "/token";
  return fault.tool === undefined ? undefined : "tools/call";
}

export function isOnSignInRoute(fault: Fault): boolean {
  return SIGN_IN_ROUTES.includes(methodStruck(fault) ?? "");
}
