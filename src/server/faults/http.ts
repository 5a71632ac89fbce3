import { stringifyJson } from "../../system/exact-number.ts";
import { jsonResponse } from "../../system/listen.ts";
import type { Fault } from "../../toolset/fault.ts";
import { EVENT_STREAM, sessionNotFound, TRANSPORT_ERROR } from "../http/responses.ts";
import { Refusal } from "../rpc/envelope.ts";
import type { Exchange } from "../rpc/exchange.ts";

const CUT_AFTER_MS = 50;

/** Carries out a fault that exists only over HTTP, and says whether that answered in place of the request. */
export function injectHttpFault(fault: Fault, exchange: Exchange): "answered" | undefined {
  const { request, channel } = exchange;
  if (fault.do === "wrong_content_type") return void channel.http?.claimContentType(fault.contentType ?? "text/html");
  exchange.outcome = "error";
  if (fault.do === "expire_session") {
    channel.http?.answer(sessionNotFound());
    channel.http?.expireSession?.();
  } else if (fault.do === "expire_token") channel.http?.expireToken();
  else if (fault.do === "cut_stream") {
    channel.http?.answer(cutStream(`event: message\ndata: {"jsonrpc":"2.0","id":${stringifyJson(request.id)},"resu`));
  } else channel.http?.answer(orderedStatus(fault, (reason) => new Refusal(TRANSPORT_ERROR, reason, request.id)));
  return "answered";
}

/** The response of an `http_status` fault. Unless it has a text of its own, `refusal` gives the body. */
export function orderedStatus({ status = 500, text, ...fault }: Fault, refusal: (reason: string) => object): Response {
  const retryAfter = fault.retryAfter ?? (status === 429 ? 1 : undefined);
  const headers = retryAfter === undefined ? undefined : { "retry-after": String(retryAfter) };
  if ([204, 205, 304].includes(status)) return new Response(null, { status, headers });
  if (text !== undefined) return new Response(text, { status, headers });
  return jsonResponse(refusal(`HTTP ${status}, as ordered by a fault`), status, headers);
}

function cutStream(start: string): Response {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      controller.enqueue(new TextEncoder().encode(start));
      timer = setTimeout(() => controller.close(), CUT_AFTER_MS);
    },
    cancel: () => clearTimeout(timer),
  });
  return new Response(stream, { headers: { ...EVENT_STREAM, connection: "close" } });
}
