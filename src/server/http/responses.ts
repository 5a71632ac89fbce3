import type { Emit } from "../../events/schema.ts";
import { isObject } from "../../system/json.ts";
import { jsonResponse } from "../../system/listen.ts";
import { clip } from "../../system/words.ts";
import { Refusal } from "../rpc/envelope.ts";

/** The code that the SDKs use for a fault of the transport. */
export const TRANSPORT_ERROR = -32000;

export const EVENT_STREAM = { "content-type": "text/event-stream", "cache-control": "no-cache, no-transform" };

/** A JSON-RPC error under an HTTP status. */
export function refuse(status: number, why: Refusal | string, headers?: Record<string, string>): Response {
  return jsonResponse(typeof why === "string" ? new Refusal(TRANSPORT_ERROR, why) : why, status, headers);
}

export function sessionNotFound(): Response {
  return refuse(404, new Refusal(-32001, "Session not found: it ended or expired. Send initialize again."));
}

/** Logs a refusal of a request that never became an exchange. */
export async function logRefusal(emit: Emit, response: Response, method: string | undefined): Promise<void> {
  const body: unknown = await response
    .clone()
    .json()
    .catch(() => undefined);
  const error = isObject(body) && isObject(body.error) ? body.error : {};
  emit("protocol_error", {
    status: response.status,
    method: method && clip(method, 200),
    code: typeof error.code === "number" ? error.code : undefined,
    reason: clip(String(error.message ?? response.statusText), 1000),
  });
}

/** The same response with other headers. */
export function withHeaders(response: Response, changes: Record<string, string>): Response {
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(changes)) headers.set(name, value);
  return new Response(response.body, { status: response.status, headers });
}
