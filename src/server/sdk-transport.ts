import { type JSONRPCMessage, SUBSCRIPTION_ID_META_KEY, type Transport } from "@modelcontextprotocol/server";
import { cancelledId, isReply, type RpcMessage, type RpcReply } from "../connect/message.ts";
import { isObject, type JsonObject, withDoubles } from "../system/json.ts";
import type { TrafficLog } from "./logging/traffic-log.ts";
import { type Channel, type Exchange, type Frame, type Handler, toFrame } from "./rpc/exchange.ts";

/**
 * The SDK's `Transport`, for every way in which a client reaches us. The SDK gets a copy of each request under a
 * serial number, so no id of the client's, repeated or too large for a double, can confuse it.
 */
export interface ExchangeTransport extends Transport {
  readonly handle: Handler;
  hear(message: RpcMessage): void;
  /** The exchange behind a serial number, until it is answered or cancelled. */
  exchange(serial: unknown): Exchange | undefined;
  /** The exchanges that are still to be answered. */
  exchanges(): Exchange[];
  /** How many messages other than replies have reached the client. */
  sentCount(): number;
}

/**
 * `stream` gives the channel for messages that belong to no request, while the client has one open. `onFirst` must
 * connect a server.
 */
export function exchangeTransport(
  log: TrafficLog,
  stream: () => Pick<Channel, "write"> | undefined,
  onFirst: (message: RpcMessage) => void,
): ExchangeTransport {
  const open = new Map<unknown, { exchange: Exchange; respond(frames: readonly Frame[]): void }>();
  /** What arrived before the SDK had connected. */
  let early: RpcMessage[] | undefined = [];
  let lastSerial = 0;
  let sentCount = 0;
  let isClosed = false;

  function deliver(message: RpcMessage): void {
    if (early?.push(message) === 1) onFirst(message);
    else if (!early && !isClosed) transport.onmessage?.(withDoubles(message) as JSONRPCMessage); // Its id is a serial number.
  }

  /** A subscription is named after the id of the request that opened it, which must be the client's id again. */
  function withSubscriptionId<Body extends { _meta?: JsonObject }>(body: Body): Body {
    const subscription = open.get(body._meta?.[SUBSCRIPTION_ID_META_KEY])?.exchange.request;
    if (subscription?.method !== "subscriptions/listen") return body;
    return { ...body, _meta: { ...body._meta, [SUBSCRIPTION_ID_META_KEY]: subscription.id } };
  }

  function answer(fromSdk: RpcReply): void {
    const { exchange, respond } = open.get(fromSdk.id) ?? {};
    if (!exchange || !respond) return;
    const { id } = exchange.request;
    // The SDK turns -32002 into -32602, but a code that was ordered must arrive as ordered.
    const reply: RpcReply =
      "result" in fromSdk
        ? { ...fromSdk, id, result: withSubscriptionId(fromSdk.result) }
        : { ...fromSdk, id, error: { ...fromSdk.error, code: exchange.error?.code ?? fromSdk.error.code } };
    open.delete(fromSdk.id);
    respond([toFrame(reply)]);
  }

  const transport: ExchangeTransport = {
    exchange: (serial) => open.get(serial)?.exchange,
    exchanges: () => [...open.values()].map(({ exchange }) => exchange),
    sentCount: () => sentCount,

    handle(exchange, respond) {
      const id = ++lastSerial;
      const params = paramsForSdk(exchange, id);
      open.set(id, { exchange, respond });
      exchange.onCancel.push((stops) => {
        if (!stops || !open.delete(id)) return;
        // On 2026-07-28 every message needs the `_meta` that names the revision.
        deliver({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id, _meta: params?._meta } });
      });
      deliver({ jsonrpc: "2.0", id, method: exchange.request.method, params });
    },

    hear(message) {
      if (cancelledId(message) === undefined) deliver(message);
    },

    async start() {
      const waiting = early ?? [];
      early = undefined;
      for (const message of waiting) deliver(message);
    },

    async send(message, options) {
      if (isReply(message)) return answer(message);
      const related = open.get(options?.relatedRequestId ?? message.params?._meta?.[SUBSCRIPTION_ID_META_KEY]);
      const channel = related?.exchange.channel ?? stream();
      if (!channel?.write || isClosed) return;
      const sent = { ...message, params: message.params && withSubscriptionId(message.params) };
      log.trace("out", sent);
      channel.write(toFrame(sent).text);
      sentCount++;
    },

    async close() {
      if (isClosed) return;
      isClosed = true;
      transport.onclose?.();
    },
  };
  return transport;
}

function paramsForSdk({ request, paramOverrides }: Exchange, serial: number): Exchange["request"]["params"] {
  let params = paramOverrides ? { ...request.params, ...paramOverrides } : request.params;
  // Progress is sent under the client's own token, which the SDK would refuse if it is past 2^53.
  if (params?._meta?.progressToken) params = { ...params, _meta: { ...params._meta, progressToken: serial } };
  if (request.method !== "initialize") return params;
  // People type `initialize` by hand with empty params, and the SDK refuses that.
  const { protocolVersion, capabilities, clientInfo } = params ?? {};
  return {
    ...params,
    protocolVersion: protocolVersion ?? "",
    capabilities: capabilities ?? {},
    clientInfo: { name: "", version: "", ...(isObject(clientInfo) ? clientInfo : {}) },
  };
}
