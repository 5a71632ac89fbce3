import { stringifyJson } from "../system/exact-number.ts";
import { isObject, type JsonObject, nestsTooDeep, parseJson } from "../system/json.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { jsonResponse, listen } from "../system/listen.ts";
import { messageOf } from "../system/user-error.ts";
import { estimatedTokens } from "../toolset/footprint.ts";
import { anthropic } from "./apis/anthropic.ts";
import { chat } from "./apis/chat.ts";
import { gemini } from "./apis/gemini.ts";
import { responses } from "./apis/responses.ts";
import { callId, replyId, turnsUpTo } from "./call-ids.ts";
import { withSearchTools } from "./search-tools.ts";
import type { ModelApi, ModelOutput, ModelRequest, Outgoing, Reply, Respond } from "./types.ts";

const APIS: readonly ModelApi[] = [anthropic, responses, chat, gemini];

/** A request carries a whole conversation and every definition, so it may be far larger than one MCP message. */
const REQUEST_BYTES = 128 * 1024 * 1024;

/** The headers in which clients send a key. */
export const KEY_HEADERS: readonly string[] = ["authorization", "x-api-key", "x-goog-api-key", "api-key"];

export interface Model {
  /** `http://127.0.0.1:PORT`. OpenAI's clients want `/v1` after it. */
  readonly url: string;
  close(): Promise<void>;
}

/** Serves all four model APIs on loopback. It accepts any key, and never reads one. */
export async function startModel(respond: Respond, port = 0): Promise<Model> {
  const listener = await listen("127.0.0.1", port, (request) => answerRequest(request, respond));
  return { url: `http://127.0.0.1:${listener.port}`, close: listener.close };
}

/** A request to generate, as it came and reduced. */
export interface Received {
  api: ModelApi;
  url: URL;
  text: string;
  request: ModelRequest;
}

export async function answerRequest(http: Request, respond: Respond): Promise<Response> {
  const received = await receive(http);
  if (received instanceof Response) return received;
  try {
    return encodeReply(received, await respond(received.request, http.signal));
  } catch (error) {
    return encodeReply(received, { error: { status: 500, message: messageOf(error) } });
  }
}

/** Reads a request. What needs no model, a refusal or a count of tokens, is answered at once. */
export async function receive(http: Request): Promise<Received | Response> {
  const url = new URL(http.url);
  const path = url.pathname.replace(/\/$/, "");
  const api = APIS.find((each) => each.path.test(path) || each.counting?.path.test(path));
  const refuse = (status: number, message: string): Response =>
    Response.json((api ?? chat).error({ status, message }), { status });
  if (!api) {
    const paths = "/v1/messages, /v1/responses, /v1/chat/completions or /v1beta/models/MODEL:generateContent";
    return refuse(404, `The scripted model has no ${path || "/"}. POST to ${paths}.`);
  }
  if (http.method !== "POST") return refuse(405, `${path} takes POST.`);
  if (!["127.0.0.1", "localhost"].includes(url.hostname)) return refuse(403, "The Host header must name loopback.");

  const tooLarge = `The request is over the limit of ${limitText(REQUEST_BYTES)}.`;
  if (Number(http.headers.get("content-length")) > REQUEST_BYTES) return refuse(413, tooLarge);
  const bytes = new Uint8Array(await http.arrayBuffer());
  if (bytes.length > REQUEST_BYTES) return refuse(413, tooLarge);
  const text = new TextDecoder().decode(bytes);
  if (nestsTooDeep(text)) return refuse(400, `The request nests deeper than the limit of ${LIMITS.nesting} levels.`);
  const body = parseObject(text);
  if (!body) return refuse(400, "The request is not a JSON object.");
  if (api.counting?.path.test(path)) return Response.json({ [api.counting.key]: estimatedTokens(text) });
  const reduced = api.read(body, path);
  if (!reduced) return refuse(400, "The request holds no conversation: messages, input or contents is missing.");

  // Gemini's results are JSON, not text, so a long number in one must be read exactly.
  if (api === gemini && /\d{16}/.test(text)) reduced.results = api.read(Object(parseJson(text)), path)?.results ?? [];

  // An agent may keep only the end of its history.
  reduced.turn = Math.max(reduced.turn, turnsUpTo(reduced.results.at(-1)?.id ?? ""));

  return { api, url, text, request: { api: api.name, bytes: bytes.length, ...withSearchTools(reduced), body } };
}

export function encodeReply({ api, url, request }: Received, reply: Reply): Response {
  if ("error" in reply) return Response.json(api.error(reply.error), { status: reply.error.status });
  const answer = complete(reply, request);
  if (!request.stream) return jsonResponse(api.whole(answer));
  // Gemini streams a JSON array unless it is asked for events.
  if (api === gemini && url.searchParams.get("alt") !== "sse") return jsonResponse(api.events(answer));
  return new Response(api.events(answer).map(eventText).join(""), { headers: { "content-type": "text/event-stream" } });
}

function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function complete({ text, calls = [], usage }: ModelOutput, { model, turn }: ModelRequest): Outgoing {
  const id = replyId(turn);
  return {
    id,
    model,
    turn,
    text: text ?? (calls.length === 0 ? "" : undefined),
    calls: calls.map((call, at) => ({ ...call, id: callId(id, at) })),
    // Small counts keep a client from compacting the conversation that is being measured.
    usage: usage ?? { input: 100, output: 10 },
  };
}

function eventText(event: JsonObject | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${typeof event.type === "string" ? `event: ${event.type}\n` : ""}data: ${stringifyJson(event)}\n\n`;
}
