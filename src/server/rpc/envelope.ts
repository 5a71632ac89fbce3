import { isJSONRPCResponse, isSpecType } from "@modelcontextprotocol/server";
import { asId, type RpcId, type RpcMessage } from "../../connect/message.ts";
import { isWholeNumber, readNumber } from "../../system/exact-number.ts";
import { isObject, nestsTooDeep, parseJson, withDoubles } from "../../system/json.ts";
import { LIMITS, limitText } from "../../system/limits.ts";
import { INVALID_REQUEST, PARSE_ERROR } from "../../toolset/errors.ts";

/** Input that cannot be served, as the JSON-RPC error that answers it. */
export class Refusal {
  readonly code: number;
  readonly reason: string;
  readonly id: RpcId | null;
  readonly data: unknown;

  constructor(code: number, reason: string, id: RpcId | null = null, data?: unknown) {
    this.code = code;
    this.reason = reason;
    this.id = id;
    this.data = data;
  }

  toJSON(): object {
    return { jsonrpc: "2.0", id: this.id, error: { code: this.code, message: this.reason, data: this.data } };
  }
}

const ENVELOPE_KEYS = new Set(["jsonrpc", "id", "method", "params"]);

/** The JSON value of an inbound text, or a `Refusal`. */
export function parseInbound(text: string): unknown {
  if (nestsTooDeep(text)) {
    const reason = `Invalid request: the message is nested deeper than the limit of ${LIMITS.nesting} levels`;
    return new Refusal(INVALID_REQUEST, reason, leadingId(text.slice(0, 1024)));
  }
  try {
    return parseJson(text);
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

/**
 * The value itself if it is a JSON-RPC message. The SDK would leave a bad envelope unanswered.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic#messages
 */
export function checkEnvelope(value: unknown): RpcMessage | Refusal {
  if (value instanceof Refusal) return value;
  const issue = envelopeIssue(value);
  if (issue === undefined) return value as RpcMessage;
  // The id of a broken reply is one of ours: echoing it would seem to answer a request of the client's.
  const id = isObject(value) && !("result" in value || "error" in value) ? asId(value.id) : null;
  return new Refusal(INVALID_REQUEST, `Invalid request: ${issue}`, id);
}

function envelopeIssue(value: unknown): string | undefined {
  if (Array.isArray(value))
    return value.length === 0 ? "the batch is empty" : "send one message at a time, not a batch";
  if (!isObject(value)) return "a message must be a JSON object";
  if (value.jsonrpc !== "2.0") return '"jsonrpc" must be "2.0"';
  if ("id" in value && !isId(value.id)) return '"id" must be a string or an integer';
  if (!("method" in value)) {
    return isJSONRPCResponse(withDoubles({ ...value, id: "id" in value ? 0 : undefined }))
      ? undefined
      : 'a message needs a "method", or an "id" with a well-formed "result" or "error"';
  }
  if (typeof value.method !== "string") return '"method" must be a string';
  const { params = {} } = value;
  if (!isObject(params)) return '"params" must be an object';
  const extra = Object.keys(value).find((key) => !ENVELOPE_KEYS.has(key));
  if (extra !== undefined) return `unknown key ${JSON.stringify(extra.slice(0, 100))}`;
  return params._meta === undefined || isMeta(params._meta) ? undefined : '"params._meta" is malformed';
}

function isId(value: unknown): boolean {
  return typeof value === "string" || isWholeNumber(value);
}

function isMeta(meta: unknown): boolean {
  if (!isObject(meta)) return false;
  const { progressToken = 0, ...rest } = meta;
  return isId(progressToken) && isSpecType.RequestMeta(rest);
}

/** The id of a message that will not be parsed, when it stands before anything nested, so that the client need not wait. */
function leadingId(start: string): RpcId | null {
  const text = /^\s*\{[^{[]*?"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[^"\\]*")\s*,/.exec(start)?.[1];
  if (text === undefined) return null;
  return text.startsWith('"') ? text.slice(1, -1) : readNumber(text);
}
