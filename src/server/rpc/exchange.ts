import type { InputRequiredResult } from "@modelcontextprotocol/server";
import { idKey, isReply, type RpcMessage, type RpcReply, type RpcRequest } from "../../connect/message.ts";
import type { Outcome } from "../../events/schema.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import type { RpcError } from "../../toolset/errors.ts";
import type { Footprint } from "../../toolset/footprint.ts";
import type { ToolResult } from "../../toolset/types.ts";
import type { Walk } from "../paging.ts";

/** Text on its way to the client, and the message that it holds. A fault may order text that is no message. */
export interface Frame {
  readonly text: string;
  readonly message?: RpcMessage;
  /** Of a reply: the size of its result or error. */
  readonly bytes?: number;
}

/** The way back to the client that a request came with: stdout, an event stream, or the response to one POST. */
export interface Channel {
  /** For a batch: its requests wait for this, so that other clients and signals are served between them. */
  turn?(): Promise<void>;
  /** Sends a message ahead of the reply. A plain JSON response cannot. */
  write?(text: string): void;
  /** While the client has much of it unread: settles when it has caught up or gone. */
  backlog?(): Promise<void> | undefined;
  /** Ends an exchange with these frames, which may be none. */
  end(frames: readonly Frame[], exchange: Exchange): void;
  /** All requests share it, so a client that got no reply goes on waiting. */
  readonly isShared?: boolean;
  readonly http?: HttpControls;
}

/** What faults can do to the POST that carried a request. */
export interface HttpControls {
  /** Answers the POST with this, and stops its requests. */
  answer(response: Response): void;
  claimContentType(type: string): void;
  expireSession?(): void;
  /** Answers the POST with 401, and refuses its access token from now on. */
  expireToken(): void;
}

/** What the server knew when it cut a page of tools, which the reply alone does not show. */
export interface PageFacts {
  walk: Walk;
  whole: Footprint;
}

/** One request, from its arrival to its reply. Every transport makes these, and all middleware works on them. */
export interface Exchange {
  /** As it arrived. */
  readonly request: RpcRequest;
  readonly text: string | undefined;
  readonly channel: Channel;
  readonly startedAt: number;
  /** Each is called when the client cancels or leaves. `stops` is false while a fault keeps the work going. */
  readonly onCancel: ((stops: boolean) => void)[];
  isCancelled?: boolean;
  /** Set by the `reply_after_cancel` fault. */
  outlivesCancel?: boolean;
  /** What is served in place of the request's own params, as by the `cursor_loop` fault. */
  paramOverrides?: { cursor?: unknown; notifications?: unknown };
  /** Called by the handler when the toolset is ready and the work begins. */
  onStart?(): void;

  // The reply as the handler meant it, and what it knew besides.
  result?: ToolResult;
  /** What the first run of a call wants to ask the client, until the SDK takes that over. */
  questions?: InputRequiredResult;
  error?: RpcError;
  outcome?: Outcome;
  page?: PageFacts;
}

/** Serves an exchange, and calls `respond` at most once with what to send: the reply, unless a fault steps in. */
export type Handler = (exchange: Exchange, respond: (frames: readonly Frame[]) => void) => void;

/** Wraps a handler, as logging and faults do. */
export type Middleware = (next: Handler) => Handler;

export function toFrame(message: RpcMessage): Frame {
  if ("method" in message) return { message, text: stringifyJson(message) };
  // The body is written apart, so that its size is known without writing it twice.
  const body = stringifyJson("result" in message ? message.result : message.error);
  const id = stringifyJson(message.id ?? null);
  const text =
    "result" in message
      ? `{"result":${body},"jsonrpc":"2.0","id":${id}}`
      : `{"jsonrpc":"2.0","id":${id},"error":${body}}`;
  return { message, text, bytes: Buffer.byteLength(body) };
}

/** The frame that answers the request, if there is one among these. */
export function findReply(frames: readonly Frame[], { id }: RpcRequest): (Frame & { message: RpcReply }) | undefined {
  return frames.find((frame): frame is Frame & { message: RpcReply } => {
    return frame.message !== undefined && isReply(frame.message) && idKey(frame.message.id) === idKey(id);
  });
}
