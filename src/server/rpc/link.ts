import { cancelledId, idKey, isRequest, type RpcMessage, type RpcRequest } from "../../connect/message.ts";
import type { TrafficLog } from "../logging/traffic-log.ts";
import { logExchanges } from "../logging/traffic-log.ts";
import { type Channel, type Exchange, type Frame, findReply, type Handler, type Middleware } from "./exchange.ts";

/** What answers a client: the SDK's server, or a real server behind the relay. */
export interface Responder {
  readonly handle: Handler;
  /** Takes a notification, or the client's reply to a request of the server's. */
  hear(message: RpcMessage, text: string | undefined): void;
  close(): Promise<void>;
}

/** Joins a transport to a responder, through the log and the faults. It holds the requests in flight. */
export interface Link {
  /** Takes a message whose envelope was checked. A request is answered on `channel`. */
  receive(message: RpcMessage, channel: Channel, text?: string): Exchange | undefined;
  /** Stops the work on a request whose reply can no longer be delivered. Says whether it was still unanswered. */
  abandon(exchange: Exchange): boolean;
  /** The requests that are still to be answered. */
  inFlight(): ReadonlySet<Exchange>;
  close(): Promise<void>;
}

export interface LinkOptions {
  log: TrafficLog;
  responder: Responder;
  faults?: Middleware;
  /** Several clients may be behind it, so an id says nothing about another request. */
  isStateless?: boolean;
  /** Puts off the logging and sending of a reply, to do it together with others. */
  inTurn?(step: () => void): void;
}

export function openLink({ log, responder, faults = (next) => next, isStateless, inTurn }: LinkOptions): Link {
  // The log stands outside the faults, so that it holds what really crossed the wire.
  const handle = logExchanges(log)(answerInTurn(faults(responder.handle)));
  let isClosing = false;
  const inFlight = new Set<Exchange>();
  /** The requests that the client still waits for. That includes those whose reply a fault dropped. */
  const awaited = new Map<unknown, Exchange[]>();

  function answerInTurn(next: Handler): Handler {
    if (!inTurn) return next;
    return (exchange, respond) =>
      next(exchange, (frames) =>
        isClosing ? respond(frames) : inTurn(() => inFlight.has(exchange) && respond(frames)),
      );
  }

  function open(request: RpcRequest, channel: Channel, text: string | undefined): Exchange {
    const { id, method } = request;
    const exchange: Exchange = { request, text, channel, startedAt: performance.now(), onCancel: [] };
    const sameId = isStateless ? [] : awaited.get(idKey(id));
    if (sameId?.length)
      log.emit("protocol_error", { id, method, reason: "The id is that of a request still in flight" });
    if (sameId) sameId.push(exchange);
    else awaited.set(idKey(id), [exchange]);
    inFlight.add(exchange);
    handle(exchange, (frames) => finish(exchange, frames));
    return exchange;
  }

  function finish(exchange: Exchange, frames: readonly Frame[]): void {
    if (!exchange.channel.isShared || findReply(frames, exchange.request)) stopAwaiting(exchange);
    if (inFlight.delete(exchange)) exchange.channel.end(frames, exchange);
  }

  function stopAwaiting(exchange: Exchange): void {
    const key = idKey(exchange.request.id);
    const sameId = awaited.get(key) ?? [];
    const at = sameId.lastIndexOf(exchange);
    if (at !== -1) sameId.splice(at, 1);
    if (sameId.length === 0) awaited.delete(key);
  }

  /** https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/cancellation#behavior-requirements */
  function cancel(exchange: Exchange, stops: boolean): void {
    exchange.isCancelled = true;
    stopAwaiting(exchange);
    for (const listener of exchange.onCancel) listener(stops);
    if (stops) finish(exchange, []);
  }

  return {
    inFlight: () => inFlight,
    receive(message, channel, text) {
      log.trace("in", message);
      if (isRequest(message)) return open(message, channel, text);
      const cancelled = awaited.get(idKey(cancelledId(message)))?.at(-1);
      if (cancelled) cancel(cancelled, !cancelled.outlivesCancel);
      responder.hear(message, text);
      return undefined;
    },
    abandon(exchange) {
      if (!inFlight.has(exchange)) return false;
      cancel(exchange, true);
      return true;
    },
    async close() {
      isClosing = true;
      // The responder goes first, because it ends each subscription with a reply.
      await responder.close();
      for (const exchange of new Set([...[...awaited.values()].flat(), ...inFlight])) cancel(exchange, true);
    },
  };
}
