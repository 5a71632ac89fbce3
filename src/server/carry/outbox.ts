import { isReply, isRequest, isRpcErrorObject, type RpcMessage, withoutNullTwin } from "../../connect/message.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { Carried, Carrier } from "../../toolset/carrier.ts";
import { INTERNAL_ERROR, RpcError } from "../../toolset/errors.ts";
import type { TrafficLog } from "../logging/traffic-log.ts";
import type { Channel } from "../rpc/exchange.ts";

export type Outlet = Pick<Channel, "write" | "backlog">;

/** Writes real servers' messages to one client, past the SDK, which would parse them, and takes its answers. */
export interface Outbox {
  /** Uses the channel of one request while `own` gives it, and otherwise whichever the client has open. */
  carrier(own?: () => Outlet | undefined): Carrier;
  /** Sees each message of the client's. Says whether it was the answer to a carried question. */
  hear(message: RpcMessage): boolean;
  /** Sends what was waiting for a channel, if there is one now. */
  flush(): void;
  close(): void;
}

/** Of the notifications that find no channel, the latest are kept: a server starts to log before the client listens. */
const MOST_KEPT_CHARS = 256 * 1024;

/** `anyOutlet` gives a channel that a message of no request can take, if the client has one open. */
export function openOutbox(log: TrafficLog, anyOutlet: () => Outlet | undefined): Outbox {
  const awaited = new Map<unknown, (answer: JsonObject | Error) => void>();
  const unsent = new Map<RpcMessage, string>();
  let unsentChars = 0;
  let lastId = 0;
  /** https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle#initialization */
  let isInitialized = false;
  let isClosed = false;

  function send(message: RpcMessage, own: Outlet | undefined, text = stringifyJson(message)): void {
    const write = own?.write ?? (isInitialized ? anyOutlet()?.write : undefined);
    if (write) {
      log.trace("out", message);
      write(text);
      return;
    }
    unsent.set(message, text);
    unsentChars += text.length;
    for (const old of unsent.keys()) {
      if (unsentChars <= MOST_KEPT_CHARS) break;
      if (!isRequest(old)) takeBack(old);
    }
  }

  function takeBack(message: RpcMessage): boolean {
    unsentChars -= unsent.get(message)?.length ?? 0;
    return unsent.delete(message);
  }

  function request(question: Carried, signal: AbortSignal | undefined, own: Outlet | undefined): Promise<JsonObject> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (isClosed) throw clientGone();
      const id = `front-${++lastId}`;
      const message: RpcMessage = { jsonrpc: "2.0", id, ...question };
      function settle(answer: JsonObject | Error): void {
        awaited.delete(id);
        signal?.removeEventListener("abort", withdraw);
        if (answer instanceof Error) reject(answer);
        else resolve(answer);
      }
      function withdraw(): void {
        settle(new RpcError(INTERNAL_ERROR, "The question was withdrawn."));
        if (takeBack(message)) return;
        send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } }, undefined);
      }
      awaited.set(id, settle);
      signal?.addEventListener("abort", withdraw, { once: true });
      send(message, own);
    });
  }

  function flush(): void {
    if (unsent.size === 0 || !isInitialized || !anyOutlet()?.write) return;
    for (const [message, text] of [...unsent]) if (takeBack(message)) send(message, undefined, text);
  }

  return {
    flush,
    carrier: (own = () => undefined) => ({
      request: (question, signal) => request(question, signal, own()),
      notify(notice) {
        if (!isClosed) send({ jsonrpc: "2.0", ...notice }, own());
      },
      backlog: () => (own() ?? anyOutlet())?.backlog?.(),
    }),
    hear(message) {
      if (!isReply(message)) {
        isInitialized ||= !["initialize", "ping", "server/discover"].includes(message.method);
        flush();
        return false;
      }
      const settle = awaited.get(message.id);
      settle?.(answerIn(withoutNullTwin(message)));
      return settle !== undefined;
    },
    close() {
      isClosed = true;
      unsent.clear();
      for (const settle of [...awaited.values()]) settle(clientGone());
    },
  };
}

function answerIn(reply: RpcMessage): JsonObject | Error {
  if ("result" in reply && isObject(reply.result)) return reply.result;
  if ("error" in reply && isRpcErrorObject(reply.error)) {
    return new RpcError(reply.error.code, reply.error.message, reply.error.data);
  }
  return new RpcError(INTERNAL_ERROR, "The client's answer is not well-formed JSON-RPC.");
}

const clientGone = (): RpcError => new RpcError(INTERNAL_ERROR, "The client has gone.");
