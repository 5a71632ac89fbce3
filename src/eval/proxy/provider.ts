/** The real model's API, with the key, which goes nowhere else. */
import { proxiedFetch } from "../../connect/proxied-fetch.ts";
import { errorText } from "../../model/replies/draft.ts";
import { KEY_HEADERS, type Received } from "../../model/server.ts";
import type { ApiName } from "../../model/types.ts";
import { hideSecrets } from "../../secrets/command.ts";
import { quotedJson } from "../../system/json.ts";
import { retryAfterMs } from "../../system/retry-after.ts";
import { sleep } from "../../system/time.ts";
import { codeOf, messageOf } from "../../system/user-error.ts";
import { clip, plural } from "../../system/words.ts";
import { Halt } from "../halt.ts";
import type { Ask, Replier } from "./proxy.ts";

export interface Provider {
  url: URL;
  /** The key, and the variable that it came from. */
  key?: { value: string; variable: string };
}

const FIRST_WAIT_MS = 500;
const RETRIES = 4;
const RETRIES_WHEN_LIMITED = 7;
/** A longer wait means that a quota is used up. */
const LONGEST_WAIT_MS = 300_000;
const NOT_FORWARDED = new Set([
  ...KEY_HEADERS,
  "host",
  "connection",
  "keep-alive",
  "content-length",
  "transfer-encoding",
  "accept-encoding",
  "expect",
  "te",
  "upgrade",
]);
/** How Google and xAI refuse a key, under status 400. */
const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)|(Incorrect|Invalid|pass a valid) API key/i;
const API_TITLES: Record<ApiName, string> = {
  anthropic: "Anthropic's Messages API",
  chat: "Chat Completions",
  responses: "OpenAI's Responses API",
  gemini: "the Gemini API",
};

export function providerReplier(provider: Provider): Replier {
  /** One run's 429 holds back all of them. */
  let notBefore = 0;
  let wasReached = false;
  const working = new Set<string>();

  return async (ask) => {
    const { received, signal, isSide } = ask;
    const url = addressFor(provider.url, received);
    const route = `${received.api.name} ${received.request.model}`;
    for (let tried = 0; ; tried++) {
      while (notBefore > performance.now()) await sleep(notBefore - performance.now(), signal);
      const outcome = await post(url, ask, provider);
      if (outcome instanceof Response) {
        wasReached = true;
        working.add(route);
        return outcome;
      }
      const { status, said, waitMs = FIRST_WAIT_MS * 2 ** tried } = outcome;
      wasReached ||= status !== 0;
      if (!wasReached && tried > 0) throw new Halt("input", `Cannot reach ${url.origin} (--model-url): ${said}.`);
      const halt = hopeless(outcome, url, received, provider, working.has(route));
      // A side request may name a model that the user has no access to, and clients do without its answer.
      if (halt && !(isSide && (status === 403 || status === 404))) throw halt;
      const mayPass = status === 0 || status === 408 || status === 429 || status >= 500;
      if (!mayPass) return Response.json(received.api.error({ status, message: said }), { status });
      if (tried >= (status === 429 ? RETRIES_WHEN_LIMITED : RETRIES)) {
        const what = status === 0 ? "could not be reached" : `answered ${status}`;
        throw new Halt("broken", `The provider ${what}, also after ${plural(tried, "retry", "retries")}: ${said}`);
      }
      if (status === 429) notBefore = Math.max(notBefore, performance.now() + waitMs);
      else await sleep(waitMs, signal);
    }
  };
}

interface Failure {
  /** 0 when no answer came. */
  status: number;
  said: string;
  body: string;
  waitMs?: number;
}

async function post(
  url: URL,
  { received, headers, body, signal }: Ask,
  { key }: Provider,
): Promise<Response | Failure> {
  const sent = new Headers([...headers].filter(([name]) => !NOT_FORWARDED.has(name)));
  const { name: api } = received.api;
  sent.set("content-type", "application/json");
  if (api === "anthropic" && !sent.has("anthropic-version")) sent.set("anthropic-version", "2023-06-01");
  if (key && api === "anthropic") sent.set("x-api-key", key.value);
  else if (key && api === "gemini") sent.set("x-goog-api-key", key.value);
  else if (key) sent.set("authorization", `Bearer ${key.value}`);
  try {
    // The key goes only where the user said.
    const response = await proxiedFetch(url, { method: "POST", headers: sent, body, redirect: "manual", signal });
    if (response.ok) return response;
    const text = await response.text();
    const said =
      clip(
        hideSecrets(errorText(quotedJson(text)) ?? text)
          .replace(/\s+/g, " ")
          .trim(),
        500,
      ) || "no reason given";
    // Gemini says how long to wait in the body.
    const seconds = /"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1];
    const waitMs = retryAfterMs(response.headers) ?? (seconds === undefined ? undefined : Number(seconds) * 1000);
    return { status: response.status, said, body: text, waitMs };
  } catch (error) {
    signal.throwIfAborted();
    const cause = error instanceof Error && error.cause ? error.cause : error;
    return { status: 0, said: codeOf(cause) ?? clip(hideSecrets(messageOf(cause)), 200), body: "" };
  }
}

/** A refusal that every later request would meet too. */
function hopeless(
  { status, said, body, waitMs = 0 }: Failure,
  url: URL,
  { api, request }: Received,
  { key }: Provider,
  hasWorked: boolean,
): Halt | undefined {
  const answered = `${url.origin}${url.pathname} answered ${status}`;
  // What it said is left out, since it may quote a part of the key.
  if (status === 401 || (status === 403 && !hasWorked) || (status === 400 && BAD_KEY.test(body))) {
    const refused =
      status === 403 ? `the key in ${key?.variable}, or its use of ${request.model}` : `the key in ${key?.variable}`;
    return new Halt(
      "input",
      `${answered}: it ${key ? `refuses ${refused}` : "wants a key. Name its variable with --key-env"}.`,
    );
  }
  if (
    status === 402 ||
    (status === 429 && body.includes("insufficient_quota")) ||
    (status === 400 && /credit balance/i.test(said))
  )
    return new Halt("quota", `${answered}: ${JSON.stringify(said)}.`);
  if (waitMs > LONGEST_WAIT_MS)
    return new Halt(
      "quota",
      `${answered}, and asks for a wait of ${Math.round(waitMs / 1000)} s: ${JSON.stringify(said)}.`,
    );
  if (status >= 300 && status < 400)
    return new Halt("input", `${answered}, a redirect, which is not followed. Change --model-url.`);
  if (hasWorked || ![404, 405, 501].includes(status)) return undefined;
  const fix = `This client speaks ${API_TITLES[api.name]}. --model-url must serve that, with the model ${JSON.stringify(request.model)}.`;
  return new Halt("input", `${answered}: ${JSON.stringify(said)}.\n${fix}`);
}

/** A base address with or without `/v1`, or an endpoint's own, serves every API that its server has. */
export function addressFor(base: URL, { api, url: asked }: Pick<Received, "api" | "url">): URL {
  const url = new URL(base);
  const root = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages)$/, "");
  const unversioned = root.replace(/\/v1(beta|alpha)?$/, "");
  url.pathname = {
    chat: `${root || "/v1"}/chat/completions`,
    responses: `${root || "/v1"}/responses`,
    anthropic: `${unversioned}/v1/messages`,
    gemini: unversioned + asked.pathname,
  }[api.name];
  for (const [name, value] of asked.searchParams)
    if (name !== "key" && !url.searchParams.has(name)) url.searchParams.set(name, value);
  url.hash = "";
  return url;
}
