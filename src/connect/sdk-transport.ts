import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { isObject, type JsonObject, withDoubles } from "../system/json.ts";
import { RpcError } from "../toolset/errors.ts";
import { isReply, isRequest, isRpcErrorObject, type RpcReply, withoutNullTwin } from "./message.ts";
import type { EntryTransport } from "./transport.ts";

/** What either SDK's client connects to. */
export interface SdkTransport extends Transport {
  /** From now on a request rejects with the server's own `RpcError`, whose code and data the SDKs would rewrite. */
  opened(): void;
}

/** Unless `strict`, a `null` that would make the SDK ignore a reply, or refuse the handshake, is kept from it. */
export function sdkTransport(
  inner: EntryTransport,
  { strict = false, onResult }: { strict?: boolean; onResult?(result: JsonObject): void },
  close: () => Promise<void>,
): SdkTransport {
  const failers = new Map<unknown, (error: Error) => void>();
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

function withoutNullFields<T>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutNullFields) as T;
  if (!isObject(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutNullFields(field)])) as T;
}
