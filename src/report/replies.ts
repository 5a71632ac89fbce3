import type { LogEvent } from "../events/log-event.ts";
import { isObject } from "../system/json.ts";
import { errorCode, errorText, foundTokens } from "../toolset/reply-facts.ts";
import type { ClientActivity } from "./client-activity.ts";

/** The reply to a call, and what an older log's `tool_result` did not say of it. */
export interface JoinedReply {
  /** Its result or its error. */
  body: unknown;
  error?: string;
  code?: number;
  /** The tokens that a search returned. */
  found?: number;
}

/**
 * Makes a function that is shown every event, and gives the reply when the event is the `message` that answers a call.
 * A server writes that straight after the `tool_result`. The id alone would not do: stateless clients share theirs.
 */
export function replyJoiner(): (session: ClientActivity, event: LogEvent) => JoinedReply | undefined {
  const latestResults = new WeakMap<ClientActivity, LogEvent<"tool_result">>();
  return (session, event) => {
    if (event.event === "tool_result" && event.bytes !== 0) return void latestResults.set(session, event);
    const result = latestResults.get(session);
    if (!result) return undefined;
    latestResults.delete(session);
    const message = event.event === "message" && event.direction === "out" && event.message;
    if (!isObject(message) || String(message.id) !== String(result.id)) return undefined;
    const body = message.result ?? message.error;
    if (body === undefined) return undefined;
    if (result.outcome !== "ok") return { body, error: errorText(message), code: errorCode(message) };
    const isUnmeasured = result.tool === session.searchTool && result.found_est_tokens === undefined;
    return { body, found: isUnmeasured && isObject(body) ? foundTokens(body) : undefined };
  };
}
