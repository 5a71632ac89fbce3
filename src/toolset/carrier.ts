import type { LoggingLevel } from "@modelcontextprotocol/server";
import type { JsonObject } from "../system/json.ts";

/** A request or notification of a real server's, without its envelope. */
export interface Carried {
  method: string;
  params?: JsonObject;
}

/** What a client has said of itself. */
export interface Peer {
  /** Those of `roots`, `elicitation` and `sampling` that it declared, if it can be asked at all. */
  readonly capabilities: JsonObject;
  /** It speaks 2026-07-28, so it can be reached only within its own requests. */
  readonly isModern: boolean;
  /** It has no session, so several clients that describe themselves alike may be behind it. */
  readonly isAnonymous: boolean;
}

/** Takes a real server's messages to a client, as they are. */
export interface Carrier {
  /**
   * The client's answer. Throws its `RpcError`, or one that says why it cannot answer. Unlike `CallContext.ask`, this
   * runs nothing again: the call goes on where it was, in either era.
   */
  request(question: Carried, signal?: AbortSignal): Promise<JsonObject>;
  notify(notice: Carried): void;
  /** While the client has much unread: settles when it has caught up or gone. */
  backlog(): Promise<void> | undefined;
}

/** The carrier of one request. */
export interface CallCarrier extends Carrier {
  /** The request's `_meta`, without what only its own hop meant. */
  readonly meta: JsonObject | undefined;
  /** In 2026-07-28 each request names the least severe log messages that it wants, or wants none. */
  readonly logLevel: LoggingLevel | "off" | undefined;
}

/** What a toolset has to offer besides tools. */
export interface Offers {
  resources: boolean;
  subscribe: boolean;
  prompts: boolean;
  completions: boolean;
}

/** The part of a toolset that stands for real servers, which care who their client is and speak to it. */
export interface Front {
  /** Hears who the client is: first of all, and again if that changes. The server's opening waits for the first. */
  meet(peer: Peer): Promise<void>;
  /** Known once `meet` has settled. */
  offers(): Offers;
  setLogLevel(level: LoggingLevel): Promise<void>;
  rootsChanged(): void;
  /** Throws the real server's `RpcError`. Gives what ends the subscription. */
  subscribe(uri: string): Promise<Unsubscribe>;
  /** Settles when each server has had the time to start that its entry gives it. */
  started(): Promise<unknown>;
  /** A sentence for each server whose tools are missing now. */
  absent(): string[];
  /** Why a tool that the client may know of is not there. */
  whyMissing(name: string): string | undefined;
}

export type Unsubscribe = () => Promise<void>;
