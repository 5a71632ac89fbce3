import { isRequest } from "../../connect/message.ts";
import type { Channel, Exchange, Frame } from "../rpc/exchange.ts";
import type { Link } from "../rpc/link.ts";
import type { Service } from "../service.ts";
import { messagesIn } from "./body.ts";
import { type EventStream, openEventStream } from "./event-stream.ts";
import type { Inbound } from "./site.ts";

export interface PostOptions {
  /**
   * `auto` answers in plain JSON unless a message precedes the reply. `json` drops any such message. `stream` sends the
   * headers of an event stream at once. A channel is the stream of HTTP+SSE, and the POST then gets only a 202.
   */
  via: "auto" | "json" | "stream" | Channel;
  headers?: Record<string, string>;
  /** The status of a reply in plain JSON, when that is not 200. */
  statusFor?(reply: Frame, exchange: Exchange): number | undefined;
  expireSession?(): void;
  /** The client dropped the connection while a request was unanswered. */
  onVanished?(): void;
  /** No request of this POST is in flight any more. */
  onDone?(): void;
}

/** Whether a call may send something before its result, or be slow to give it, as a plain JSON response cannot show. */
export function needsStreams({ source }: Service): boolean {
  return source.streams === true || (source.faults?.length ?? 0) > 0;
}

/**
 * Hands the messages of one POST to a link, and makes its response from what comes back.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#sending-messages-to-the-server
 */
export function servePost(link: Link, inbound: Inbound, options: PostOptions): Promise<Response> {
  const { request, body, trace, expireToken } = inbound;
  const { via, headers } = options;
  const shared = typeof via === "object" ? via : undefined;
  const messages = messagesIn(body);
  trace.explained = true; // From here on the link logs any error.

  return new Promise((resolve) => {
    const exchanges: Exchange[] = [];
    const held: Frame[] = [];
    let unanswered = messages.filter(isRequest).length;
    let stream: EventStream | undefined;
    let contentType: string | undefined;
    let isTurnedAway = false;
    let isWhole = true;

    function answer(response: Response): void {
      if (contentType !== undefined) response.headers.set("content-type", contentType);
      resolve(response);
    }

    function turnAway(response: Response): void {
      isTurnedAway = true;
      resolve(response);
    }

    // Streams cannot be resumed here, so a reply whose connection has gone could never be fetched.
    function gone(): void {
      if (exchanges.filter(link.abandon).length > 0) options.onVanished?.();
    }

    function openStream(): EventStream {
      if (stream) return stream;
      stream = openEventStream(request, gone, headers);
      for (const { text } of held.splice(0)) stream.send(text);
      answer(stream.response);
      return stream;
    }

    function end(frames: readonly Frame[], exchange: Exchange): void {
      if (stream) for (const { text } of frames) stream.send(text);
      else held.push(...frames);
      if (frames.length !== 1 && !exchange.isCancelled) isWhole = false;
      if (--unanswered > 0 || isTurnedAway) return;
      const [first] = held;
      if (stream || via === "stream" || !isWhole) openStream().close();
      else if (!first) answer(new Response(null, { status: 202 }));
      else {
        const text = Array.isArray(body) ? `[${held.map((frame) => frame.text).join()}]` : first.text;
        const status = options.statusFor?.(first, exchange);
        answer(new Response(text, { status, headers: { "content-type": "application/json", ...headers } }));
      }
      options.onDone?.();
    }

    const channel: Channel = {
      write: via === "json" ? undefined : (text) => openStream().send(text),
      backlog: () => stream?.backlog(),
      end,
      turn: messages.length > 1 ? turnTaker() : undefined,
      ...shared,
      http: {
        expireSession: options.expireSession,
        claimContentType: (type) => {
          contentType = type;
        },
        answer: turnAway,
        expireToken: () => expireToken && turnAway(expireToken()),
      },
    };

    for (const message of messages) {
      const exchange = isTurnedAway ? undefined : link.receive(message, channel);
      if (exchange) exchanges.push(exchange);
    }
    if (isTurnedAway) {
      for (const exchange of exchanges) link.abandon(exchange);
      options.onDone?.();
    } else if (shared) answer(new Response("Accepted", { status: 202 }));
    else if (exchanges.length === 0) {
      answer(new Response(null, { status: 202 }));
      options.onDone?.();
    } else if (via === "stream") openStream();
    else if (request.signal.aborted) gone();
    else request.signal.addEventListener("abort", gone);
  });
}

/** Each call's promise settles a turn of the event loop after the one before. */
function turnTaker(): () => Promise<void> {
  let last = Promise.resolve();
  return () => {
    last = last.then(() => new Promise((resolve) => setImmediate(resolve)));
    return last;
  };
}
