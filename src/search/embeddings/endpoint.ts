/** The client of an OpenAI-compatible endpoint. https://platform.openai.com/docs/api-reference/embeddings */
import * as z from "zod";
import type { Redactor } from "../../secrets/redactor.ts";
import { retryAfterMs } from "../../system/retry-after.ts";
import { sleep } from "../../system/time.ts";
import { codeOf, messageOf } from "../../system/user-error.ts";
import { valueAt } from "../../system/value-at.ts";
import { clip, count, plural } from "../../system/words.ts";
import { isSameModel, toVector, type Vector } from "./vector.ts";

export interface Endpoint {
  url: URL;
  model?: string;
  key?: string;
  fetch(url: URL, init: RequestInit): Promise<Response>;
  secrets: Pick<Redactor, "hide" | "hideKnown">;
}

export interface Patience {
  /** For each request. */
  timeoutMs: number;
  /** How often to wait and ask again, when the endpoint is rate-limited or busy. */
  retries: number;
  signal: AbortSignal;
}

export interface Embedded {
  /** The vector of a fixed text, which tells one model from another. Many servers ignore the model's name. */
  mark: Vector;
  vectors: Vector[];
}

/** Its message completes "The endpoint …". */
export class EndpointError extends Error {
  override name = "EndpointError";
  readonly kind: "down" | "slow" | "refused" | "unreadable" | "changed";
  readonly status: number;
  readonly retryMs: number | undefined;

  constructor(kind: EndpointError["kind"], message: string, status = 0, retryMs?: number) {
    super(message);
    this.kind = kind;
    this.status = status;
    this.retryMs = retryMs;
  }
}

/** With the mark this is 32 texts, the most that Hugging Face's server takes by default. */
export const BATCH = 31;
const MARK_TEXT = "Search for a tool.";
/** In characters. Small models read about 256 words. */
const LONGEST_TEXT = 1200;
const SHORTEST_CUT = 100;
/** How servers refuse too many texts or too long a one. llama.cpp's answers 500. */
const TOO_MUCH = new Set([400, 413, 422, 500]);
const BUSY = new Set([429, 502, 503, 504]);
const LONGEST_RETRY_MS = 60_000;
const MOST_BYTES = 32 * 1024 * 1024;

type Role = "query" | "document";

/** These models were trained with a word before each text, and servers do not add it. */
const PREFIXES: readonly ({ models: RegExp } & Record<Role, string>)[] = [
  // https://huggingface.co/intfloat/e5-small-v2
  { models: /\be5-(small|base|large)(?!-instruct)/i, query: "query: ", document: "passage: " },
  // https://huggingface.co/nomic-ai/nomic-embed-text-v1.5
  { models: /nomic-embed-text/i, query: "search_query: ", document: "search_document: " },
];

const answerSchema = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1) })),
});

/** `https://host/v1`, `https://host/v1/embeddings` and `https://host` are the same endpoint. */
export function embeddingsUrl(given: string): URL {
  const url = new URL(given);
  const path = url.pathname.replace(/\/+$/, "") || "/v1";
  url.pathname = path.endsWith("/embeddings") ? path : `${path}/embeddings`;
  url.hash = "";
  return url;
}

/** Embeds up to a batch of texts, in as many requests as the endpoint needs. */
export function embed(endpoint: Endpoint, role: Role, texts: readonly string[], patience: Patience): Promise<Embedded> {
  const { model = "", secrets } = endpoint;
  const prefix = PREFIXES.find(({ models }) => models.test(model))?.[role] ?? "";
  // As everywhere, a definition loses only the known secrets. They go before the cut, which could leave half of one.
  const hide = role === "query" ? secrets.hide : secrets.hideKnown;
  const sent = texts.map((text) => prefix + (start(hide(text).trim(), LONGEST_TEXT) || "-"));
  return inParts(endpoint, sent, patience);
}

async function inParts(endpoint: Endpoint, texts: readonly string[], patience: Patience): Promise<Embedded> {
  try {
    return await patiently(endpoint, texts, patience);
  } catch (error) {
    const [first = ""] = texts;
    if (!(error instanceof EndpointError && TOO_MUCH.has(error.status))) throw error;
    if (texts.length <= 1 && first.length <= SHORTEST_CUT) throw error;
    if (texts.length === 1) return inParts(endpoint, [start(first, first.length >> 1)], patience);
    const head = await inParts(endpoint, texts.slice(0, texts.length >> 1), patience);
    const tail = await inParts(endpoint, texts.slice(texts.length >> 1), patience);
    checkModel(head.mark, tail.mark);
    return { mark: head.mark, vectors: [...head.vectors, ...tail.vectors] };
  }
}

/** Throws unless these are one model's marks. */
export function checkModel(before: Vector, now: Vector): void {
  if (!isSameModel(before, now)) throw new EndpointError("changed", changeOfModel(before, now));
}

export function changeOfModel({ values: before }: Vector, { values: now }: Vector): string {
  return before.length === now.length
    ? "now gives another model's vectors"
    : `now gives vectors of ${count(now.length)} dimensions, not ${count(before.length)}`;
}

async function patiently(endpoint: Endpoint, texts: readonly string[], patience: Patience): Promise<Embedded> {
  for (let tried = 0; ; tried++) {
    try {
      return await request(endpoint, texts, patience);
    } catch (error) {
      if (!(error instanceof EndpointError && BUSY.has(error.status)) || tried >= patience.retries) throw error;
      const waitMs = error.retryMs ?? 1000 * 2 ** tried;
      if (waitMs > LONGEST_RETRY_MS) throw error;
      await sleep(waitMs, patience.signal);
    }
  }
}

async function request(endpoint: Endpoint, texts: readonly string[], patience: Patience): Promise<Embedded> {
  const input = [MARK_TEXT, ...texts];
  const { data } = answerSchema.safeParse(await post(endpoint, input, patience)).data ?? {};
  const unreadable = (what: string): EndpointError => new EndpointError("unreadable", `answered with ${what}`);
  if (!data) throw unreadable("something other than a list of embeddings");
  const sorted = data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
  const [mark, ...vectors] = sorted.map(({ embedding }) => toVector(embedding));
  if (!mark || data.length !== input.length)
    throw unreadable(`${plural(data.length, "embedding")} for ${plural(input.length, "text")}`);
  if (vectors.some(({ values }) => values.length !== mark.values.length))
    throw unreadable("vectors of different dimensions");
  if (mark.length === 0) throw unreadable("a vector of zeros");
  return { mark, vectors };
}

async function post(endpoint: Endpoint, input: readonly string[], { timeoutMs, signal }: Patience): Promise<unknown> {
  const { url, model, key, fetch, secrets } = endpoint;
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, input }),
      // The texts and the key go only where the user said.
      redirect: "manual",
      signal: stop.signal,
    });
    const text = await textOf(response);
    if (!response.ok) throw refusal(response, text, endpoint);
    return parsed(text);
  } catch (error) {
    if (error instanceof EndpointError || signal.aborted) throw error;
    if (stop.signal.aborted) throw new EndpointError("slow", `did not answer within ${timeoutMs / 1000} s`);
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new EndpointError(
      "down",
      `cannot be reached (${codeOf(cause) ?? clip(secrets.hide(messageOf(cause)), 200)})`,
    );
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) throw new EndpointError("unreadable", "answered with more than 32 MiB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function refusal({ status, headers }: Response, text: string, { key, secrets }: Endpoint): EndpointError {
  const body = parsed(text);
  const said = [["error", "message"], ["error"], ["message"], ["detail"]]
    .map((path) => valueAt(body, path))
    .find((value) => typeof value === "string");
  // Such an answer may quote a part of the key, which no redactor would know.
  const isOfKey = status === 401 || status === 403;
  const reason = isOfKey
    ? `it ${key ? "refuses the key" : "wants a key"} in MCP_EMBEDDINGS_KEY, or the library's embeddingsKey`
    : status >= 300 && status < 400
      ? "a redirect is not followed"
      : clip(secrets.hide(said ?? (body ? "" : text)).replace(/\s+/g, " "), 200)
          .trim()
          .replace(/\.$/, "");
  const message = `answered ${status}${status === 429 ? ", rate-limited" : ""}${reason && ` (${reason})`}`;
  return new EndpointError("refused", message, status, retryAfterMs(headers));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Half a character is refused by most servers, so the round trip through UTF-8 replaces any. */
function start(text: string, most: number): string {
  return Buffer.from(text.slice(0, most)).toString();
}
