import { stringifyJson } from "../system/exact-number.ts";
import { isObject } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { pending } from "../system/pending.ts";
import { sleep, within } from "../system/time.ts";
import { MODERN_PROTOCOL } from "../toolset/protocols.ts";
import { addressOf } from "./address.ts";
import { awaitedReplies } from "./awaited-replies.ts";
import type { HttpEntry } from "./entry.ts";
import { httpFailureIn, SessionLost } from "./errors.ts";
import { fetchOk, mediaType, readEvents, startOfBody } from "./http-fetch.ts";
import { cancelledId, claimedProtocol, idKey, isRequest, type RpcMessage, type RpcRequest } from "./message.ts";
import { mirroredHeaders } from "./mirrored-headers.ts";
import { throttle } from "./throttle.ts";
import { type EntryTransport, readMessages, type SendOptions, type TransportOptions } from "./transport.ts";
import { WrongAnswer, whatArrived } from "./wrong-answers.ts";

/** What a server that has only the older HTTP+SSE transport answers to a POST of `initialize`. */
const NOT_STREAMABLE = [400, 404, 405];
const EVENTS = "text/event-stream";
const POST_HEADERS = { accept: `application/json, ${EVENTS}`, "content-type": "application/json" };
const SESSION_CHECK_MS = 10_000;
const RETRY_MS = 1000;
const MOST_RETRIES = 2;

/**
 * Streamable HTTP in both eras, with the fallback to HTTP+SSE. The SDK's own transports parse each message, which
 * rounds numbers and loses a reply that holds a `null`.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#streamable-http
 */
export function httpTransport(entry: HttpEntry, { onStrayLine, backlog }: TransportOptions): EntryTransport {
  const { url, headers: given } = addressOf(entry);
  const replies = awaitedReplies();
  /**
   * Every response that is being read. One stands under its request's id where closing it is how to cancel: in 2026-07-28,
   * and with a server that has no session by which to find the request that a notification names.
   */
  const reading = new Map<unknown, AbortController>();
  const pace = throttle(backlog);
  const inputSchemas = new Map<unknown, unknown>();
  let sessionId: string | undefined;
  let protocol: string | undefined;
  /** Where HTTP+SSE takes messages. */
  let endpoint: URL | undefined;
  let endedBecause: string | undefined;
  let closing: Promise<void> | undefined;

  function call(
    method: string,
    more: Record<string, string | null>,
    signal?: AbortSignal,
    body?: string,
  ): Promise<Response> {
    const headers = new Headers(given);
    const own = { "mcp-session-id": sessionId, "mcp-protocol-version": protocol, ...more };
    for (const [name, value] of Object.entries(own)) if (value) headers.set(name, value);
    return fetchOk(method === "POST" && endpoint ? endpoint : url, { method, headers, signal, body });
  }

  async function whileReading(key: unknown, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const controller = new AbortController();
    reading.get(key)?.abort();
    reading.set(key, controller);
    try {
      await work(controller.signal);
    } finally {
      if (reading.get(key) === controller) reading.delete(key);
    }
  }

  function receive(text: string, answers?: RpcRequest): void {
    const messages = readMessages(text);
    if (messages === "stray") onStrayLine?.(text);
    else if (messages === "too deep") {
      replies.lose(
        answers?.id,
        new Error(`sent a message that nests deeper than the limit of ${LIMITS.nesting} levels`),
      );
    } else {
      for (const [message, own] of messages) {
        const tools = "result" in message && isObject(message.result) ? message.result.tools : undefined;
        if (Array.isArray(tools))
          for (const tool of tools.filter(isObject)) inputSchemas.set(tool.name, tool.inputSchema);
        replies.received(message);
        transport.onmessage?.(message, own);
      }
    }
  }

  /**
   * Reads a request's stream, or with no request the standing one, and opens it again while it may hold more.
   * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#resumability-and-redelivery
   */
  async function follow(signal: AbortSignal, opened?: Response, request?: RpcRequest): Promise<void> {
    const from: { "last-event-id"?: string } = {};
    let retryMs = RETRY_MS;
    for (let misses = 0, response = opened; ; response = undefined) {
      response ??= await call("GET", { accept: EVENTS, ...from }, signal).catch((error: unknown) => {
        misses = httpFailureIn(error)?.status === 405 ? MOST_RETRIES : misses + 1;
        return undefined;
      });
      if (response && mediaType(response) !== EVENTS) return response.body?.cancel();
      if (response) {
        misses = 0;
        await readEvents(
          response,
          {
            onRetry: (ms) => {
              retryMs = ms;
            },
            onEvent({ id, event = "message", data }) {
              if (id) from["last-event-id"] = id;
              if (event === "message" && data) receive(data, request);
            },
          },
          pace,
        );
      }
      if (misses >= MOST_RETRIES || (request && !(from["last-event-id"] && replies.has(request.id)))) return;
      await sleep(retryMs, signal);
    }
  }

  /** https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse */
  function openLegacyStream(): Promise<void> {
    const named = pending();
    const read = whileReading(Symbol(), async (signal) => {
      await readEvents(
        await call("GET", { accept: EVENTS }, signal),
        {
          onEvent({ event = "message", data }) {
            if (event === "message") receive(data);
            if (event !== "endpoint") return;
            if (new URL(data, url).origin !== url.origin) throw new Error("its endpoint is on another origin");
            endpoint = new URL(data, url);
            named.resolve();
          },
        },
        pace,
      );
      if (!endpoint) throw new Error("its event stream named no endpoint");
      endedBecause ??= closing ? undefined : "closed its event stream";
      void transport.close();
    });
    return Promise.race([named.promise, read]);
  }

  /**
   * Whether the server refused a request unread, since it no longer knows our session. The spec has it answer 404, and
   * many answer 400; but a tool that ran can end in either. So it counts only if a ping is refused in the same way.
   * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
   */
  async function hasLostSession(error: unknown, signal: AbortSignal): Promise<boolean> {
    const refusal = httpFailureIn(error);
    const seemsSo = refusal?.status === 404 || (refusal?.status === 400 && /session|initiali[sz]/i.test(refusal.body));
    if (!seemsSo || !(sessionId || endpoint)) return false;
    const ping = stringifyJson({ jsonrpc: "2.0", id: `session-check-${crypto.randomUUID()}`, method: "ping" });
    return call("POST", POST_HEADERS, AbortSignal.any([signal, AbortSignal.timeout(SESSION_CHECK_MS)]), ping).then(
      (response) => {
        response.body?.cancel().catch(() => {});
        return false;
      },
      (second: unknown) => httpFailureIn(second)?.status === refusal.status,
    );
  }

  async function post(
    message: RpcMessage,
    { text, onRequestStreamEnd }: SendOptions,
    signal: AbortSignal,
    accepted: () => void,
  ): Promise<void> {
    const request = isRequest(message) ? message : undefined;
    const opens = request?.method === "initialize";
    const headers = {
      ...(opens && { "mcp-session-id": null }),
      ...POST_HEADERS,
      ...(request && claimedProtocol(request) && mirroredHeaders(request, inputSchemas.get(request.params?.name))),
    };
    const send = (): Promise<Response> => call("POST", headers, signal, text ?? stringifyJson(message));
    const response = await send().catch(async (error: unknown) => {
      if (request && !opens && (await hasLostSession(error, signal))) throw new SessionLost(error);
      const mayBeSse = opens && !entry.type && !endpoint && NOT_STREAMABLE.includes(httpFailureIn(error)?.status ?? 0);
      if (!mayBeSse || closing) throw error;
      await openLegacyStream().catch(() => Promise.reject(error));
      return send();
    });
    if (opens && !endpoint) sessionId = response.headers.get("mcp-session-id") || undefined;
    if (!request || endpoint || response.status === 202) {
      await response.body?.cancel().catch(() => {});
      const isReady = "method" in message && message.method === "notifications/initialized" && !endpoint && !closing;
      if (isReady) whileReading(transport, follow).catch(() => {});
      return;
    }
    accepted();
    const type = mediaType(response);
    if (type === EVENTS) await follow(signal, response, request);
    else if (type === "application/json") {
      const body = await response.text();
      receive(body, request);
      if (replies.has(request.id) && !signal.aborted) {
        replies.lose(request.id, new WrongAnswer(`Its response holds no reply to the request. ${whatArrived(body)}`));
      }
    } else {
      const why = `Unexpected content type: ${type || "none"}, where application/json or ${EVENTS} must stand.`;
      const page = type === "text/html" ? " Is this the address of a web page or a sign-in?" : "";
      throw new WrongAnswer(`${why}${page} ${whatArrived(await startOfBody(response))}`);
    }
    if (signal.aborted) return;
    if (replies.has(request.id)) replies.lose(request.id, new Error("closed the stream before it answered"));
    onRequestStreamEnd?.();
  }

  async function close(): Promise<void> {
    const ending = new AbortController();
    pace.lift();
    if (sessionId)
      await within(
        700,
        call("DELETE", {}, ending.signal).catch(() => {}),
      );
    for (const controller of [ending, ...reading.values()]) controller.abort();
    endedBecause ??= "was disconnected";
    replies.loseAll(new Error(endedBecause));
    transport.onclose?.();
  }

  const transport: EntryTransport = {
    get sessionId() {
      return sessionId;
    },
    get endedBecause() {
      return endedBecause;
    },
    heldWithin: pace.heldWithin,
    stderrTail: () => "",
    setProtocolVersion(version) {
      protocol = version;
    },
    start: async () => (entry.type === "sse" ? openLegacyStream() : undefined),
    async send(message, options = {}) {
      if (endedBecause) throw new Error(endedBecause);
      const replied = replies.sent(message);
      // https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#cancellation
      const cancelled = reading.get(idKey(cancelledId(message)));
      if (cancelled && (protocol === undefined || protocol >= MODERN_PROTOCOL)) return cancelled.abort();
      const id = isRequest(message) ? message.id : undefined;
      const key =
        id !== undefined && (claimedProtocol(message) || (protocol && !sessionId && !endpoint)) ? idKey(id) : Symbol();
      const delivered = new Promise<void>((resolve, reject) => {
        whileReading(key, async (signal) => {
          options.requestSignal?.addEventListener("abort", () => reading.get(key)?.abort(), { once: true });
          await post(message, options, signal, resolve).catch((error: unknown) => {
            if (signal.aborted) return;
            replies.lose(id, error);
            throw error;
          });
          if (signal.aborted && !closing) replies.forget(id);
        }).then(resolve, reject);
      });
      await Promise.all([replied, delivered]).finally(() => cancelled?.abort());
    },
    close: () => (closing ??= close()),
  };
  return transport;
}
