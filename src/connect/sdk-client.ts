import type { JsonObject } from "../system/json.ts";
import type { Carried } from "../toolset/carrier.ts";
import type { RpcError } from "../toolset/errors.ts";
import type { Capability } from "../toolset/listed-server.ts";
import type { SdkTransport } from "./sdk-transport.ts";

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** What a server said of itself when we connected. */
export interface ServerFacts {
  /** The revision agreed on. */
  readonly protocol: string;
  readonly server: { name: string; version: string } | undefined;
  readonly instructions: string | undefined;
  readonly capabilities: JsonObject;
}

/** Another client, in whose place we connect. It gets the server's messages as they were written. */
export interface StandIn {
  readonly capabilities: JsonObject;
  /** Answers a request of a handshake server's. A 2026-07-28 server asks in a result, which `request` gives as it is. */
  answer(question: Carried, withdrawn: AbortSignal): Promise<JsonObject>;
  /** Hears log messages, resource updates and the end of an elicitation. */
  hear(notice: Carried): void;
}

export interface SdkSettings {
  clientInfo: { name: string; version: string };
  strict: boolean;
  declares?: readonly Capability[];
  standsFor?: StandIn;
  onNotification?(method: string, params: JsonObject): void;
}

export interface SdkRequestOptions {
  signal: AbortSignal;
  onprogress?(progress: Progress): void;
}

/** The little that differs between the two official SDKs. Deadlines and failures are handled above it. */
export interface SdkClient {
  connect(transport: SdkTransport, signal: AbortSignal): Promise<ServerFacts>;
  request(method: string, params: JsonObject | undefined, options: SdkRequestOptions): Promise<JsonObject>;
  notify(method: string): Promise<void>;
  /** The server's own JSON-RPC error, if that is what `connect` threw. */
  rpcErrorIn(error: unknown): RpcError | undefined;
}

/** The SDKs insist on a timeout of their own; this is the longest that a timer holds. */
export const NO_TIMEOUT = 2 ** 31 - 1;

/** The first few issues of a result that an SDK's schema refused. */
export function refusal(issues: readonly { message: string; path?: readonly unknown[] }[]): Error {
  const shown = issues.slice(0, 3).map(({ path = [], message }) => `${path.map(String).join(".")}: ${message}`);
  return new Error(`the SDK refuses its result (${shown.join("; ")}${issues.length > 3 ? "; …" : ""})`);
}
