import type { RpcReply } from "../../connect/message.ts";
import type { Outcome } from "../../events/schema.ts";
import type { JsonObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { type Exchange, findReply, type Middleware } from "../rpc/exchange.ts";
import type { TrafficLog } from "./traffic-log.ts";

/** Logs each request and its reply. An event is written before the message goes on. */
export function logExchanges(log: TrafficLog): Middleware {
  return (next) => (exchange, respond) => {
    const { request, channel } = exchange;
    if (request.method !== "initialize" && request.method !== "server/discover") log.introduced(request);
    const finishCall = request.method === "tools/call" ? logCall(log, exchange) : undefined;
    next(exchange, (frames) => {
      const reply = findReply(frames, request);
      if (reply && finishCall) {
        const result = "result" in reply.message ? reply.message.result : undefined;
        const outcome = result ? (result.isError === true ? "tool_error" : "ok") : "error";
        finishCall(exchange.outcome ?? outcome, reply.bytes, result);
      } else if (reply) logReply(log, exchange, reply.message);
      // On a shared channel the client is still waiting, and the log will say whether it cancels.
      else if (!channel.isShared) finishCall?.("error");
      for (const { message } of frames) if (message) log.trace("out", message);
      respond(frames);
    });
  };
}

/** Logs `call_tool`, and gives the function that logs its one `tool_result`. */
function logCall(log: TrafficLog, exchange: Exchange): (outcome: Outcome, bytes?: number, result?: JsonObject) => void {
  const { request, startedAt } = exchange;
  let loggedAs: string | undefined;
  let isFinished = false;
  const start = (): string => (loggedAs ??= log.called(request));
  // Whether the tool is hidden cannot be told before the listing is known.
  if (log.isLoading()) exchange.onStart = start;
  else start();

  function finish(outcome: Outcome, bytes = 0, result?: JsonObject): void {
    if (isFinished) return;
    isFinished = true;
    log.emit("tool_result", {
      id: request.id,
      tool: start(),
      outcome,
      ms: Math.round((performance.now() - startedAt) * 1000) / 1000,
      bytes,
      input_required: result?.resultType === "input_required" || undefined,
    });
  }
  exchange.onCancel.push(() => finish(exchange.outcome === "error" ? "error" : "cancelled"));
  return finish;
}

function logReply(log: TrafficLog, { request, page }: Exchange, reply: RpcReply): void {
  const { id, method } = request;
  if ("error" in reply) {
    const { code, message } = reply.error;
    log.emit("protocol_error", { id, method: clip(method, 200), code, reason: clip(message, 1000) });
  } else if (method === "tools/list") log.listed(request, reply.result, page);
  else if (method === "initialize") log.introduced(request, String(reply.result.protocolVersion));
  else if (method === "server/discover") log.introduced(request);
}
