import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { stringifyJson } from "../system/exact-number.ts";
import { isObject, type JsonObject, withDoubles } from "../system/json.ts";
import { series } from "../system/words.ts";
import type { Carried } from "../toolset/carrier.ts";
import { RpcError } from "../toolset/errors.ts";
import { REPLY_SLIPS, type ReplySlip } from "../toolset/protocols.ts";
import { isReply, isRequest, isRpcErrorObject, type RpcReply, withoutNullTwin } from "./message.ts";
import type { StandIn } from "./sdk-client.ts";
import type { EntryTransport } from "./transport.ts";
import { flawOfReply, nullsInHandshake, WrongAnswer, whatArrived } from "./wrong-answers.ts";

/** What either SDK's client connects to. */
export interface SdkTransport extends Transport {
  /** From now on a request rejects with the server's own `RpcError`, whose code and data the SDKs would rewrite. */
  opened(): void;
  /** Says so if the latest reply answered no request. */
  explainUnasked(): string | undefined;
  /** With `standsFor`: a request of the server's as it was written. It is given once. */
  takeOriginal(id: unknown): Carried | undefined;
}

const CARRIED = new Set([
  ...["roots/list", "elicitation/create", "sampling/createMessage"],
  ...["notifications/message", "notifications/resources/updated", "notifications/elicitation/complete"],
]);

/** Unless `strict`, a `null` that would make the SDK ignore a reply, or refuse the handshake, is kept from it. */
export function sdkTransport(
  inner: EntryTransport,
  {
    strict = false,
    tolerates = strict ? [] : REPLY_SLIPS,
    onResult,
    onMended,
    standsFor,
  }: {
    strict?: boolean;
    tolerates?: readonly ReplySlip[];
    onResult?(result: JsonObject): void;
    onMended?(reason: string): void;
    standsFor?: StandIn;
  },
  close: () => Promise<void>,
): SdkTransport {
  const failers = new Map<unknown, (error: Error) => void>();
  const originals = new Map<unknown, Carried>();
  let isOpen = false;
  let unasked: RpcReply | undefined;
  let lastNumber = -1;
  /** A reply may come after its request was given up. */
  const wasSent = (id: unknown): boolean => typeof id === "number" && id >= 0 && id <= lastNumber;

  function takeReply(arrived: RpcReply): RpcReply | Error {
    const said = (flaw: string): string => `${flaw} ${whatArrived(stringifyJson(arrived))}`;
    const flaw = flawOfReply(arrived);
    const reply =
      flaw && !strict ? withoutNullMeta(tolerates.reduce((each, slip) => MENDS[slip](each), arrived)) : arrived;
    const isError = "error" in reply && isRpcErrorObject(reply.error);
    if (flaw && flawOfReply(reply) && !(isOpen && isError)) return new WrongAnswer(said(flaw));
    if (flaw && !flawOfReply(reply)) onMended?.(flaw);
    if (isOpen) return "error" in reply ? new RpcError(reply.error.code, reply.error.message, reply.error.data) : reply;
    const nulls = strict || !("result" in reply) ? [] : nullsInHandshake(reply.result);
    if (nulls.length > 0)
      onMended?.(`Its handshake has null for ${series(nulls, "and")}. A field with no value must be left out.`);
    return withDoubles(strict ? reply : withoutNullFields(reply));
  }

  inner.onmessage = (message) => {
    if ("result" in message && isObject(message.result)) onResult?.(message.result);
    if (standsFor && "method" in message && CARRIED.has(message.method)) {
      const original = { method: message.method, params: paramsOf(message.params) };
      // The SDK hands progress over a microtask later, and the two must keep their order.
      if (!isRequest(message)) return queueMicrotask(() => standsFor.hear(original));
      originals.set(message.id, original);
    }
    const taken = isReply(message) ? takeReply(message) : withDoubles(strict ? message : withoutNullFields(message));
    const fail = isReply(message) ? failers.get(message.id) : undefined;
    if (isReply(message)) unasked = fail || wasSent(message.id) ? undefined : message;
    if (taken instanceof Error && fail) fail(taken);
    // The SDK checks the message itself.
    else transport.onmessage?.((taken instanceof Error ? message : taken) as JSONRPCMessage);
  };

  const transport: SdkTransport = {
    // The 2.x SDK knows a stdio transport by these two keys, and only there takes silence to mean an older server.
    ...("pid" in inner && { pid: undefined, stderr: undefined }),
    start: () => inner.start(),
    close,
    setProtocolVersion: (version) => inner.setProtocolVersion?.(version),
    takeOriginal(id) {
      const original = originals.get(id);
      originals.delete(id);
      return original;
    },
    explainUnasked: () =>
      unasked && `It sent a reply whose "id" is that of no request. ${whatArrived(stringifyJson(unasked))}`,
    opened() {
      isOpen = true;
    },
    send(message, options) {
      const id = isRequest(message) ? message.id : undefined;
      return new Promise<void>((resolve, reject) => {
        if (typeof id === "number") lastNumber = id;
        if (id !== undefined) failers.set(id, reject);
        inner.send(message, options).then(resolve, reject);
      }).finally(() => failers.delete(id));
    },
  };
  return transport;
}

/** Without the `null` optional fields for which a client would refuse the message. Below the top, a `null` may be data. */
function paramsOf(params: unknown): JsonObject | undefined {
  if (!isObject(params)) return undefined;
  return Object.fromEntries(Object.entries(params).filter(([key, value]) => value !== null || key === "data"));
}

const MENDS: Record<ReplySlip, (reply: RpcReply) => RpcReply> = {
  "null-twin": withoutNullTwin,
  "extra-key": (reply) =>
    Object.fromEntries(Object.entries(reply).filter(([key]) => /^(?:jsonrpc|id|result|error)$/.test(key))) as RpcReply,
};

function withoutNullMeta(reply: RpcReply): RpcReply {
  if (!("result" in reply) || !isObject(reply.result) || reply.result._meta !== null) return reply;
  return { ...reply, result: { ...reply.result, _meta: undefined } };
}

function withoutNullFields<T>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutNullFields) as T;
  if (!isObject(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutNullFields(field)])) as T;
}
