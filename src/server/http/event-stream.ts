import { BACKLOG_BYTES, type BacklogWatch, watchBacklog } from "../rpc/backlog.ts";
import { EVENT_STREAM } from "./responses.ts";

/** A response that carries server-sent events. */
export interface EventStream {
  readonly response: Response;
  send(data: string, event?: string): void;
  /** Sends a line that clients ignore. */
  comment(text: string): void;
  readonly backlog: BacklogWatch["backlog"];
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
  const reader = watchBacklog(() => (controller?.desiredSize ?? 1) <= 0);

  function gone(): void {
    if (!controller) return;
    controller = undefined;
    clearInterval(keepAlive);
    reader.changed();
    onGone();
  }
  const body = new ReadableStream<Uint8Array>(
    {
      start(opened) {
        controller = opened;
      },
      pull: reader.changed,
      cancel: gone,
    },
    { highWaterMark: BACKLOG_BYTES, size: (chunk) => chunk?.length ?? 0 },
  );
  if (request.signal.aborted) queueMicrotask(gone);
  else request.signal.addEventListener("abort", gone);

  return {
    response: new Response(body, { headers: { ...EVENT_STREAM, "x-accel-buffering": "no", ...headers } }),
    comment,
    backlog: reader.backlog,
    send: (data, event = "message") => write(`event: ${event}\ndata: ${data.replace(/\r\n?|\n/g, "\ndata: ")}\n\n`),
    close() {
      clearInterval(keepAlive);
      controller?.close();
      controller = undefined;
      reader.changed();
    },
  };
}
