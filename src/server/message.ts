import {
  type JSONRPCErrorResponse,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResultResponse,
  parseJSONRPCMessage,
  type RequestId,
} from "@modelcontextprotocol/server";
import { isObject, nestsTooDeep } from "../system/json.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { INVALID_REQUEST, PARSE_ERROR } from "../toolset/errors.ts";

export type Reply = JSONRPCResultResponse | JSONRPCErrorResponse;

/** Input that cannot be served, as the JSON-RPC error that answers it. */
export class Refusal {
  readonly code: number;
  readonly reason: string;
  readonly id: RequestId | null;

  constructor(code: number, reason: string, id: RequestId | null = null) {
    this.code = code;
    this.reason = reason;
    this.id = id;
  }

  toJSON(): object {
    return { jsonrpc: "2.0", id: this.id, error: { code: this.code, message: this.reason } };
  }
}

// These tell apart messages that were already checked. The SDK's guards would parse them again.
export const isRequest = (message: JSONRPCMessage): message is JSONRPCRequest => "method" in message && "id" in message;
export const isReply = (message: JSONRPCMessage): message is Reply => !("method" in message);

/** The request that a message cancels, if it is a cancellation. */
export function cancelledId(message: JSONRPCMessage): RequestId | undefined {
  if (!("method" in message) || message.method !== "notifications/cancelled") return undefined;
  return asId(message.params?.requestId) ?? undefined;
}

/** The JSON value of an inbound text, or a `Refusal`. */
export function parseJson(text: string): unknown {
  if (nestsTooDeep(text)) {
    const reason = `Invalid request: the message is nested deeper than the limit of ${LIMITS.nesting} levels`;
    return new Refusal(INVALID_REQUEST, reason, leadingId(text.slice(0, 1024)));
  }
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    return new Refusal(PARSE_ERROR, "Parse error: the message is not JSON");
  }
}

/** The refusal of a message past the size limit, given its first bytes. */
export function tooLarge(start = ""): Refusal {
  const reason = `Invalid request: the message is larger than the limit of ${limitText(LIMITS.messageBytes)}`;
  return new Refusal(INVALID_REQUEST, reason, leadingId(start));
}

/** The value itself if it is a JSON-RPC message. The SDK would leave a bad envelope unanswered. */
export function checkEnvelope(value: unknown): JSONRPCMessage | Refusal {
  if (value instanceof Refusal) return value;
  if (isPlainRequest(value)) return value;
  try {
    parseJSONRPCMessage(value);
    return value as JSONRPCMessage; // Not the parsed copy, which has lost any key named __proto__.
  } catch {
    // The id of a broken reply is one of ours: echoing it would seem to answer a request of the client's.
    const id = isObject(value) && !("result" in value || "error" in value) ? asId(value.id) : null;
    return new Refusal(INVALID_REQUEST, `Invalid request: ${envelopeIssue(value)}`, id);
  }
}

/** Fills in what an `initialize` request left out. People type it by hand with empty params, and the SDK refuses that. */
export function withHandshakeDefaults(message: JSONRPCMessage): JSONRPCMessage {
  if (!isRequest(message) || message.method !== "initialize") return message;
  const { protocolVersion, capabilities, clientInfo } = message.params ?? {};
  return {
    ...message,
    params: {
      ...message.params,
      protocolVersion: protocolVersion ?? "",
      capabilities: capabilities ?? {},
      clientInfo: { name: "", version: "", ...(isObject(clientInfo) ? clientInfo : {}) },
    },
  };
}

/** The commonest message needs no schema to tell that the SDK, which checks each one itself, will take it. */
function isPlainRequest(value: unknown): value is JSONRPCRequest {
  if (!isObject(value) || value.jsonrpc !== "2.0" || typeof value.method !== "string") return false;
  const hasId = typeof value.id === "string" || Number.isSafeInteger(value.id);
  return hasId && isObject(value.params) && value.params._meta === undefined && Object.keys(value).length === 4;
}

function envelopeIssue(value: unknown): string {
  if (Array.isArray(value))
    return value.length === 0 ? "the batch is empty" : "send one message at a time, not a batch";
  if (!isObject(value)) return "a message must be a JSON object";
  if (value.jsonrpc !== "2.0") return '"jsonrpc" must be "2.0"';
  if ("id" in value && !(typeof value.id === "string" || Number.isSafeInteger(value.id))) {
    return '"id" must be a string or an integer';
  }
  if (!("method" in value)) return 'a message needs a "method", or an "id" with a well-formed "result" or "error"';
  if (typeof value.method !== "string") return '"method" must be a string';
  if ("params" in value && !isObject(value.params)) return '"params" must be an object';
  const extra = Object.keys(value).find((key) => !["jsonrpc", "id", "method", "params"].includes(key));
  return extra === undefined ? '"params._meta" is malformed' : `unknown key ${JSON.stringify(extra.slice(0, 100))}`;
}

function asId(value: unknown): RequestId | null {
  return typeof value === "string" || typeof value === "number" ? value : null;
}

/** The id of a message that will not be parsed, when it stands before anything nested, so that the client need not wait. */
function leadingId(start: string): RequestId | null {
  const text = /^\s*\{[^{[]*?"id"\s*:\s*(-?\d{1,15}|"[^"\\]*")\s*,/.exec(start)?.[1];
  if (text === undefined) return null;
  return text.startsWith('"') ? text.slice(1, -1) : Number(text);
}
