import { SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { createParser, type ParserCallbacks } from "eventsource-parser";
import { within } from "../system/time.ts";
import { proxiedFetch } from "./proxied-fetch.ts";
import type { Throttle } from "./throttle.ts";

const MOST_REDIRECTS = 5;

/**
 * Fetches, or throws the SDK's error for a status, which its choice of era reads. A redirect is followed only within
 * the origin, since the headers may hold a key, and only if it keeps the method.
 */
export async function fetchOk(url: URL, init: RequestInit & { method: string }, redirects = 0): Promise<Response> {
  const response = await proxiedFetch(url, { ...init, redirect: "manual" });
  if (response.ok) return response;
  const { status, statusText } = response;
  let text = await response.text().catch(() => "");
  const location = status >= 300 && status < 400 ? response.headers.get("location") : null;
  if (location !== null && URL.canParse(location, url.href)) {
    const to = new URL(location, url);
    const isUpgrade = to.protocol === "https:" && to.hostname === url.hostname && !to.port && !url.port;
    const keepsMethod = init.method === "GET" || status === 307 || status === 308;
    if ((to.origin === url.origin || isUpgrade) && !to.username && keepsMethod && redirects < MOST_REDIRECTS) {
      return fetchOk(to, init, redirects + 1);
    }
    text = `It redirects to ${to.origin}${to.pathname}. If that is the server, give that address.`;
  }
  throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, `HTTP ${status}: ${text}`, {
    status,
    statusText,
    text,
  });
}

/** The media type of a response, without its parameters. */
export function mediaType(response: Response): string {
  return (response.headers.get("content-type") ?? "").replace(/;.*/s, "").trim().toLowerCase();
}

/** What comes of a body at once. The rest is not read. */
export async function startOfBody({ body }: Response): Promise<string> {
  const reader = body?.getReader();
  let start = "";
  const read = reader?.read().then(({ value }) => {
    start = new TextDecoder().decode(value);
  });
  await within(1000, Promise.allSettled([read]));
  reader?.cancel().catch(() => {});
  return start;
}

/** Reads server-sent events until the stream ends or breaks. */
export async function readEvents({ body }: Response, callbacks: ParserCallbacks, reading: Throttle): Promise<void> {
  const parser = createParser(callbacks);
  const decoder = new TextDecoder();
  const reader = body?.getReader();
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk?.value) return;
    parser.feed(decoder.decode(chunk.value, { stream: true }));
    await reading.wait(chunk.value.length);
  }
}
