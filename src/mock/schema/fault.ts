import * as z from "zod";
import { isObject, type JsonObject } from "../../system/json.ts";
import { didYouMean } from "../../system/suggest.ts";
import { messageOf } from "../../system/user-error.ts";
import { series } from "../../system/words.ts";
import {
  FAULT_KINDS,
  type Fault,
  type FaultKind,
  GRANTS,
  isSignInFault,
  OAUTH_ENDPOINTS,
  ROUTE_FAULTS,
  SIGN_IN_ROUTES,
} from "../../toolset/fault.ts";
import { globMatcher, globsIn, isGlob } from "../../toolset/glob.ts";
import { CALL_READ_TOOL, CALL_TOOL, SEPARATOR } from "../../toolset/names.ts";
import { type ConfigScope, hint, keysCheck, milliseconds, optionals, prepared, text, tidy } from "./fields.ts";

/** Each fault's own settings, and the other names that people give it. */
const KINDS: Record<FaultKind, { takes?: (keyof Fault)[]; also: string[] }> = {
  hang: { also: ["timeout", "stall"] },
  delay: { takes: ["ms"], also: ["slow", "latency", "sleep"] },
  exit: { takes: ["code"], also: ["crash", "die"] },
  drop: { also: ["drop_reply", "drop_response", "no_reply"] },
  duplicate: { also: ["twice", "reply_twice", "duplicate_reply", "double_reply"] },
  wrong_id: { also: ["bad_id"] },
  malformed: { takes: ["text"], also: ["malformed_json", "invalid_json", "bad_json"] },
  stray_stdout: { takes: ["text"], also: ["stray", "stray_line", "stdout_noise"] },
  stderr_flood: { takes: ["bytes"], also: ["flood", "flood_stderr"] },
  slow_start: { takes: ["ms"], also: ["slow_startup", "startup_delay"] },
  cursor_loop: { takes: ["times", "cursor"], also: ["loop_cursor", "looping_cursor"] },
  reply_after_cancel: { takes: ["ms"], also: ["reply_after_cancellation", "ignore_cancel", "late_reply"] },
  http_status: { takes: ["status", "retryAfter", "text"], also: ["status", "http_error", "rate_limit"] },
  expire_session: { also: ["expired_session", "session_expired"] },
  expire_token: { also: ["expired_token", "token_expired", "revoke_token"] },
  cut_stream: { also: ["disconnect", "stream_cut"] },
  wrong_content_type: { takes: ["contentType"], also: ["bad_content_type"] },
  invalid_grant: { takes: ["text"], also: ["refuse_refresh", "refresh_fails", "fail_refresh"] },
  oauth_error: { takes: ["error", "text"], also: ["auth_error", "sign_in_error"] },
};

const SETTINGS = [...new Set(Object.values(KINDS).flatMap(({ takes = [] }) => takes))];

const KEY_SYNONYMS = {
  action: "do",
  type: "do",
  kind: "do",
  chance: "probability",
  delayMs: "ms",
  exitCode: "code",
  line: "text",
  body: "text",
  retry_after: "retryAfter",
  content_type: "contentType",
  grant_type: "grant",
  error_description: "text",
};

export const METHODS = [
  ...["initialize", "server/discover", "ping", "tools/list", "tools/call", "prompts/list", "prompts/get"],
  ...["resources/list", "resources/templates/list", "resources/read", "resources/subscribe", "resources/unsubscribe"],
  ...["completion/complete", "logging/setLevel", "subscriptions/listen"],
];

const letters = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** Removes a filter of `*`, which means any. `tool: "*"` still limits the fault to tools/call. */
function withoutStars(fault: unknown): unknown {
  if (!isObject(fault)) return fault;
  const { method, tool, ...rest } = fault;
  const anyMethod = tool === "*" ? "tools/call" : null;
  return tidy({
    ...rest,
    method: method === "*" ? anyMethod : (method ?? anyMethod),
    tool: tool === "*" ? null : (tool ?? null),
  });
}

function respell(value: unknown): unknown {
  const fault = withoutStars(tidy(value, KEY_SYNONYMS));
  if (!isObject(fault) || typeof fault.do !== "string") return fault;
  const typed = letters(fault.do);
  const kind = FAULT_KINDS.find((name) => [name, ...KINDS[name].also].some((other) => letters(other) === typed));
  if (kind !== "http_status") return { ...fault, do: kind ?? fault.do };
  const respelt = tidy({ ...fault, do: kind }, { code: "status" });
  return typed === "ratelimit" && isObject(respelt) ? { status: 429, ...respelt } : respelt;
}

/** An unknown name is refused only if it looks misspelt, since a mode can add names, such as the search tool's. */
function unlessMisspelt(isKnown: (name: string) => boolean, nearTo: (name: string) => string) {
  return z
    .string()
    .min(1)
    .check(({ value, issues }) => {
      if (isKnown(value)) return;
      const fix = value.includes("*") ? ' Give one whole name, or "*" for any.' : nearTo(value);
      if (fix)
        issues.push({ code: "custom", message: `is ${JSON.stringify(value)}, which is unknown.${fix}`, input: value });
    });
}

function isReadable({ value, issues }: z.core.ParsePayload<string>): void {
  try {
    globMatcher([value]);
  } catch (error) {
    issues.push({ code: "custom", message: `is no glob. ${messageOf(error)}`, input: value });
  }
}

export function faultSchema(scope: ConfigScope) {
  const position = () => z.int().min(1);
  const isKnown = (tool: string): boolean =>
    tool.includes(SEPARATOR) ||
    isGlob(tool) ||
    [CALL_TOOL, CALL_READ_TOOL].includes(tool) ||
    scope.declared("tools").has(tool);
  const nearTool = (list: string): string =>
    globsIn(list).flatMap((tool) => (isKnown(tool) ? [] : hint(tool, scope.declared("tools")) || []))[0] ?? "";
  const fields = optionals({
    method: () =>
      unlessMisspelt(
        (method) => METHODS.includes(method) || SIGN_IN_ROUTES.includes(method),
        (method) => didYouMean(method, METHODS),
      ).describe(
        "A JSON-RPC method, * for any, or a route of the sign-in such as /token. Without it: any MCP request, or tools/call with tool, or tools/list for cursor_loop.",
      ),
    grant: () => z.enum(GRANTS).describe("Only the requests to /token with this grant_type."),
    tool: () =>
      unlessMisspelt(isKnown, nearTool)
        .check(isReadable)
        .describe("A glob, for the name in the config or the one that the client used."),
    nth: () =>
      z
        .union([position(), z.array(position()).min(1)])
        .describe("Only the nth matching request of a client, from 1, or each of several."),
    probability: () => z.number().min(0).max(1).describe("The chance of each matching request, the same in every run."),
    seed: () => z.union([z.number(), z.string()]).describe("For probability. Default: the config's."),
    ms: () =>
      milliseconds().describe("delay, slow_start: how long (default: 1000). reply_after_cancel: the longest wait."),
    code: () => z.int().min(0).max(255).describe("exit: the exit code (default: 1)."),
    text: () =>
      text().describe(
        "malformed, stray_stdout, http_status: what is sent. invalid_grant, oauth_error: the description.",
      ),
    bytes: () => z.int().min(0).describe("stderr_flood: how much must be read before the reply (default: 1 MiB)."),
    times: () => position().describe("cursor_loop: how often the page repeats (default: 100)."),
    cursor: () => text().describe("cursor_loop: the cursor to repeat."),
    status: () => z.int().min(200).max(599).describe("http_status: the status (default: 500)."),
    retryAfter: () => z.int().min(0).describe("http_status: the seconds for Retry-After."),
    contentType: () =>
      z
        .string()
        .regex(/^[ -~]*$/, "must be printable ASCII.")
        .describe("wrong_content_type: the type to claim."),
    error: () =>
      z
        .string()
        .min(1)
        .describe(
          "oauth_error: the code. Default: invalid_grant on /token, invalid_client_metadata on /register, access_denied on /authorize.",
        ),
  });
  const fault = z.strictObject({
    do: z.enum(FAULT_KINDS).describe("What happens. Case, hyphens and plain synonyms, such as crash, do not matter."),
    ...fields,
  });
  const settingsFit = keysCheck((has, value) => {
    const kind = FAULT_KINDS.find((name) => name === value.do);
    const { takes = [] } = kind ? KINDS[kind] : { takes: SETTINGS };
    const idle = SETTINGS.filter((key) => has(key) && !takes.includes(key));
    const fix = takes.length > 0 ? ` It takes ${series(takes, "and")}.` : "";
    return idle.length > 0 ? `has ${series(idle, "and")}, which ${kind} does not use.${fix}` : undefined;
  });
  const canFire = keysCheck((has, { method = "tools/call" }) =>
    has("tool") && method !== "tools/call" ? "names a tool, so its method must be tools/call." : undefined,
  );
  return prepared(fault.check(settingsFit, canFire, keysCheck(signInMisfit)), respell);
}

/** Why a fault that is about the sign-in could never strike. */
function signInMisfit(has: (key: string) => boolean, { do: kind, method }: JsonObject): string | undefined {
  if (kind === "expire_token" && SIGN_IN_ROUTES.some((route) => route === method))
    return "is expire_token, which strikes an MCP request. Give a method such as tools/call, or none.";
  if (!has("grant") && !isSignInFault(kind)) return undefined;
  const subject = has("grant") ? "has a grant" : `is ${kind}`;
  const routes = kind === "oauth_error" && !has("grant") ? OAUTH_ENDPOINTS : ["/token"];
  if (has("tool")) return `${subject}, so it cannot name a tool.`;
  if (has("method") && !routes.some((route) => route === method))
    return `${subject}, so its method must be ${series(routes, "or")}.`;
  const cannot = FAULT_KINDS.some((each) => each === kind && !ROUTE_FAULTS.includes(each));
  return cannot ? `${subject}, so it must do ${series(ROUTE_FAULTS, "or")}.` : undefined;
}
