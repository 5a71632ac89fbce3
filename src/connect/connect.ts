import type { JsonObject } from "../system/json.ts";
import { VERSION } from "../system/self.ts";
import { RpcError } from "../toolset/errors.ts";
import type { Capability } from "../toolset/listed-server.ts";
import type { ReplySlip } from "../toolset/protocols.ts";
import type { ServerEntry } from "./entry.ts";
import { ConnectError, errorInHttpBody, explainFailure, isSessionLost, withCause } from "./errors.ts";
import { openTransport } from "./open-transport.ts";
import type { Progress, SdkClient, SdkSettings, ServerFacts, StandIn } from "./sdk-client.ts";
import { sdkTransport } from "./sdk-transport.ts";
import type { EntryTransport, TransportOptions } from "./transport.ts";
import { WrongAnswer } from "./wrong-answers.ts";

export interface ConnectOptions extends Omit<TransportOptions, "failsOnSpoiltReply"> {
  /** `v1` knows only the `initialize` handshake; `v2` also speaks 2026-07-28. */
  sdk: "v1" | "v2";
  /** Which era `v2` tries first; it falls back to the other. The default is `modern`. */
  prefer?: "modern" | "handshake";
  /** The deadline for connecting, and for each request that sets none. The default is 30 s. */
  timeoutMs?: number;
  /** Gives up connecting. */
  signal?: AbortSignal;
  /** Fails a request whose result this SDK's own schema refuses, as an application built on it would. */
  strict?: boolean;
  /** Unless `strict`: the slips in a reply to take; all unless given. */
  tolerates?: readonly ReplySlip[];
  /** With `v2`: what to declare, since a server may list more tools then. It has no roots, and declines each question. */
  declares?: readonly Capability[];
  /** With `v2`, in place of that. */
  standsFor?: StandIn;
  clientInfo?: { name: string; version: string };
  /** Hears every notification but progress and cancellation, in either era. */
  onNotification?(method: string, params: JsonObject): void;
  /** Unless `strict`: hears why an official SDK would have refused a reply that was mended for it. */
  onMended?(reason: string): void;
  /** Hears each result as it arrived, the handshake's too, before an SDK has read it. */
  onResult?(result: JsonObject): void;
}

export interface RequestOptions {
  /** `Infinity` for no deadline. */
  timeoutMs?: number;
  /** Cancels the request at the server, and rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** An official SDK client, connected. */
export interface Connected extends ServerFacts {
  /** The child's process id; none over HTTP. */
  readonly pid: number | undefined;
  /** The result as it crossed the wire. Throws `RpcError` for the server's own error, else `ConnectError`. */
  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<JsonObject>;
  /** It is lost without a word if the server has gone. */
  notify(method: string): Promise<void>;
  /** The last 16 KiB of the child's stderr. */
  stderrTail(): string;
  readonly heldWithin: EntryTransport["heldWithin"];
  /** Settles when the connection has ended, with why: `exited with code 1`. */
  readonly ended: Promise<string>;
  /** Closes the child's input, then ends whatever is left of its process tree; or ends the HTTP session. */
  close(): Promise<void>;
}

const DEFAULT_TIMEOUT_MS = 30_000;

/**
 * Starts or reaches the server of an entry whose variables are filled in.
 * Throws `ConnectError`, and then leaves nothing running.
 *
 * @example
 * const server = await connect({ command: "node", args: ["server.js"] }, { sdk: "v2" });
 * const result = await server.request("tools/call", { name: "echo", arguments: { text: "hi" } });
 * await server.close();
 */
export async function connect(entry: ServerEntry, options: ConnectOptions): Promise<Connected> {
  const { sdk, prefer = "modern", timeoutMs = DEFAULT_TIMEOUT_MS, strict = false, onNotification } = options;
  const settings: SdkSettings = {
    clientInfo: options.clientInfo ?? { name: "mcp-rig", version: VERSION },
    strict,
    declares: options.declares,
    standsFor: options.standsFor,
    onNotification,
  };
  if (sdk === "v1") return attempt(entry, (await import("./sdk-v1.ts")).v1Client(settings), options, timeoutMs);

  const { v2Client } = await import("./sdk-v2.ts");
  // Over HTTP silence is a failure and no sign of an older server, so there the probe gets the whole deadline.
  const probeMs = Math.min("command" in entry ? timeoutMs / 2 : timeoutMs * 2, 600_000);
  const [first, second] = prefer === "modern" ? [probeMs, undefined] : [undefined, probeMs];
  try {
    return await attempt(entry, v2Client(settings, first), options, timeoutMs);
  } catch (error) {
    if (!(error instanceof ConnectError)) throw error;
    // Some older servers exit on any request before `initialize`; a server of 2026-07-28 alone refuses `initialize`.
    const mayBeOtherEra =
      prefer === "modern" ? error.kind === "ended" : error.kind === "refused" || error.status === 404;
    if (!mayBeOtherEra || error.status === 401 || error.status === 403 || error.cause instanceof WrongAnswer)
      throw error;
    return attempt(entry, v2Client(settings, second), options, timeoutMs);
  }
}

async function attempt(
  entry: ServerEntry,
  client: SdkClient,
  options: ConnectOptions,
  timeoutMs: number,
): Promise<Connected> {
  const transport = await openTransport(entry, { ...options, failsOnSpoiltReply: true }).catch((error: unknown) => {
    throw explainFailure(error, "the handshake", "");
  });
  // An SDK closes the transport when the handshake fails, which must not be taken for the server leaving by itself.
  let leftFirst: string | undefined;
  let closed = false;
  function close(): Promise<void> {
    if (!closed) leftFirst = transport.endedBecause;
    closed = true;
    return transport.close();
  }
  const forSdk = sdkTransport(transport, options, close);
  const ended = new Promise<string>((resolve) => {
    transport.onclose = () => {
      resolve(transport.endedBecause ?? "was disconnected");
      forSdk.onclose?.();
    };
  });
  const listening = { transport, instead: () => forSdk.explainUnasked() ?? transport.explainStrayOutput?.() };
  const explain = (error: unknown, during: string): ConnectError => {
    const endedBecause = closed ? leftFirst : transport.endedBecause;
    return explainFailure(error, during, transport.stderrTail(), endedBecause, listening.instead());
  };

  let facts: ServerFacts;
  try {
    facts = await beforeDeadline("the handshake", listening, timeoutMs, options.signal, (signal) =>
      client.connect(forSdk, signal),
    );
  } catch (error) {
    await close();
    options.signal?.throwIfAborted();
    const failure = leftFirst ? undefined : client.rpcErrorIn(error);
    if (!failure) throw explain(error, "the handshake");
    const reason = `The server refused the handshake with error ${failure.code}: ${failure.message}`;
    throw new ConnectError("refused", reason, transport.stderrTail(), failure);
  }

  forSdk.opened();
  return {
    ...facts,
    pid: transport.pid,
    ended,
    stderrTail: transport.stderrTail,
    heldWithin: transport.heldWithin,
    close,
    notify: (method) => client.notify(method).catch(() => {}),
    async request(method, params, { signal, onProgress, timeoutMs: ownMs } = {}) {
      try {
        // With no deadline there is nothing to race, and this is the path of every call through the front.
        if (signal && ownMs === Number.POSITIVE_INFINITY) {
          return await client.request(method, params, { signal, onprogress: onProgress });
        }
        return await beforeDeadline(method, listening, ownMs ?? timeoutMs, signal, (signal) =>
          client.request(method, params, { signal, onprogress: onProgress }),
        );
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof RpcError) throw error;
        if (closed && !leftFirst) throw new ConnectError("ended", `The connection was closed during ${method}.`);
        const failure = explain(error, method);
        // Some servers give their errors an HTTP status. A lost session is no answer to the request, though.
        const own = isSessionLost(failure) ? undefined : errorInHttpBody(error);
        throw own ? new RpcError(own.code, own.message, own.data) : failure;
      }
    },
  };
}

interface Listening {
  transport: EntryTransport;
  /** What came in place of a reply, and why it was refused. */
  instead(): string | undefined;
}

/** Runs a step under a signal that aborts only while the step runs, so that a finished request is never cancelled. */
async function beforeDeadline<T>(
  what: string,
  { transport, instead }: Listening,
  timeoutMs: number,
  outer: AbortSignal | undefined,
  step: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort(outer?.reason);
  const expire = (): void => {
    if (transport.heldWithin(timeoutMs)) return void timer?.refresh();
    const reason = withCause(`The server did not answer ${what} within ${timeoutMs / 1000} s.`, instead());
    controller.abort(new ConnectError("timeout", reason, transport.stderrTail()));
  };
  const timer = timeoutMs < 2 ** 31 ? setTimeout(expire, timeoutMs) : undefined;
  outer?.addEventListener("abort", abort, { once: true });
  try {
    return await new Promise<T>((resolve, reject) => {
      controller.signal.addEventListener("abort", () => reject(controller.signal.reason), { once: true });
      step(controller.signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  }
}
