import { stringifyJson } from "../system/exact-number.ts";
import { isObject, nestsTooDeep, parseJson } from "../system/json.ts";
import type { RpcMessage } from "./message.ts";
import type { Backlog, Throttle } from "./throttle.ts";

/**
 * A connection to a real server, which hands messages over as they came. What `send` returns for a request stays
 * pending until the reply has arrived, and rejects when that reply can no longer come, so nobody waits on a lost request.
 */
export interface EntryTransport {
  start(): Promise<void>;
  send(message: RpcMessage, options?: SendOptions): Promise<void>;
  close(): Promise<void>;
  onmessage?(message: RpcMessage, text: string): void;
  onclose?(): void;
  setProtocolVersion?(version: string): void;
  readonly sessionId?: string;
  /** The child's process id, once started. */
  readonly pid?: number;
  /** The last 16 KiB of the child's stderr. */
  stderrTail(): string;
  /** What the child has written since its last message, and why that is none. */
  explainStrayOutput?(): string | undefined;
  readonly heldWithin: Throttle["heldWithin"];
  /** Why the server went away, such as `exited with code 1`. Set before `onclose` is called. */
  readonly endedBecause?: string;
}

export interface SendOptions {
  /** The message as it was written, when it is only being passed on. */
  text?: string;
  /** Over HTTP: closes the request's own stream, and hears when the server has closed it. */
  requestSignal?: AbortSignal;
  onRequestStreamEnd?(): void;
}

export interface TransportOptions {
  /** Where the minimal environment and the proxy and CA variables of a child are taken from; ours unless given. */
  env?: NodeJS.ProcessEnv;
  /** The child's stderr as it comes. */
  onStderr?(chunk: Buffer): void;
  /** A line on the child's stdout, or an event from the server, that is not JSON-RPC. */
  onStrayLine?(line: string): void;
  /** Fails a request soon when such a line looks like its reply. Otherwise it waits, as the SDKs' clients do. */
  failsOnSpoiltReply?: boolean;
  /** The longest line taken from a child; 16 MiB unless given. */
  maxMessageBytes?: number;
  /** Nothing is read from the server while this says that its reader is behind. */
  backlog?: Backlog;
}

/** The message or batch in a text, each with its own text. The test is loose: judging a message is its receiver's job. */
export function readMessages(received: string): [RpcMessage, string][] | "stray" | "too deep" {
  const text = received.replace(/^\ufeff/, "");
  const isMessage = (value: unknown): value is RpcMessage => isObject(value) && "jsonrpc" in value;
  try {
    if (nestsTooDeep(text)) return [JSON.parse(text)].flat().every(isMessage) ? "too deep" : "stray";
    const value = parseJson(text);
    if (isMessage(value)) return [[value, text]];
    const isBatch = Array.isArray(value) && value.length > 0 && value.every(isMessage);
    return isBatch ? value.map((message) => [message, stringifyJson(message)]) : "stray";
  } catch {
    return "stray";
  }
}
