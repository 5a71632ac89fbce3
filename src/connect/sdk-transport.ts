import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { isObject, type JsonObject, withDoubles } from "../system/json.ts";
import type { Carried } from "../toolset/carrier.ts";
import { RpcError } from "../toolset/errors.ts";
import { isReply, isRequest, isRpcErrorObject, type RpcReply, withoutNullTwin } from "./message.ts";
import type { StandIn } from "./sdk-client.ts";
import type { EntryTransport } from "./transport.ts";

/** What either SDK's client connects to. */
export interface SdkTransport extends Transport {
  /** From now on a request rejects with the server's own `RpcError`, whose code and data the SDKs would rewrite. */
  opened(): void;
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
    onResult,
    standsFor,
  }: { strict?: boolean; onResult?(result: JsonObject): void; standsFor?: StandIn },
  close: () => Promise<void>,
): SdkTransport {
  const failers = new Map<unknown, (error: Error) => void>();
  const originals = new Map<unknown, Carried>();
  let isOpen = false;

  function takeReply(arrived: RpcReply): RpcReply | Error {
    const reply = strict ? arrived : withoutNullTwin(arrived);
    if (!isOpen) return withDoubles(strict ? reply : withoutNullFields(reply));
    if ("error" in reply && isRpcErrorObject(reply.error)) {
      return new RpcError(reply.error.code, reply.error.message, reply.error.data);
    }
    if ("result" in reply && isObject(reply.result) && reply.jsonrpc === "2.0" && Object.keys(reply).length === 3) {
      const { _meta } = reply.result;
      if (_meta === undefined || isObject(_meta)) return reply;
      if (_meta === null && !strict) return { ...reply, result: { ...reply.result, _meta: undefined } };
    }
    return new Error("its reply is not well-formed JSON-RPC.");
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
    opened() {
      isOpen = true;
    },
    send(message, options) {
      const id = isRequest(message) ? message.id : undefined;
      return new Promise<void>((resolve, reject) => {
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

function withoutNullFields<T>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutNullFields) as T;
  if (!isObject(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutNullFields(field)])) as T;
}
