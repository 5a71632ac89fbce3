import { EVENT_STREAM } from "./responses.ts";

/** A response that carries server-sent events. */
export interface EventStream {
  readonly response: Response;
  send(data: string, event?: string): void;
  /** Sends a line that clients ignore. */
  comment(text: string): void;
  close(): void;
}

/** Proxies cut a connection that has been quiet for long. */
const KEEP_ALIVE_MS = 15_000;
const encoder = new TextEncoder();

/** `onGone` is called if the client leaves before the stream is closed. */
export function openEventStream(request: Request, onGone: () => void, headers?: Record<string, string>): EventStream {
  let controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  const write = (text: string): void => controller?.enqueue(encoder.encode(text));
  const comment = (text: string): void => write(`: ${text}\n\n`);
  const keepAlive = setInterval(comment, KEEP_ALIVE_MS, "keepalive").unref();

  function gone(): void {
    if (!controller) return;
    controller = undefined;
    clearInterval(keepAlive);
    onGone();
  }
  const body = new ReadableStream<Uint8Array>({
    start(opened) {
      controller = opened;
    },
    cancel: gone,
  });
  if (request.signal.aborted) queueMicrotask(gone);
  else request.signal.addEventListener("abort", gone);

  return {
    response: new Response(body, { headers: { ...EVENT_STREAM, "x-accel-buffering": "no", ...headers } }),
    comment,
    send: (data, event = "message") => write(`event: ${event}\ndata: ${data.replace(/\r\n?|\n/g, "\ndata: ")}\n\n`),
    close() {
      clearInterval(keepAlive);
      controller?.close();
      controller = undefined;
    },
  };
}
