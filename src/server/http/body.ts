import { readRequestBody } from "@modelcontextprotocol/server";
import type { RpcMessage } from "../../connect/message.ts";
import { LIMITS } from "../../system/limits.ts";
import { INVALID_REQUEST } from "../../toolset/errors.ts";
import { checkEnvelope, parseInbound, Refusal, tooLarge } from "../rpc/envelope.ts";
import { refuse } from "./responses.ts";

/** One message, or the batch that revision 2025-03-26 allows over HTTP. */
export type Body = RpcMessage | RpcMessage[];

const MOST_IN_BATCH = 100;

/** A request's text in UTF-8, or `undefined` when it is longer than `maxBytes`. */
export async function readBody(request: Request, maxBytes: number): Promise<string | undefined> {
  const declared = request.headers.get("content-length");
  if (declared !== null) return Number(declared) > maxBytes ? undefined : request.text();
  const read = await readRequestBody(request, maxBytes);
  return read.tooLarge ? undefined : read.text;
}

/** What a POST carries, or the response that refuses it. */
export async function readMessages(request: Request): Promise<Body | Response> {
  const text = await readBody(request, LIMITS.messageBytes);
  if (text === undefined) return refuse(413, tooLarge());
  const value = parseInbound(text);
  if (Array.isArray(value) && value.length > MOST_IN_BATCH) {
    return refuse(400, new Refusal(INVALID_REQUEST, `Invalid request: a batch may hold ${MOST_IN_BATCH} messages`));
  }
  const checked = Array.isArray(value) && value.length > 0 ? value.map(checkEnvelope) : [checkEnvelope(value)];
  const messages: RpcMessage[] = [];
  for (const message of checked) {
    if (message instanceof Refusal) return refuse(400, message);
    messages.push(message);
  }
  return Array.isArray(value) ? messages : (messages[0] ?? messages);
}

export function messagesIn(body: Body | undefined): RpcMessage[] {
  if (body === undefined) return [];
  return Array.isArray(body) ? body : [body];
}
