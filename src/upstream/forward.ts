import { LOG_LEVEL_META_KEY } from "@modelcontextprotocol/client";
import type { Connected } from "../connect/connect.ts";
import { ConnectError, isSessionLost, isTurnedAway } from "../connect/errors.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { sleep, within } from "../system/time.ts";
import { messageOf } from "../system/user-error.ts";
import { clip } from "../system/words.ts";
import { INTERNAL_ERROR, RpcError } from "../toolset/errors.ts";
import { MODERN_PROTOCOL } from "../toolset/protocols.ts";
import { mayOutputNull } from "../toolset/results.ts";
import type { CallContext } from "../toolset/types.ts";
import type { Call, Guest } from "./carry/callers.ts";
import type { Liaison } from "./carry/liaison.ts";
import { levelOf } from "./carry/log-level.ts";
import type { Deadlines } from "./deadlines.ts";
import { dropNullsFromResult } from "./nulls.ts";
import { withoutEnvelope } from "./reply.ts";
import type { Supervised } from "./supervisor.ts";

/** The real server gave no answer of its own. */
export class NoAnswerError extends RpcError {
  constructor(key: string, reason: string) {
    super(INTERNAL_ERROR, `The upstream server ${JSON.stringify(key)} gave no answer. ${reason}`);
  }
}

/**
 * Sends a client's request on, with its `_meta`, progress, questions and cancellation.
 * Throws the server's `RpcError`, or `NoAnswerError`.
 */
export type Forward = (method: string, params: JsonObject, guest: Guest, context: CallContext) => Promise<JsonObject>;

const REFRESH_WAIT_MS = 2000;
/** A 2026-07-28 server that asks more often than this in one call is taken to be in a loop. */
const MOST_ROUNDS = 100;
const POLL_MS = 250;
const NOT_SENT = "The call was not sent.";
const MAY_HAVE_RUN = "The call may have run, so it was not sent again.";

export function forwardTo(
  server: Supervised,
  liaison: Liaison,
  { waitMs, callMs }: Deadlines,
  secrets: Redactor,
): Forward {
  const noAnswer = (reason: string): NoAnswerError => new NoAnswerError(server.key, secrets.hide(reason));
  const { callers } = liaison;

  async function send(client: Connected, method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    const { context } = call;
    const stop = new AbortController();
    const cancel = (): void => stop.abort(context.signal.reason);
    const timer = setTimeout(() => {
      // Time spent on the client, be it answering or reading, is not the server's silence.
      if (call.asking > 0 || client.heldWithin(callMs)) timer.refresh();
      else stop.abort(new ConnectError("timeout", `It was silent for ${callMs / 1000} s, so the call was cancelled.`));
    }, callMs);
    call.onAnswered = () => void timer.refresh();
    const level = client.protocol >= MODERN_PROTOCOL ? levelOf(call) : "off";
    const meta = level === "off" ? context.carrier?.meta : { ...context.carrier?.meta, [LOG_LEVEL_META_KEY]: level };
    let reported: Promise<unknown> | undefined;
    context.signal.addEventListener("abort", cancel);
    try {
      context.signal.throwIfAborted();
      return await client.request(method, meta ? { ...params, _meta: meta } : params, {
        timeoutMs: Number.POSITIVE_INFINITY,
        signal: stop.signal,
        onProgress({ progress, total, message }) {
          timer.refresh();
          if (!context.carrier?.backlog() || callers.isAllBehind())
            reported = context.progress(progress, total, message);
        },
      });
    } finally {
      call.onAnswered = undefined;
      context.signal.removeEventListener("abort", cancel);
      clearTimeout(timer);
      if (reported) await reported;
    }
  }

  async function attempt(method: string, params: JsonObject, call: Call, mayRepeat: boolean): Promise<JsonObject> {
    if (!server.client()) await within(waitMs, server.started());
    const client = server.client();
    if (!client) throw noAnswer(`It is down, and will be started again. ${NOT_SENT} ${server.trouble()}`);
    try {
      return await send(client, method, params, call);
    } catch (error) {
      if (error instanceof RpcError && !call.context.signal.aborted) throw error;
      if (mayRepeat && isSessionLost(error)) {
        await server.reconnect(client);
        return attempt(method, params, call, false);
      }
      // A server that blocks while it works cannot answer a ping, so it is spared while anyone still waits on it.
      void server.check(client, () => callers.running.size === 0);
      if (!(error instanceof ConnectError)) throw error;
      throw noAnswer(
        isTurnedAway(error)
          ? error.message
          : `${error.reason} ${MAY_HAVE_RUN}${error.message.slice(error.reason.length)}`,
      );
    }
  }

  /**
   * A 2026-07-28 server asks by ending the request, which is then sent again with the answers, as it expects.
   * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr
   */
  async function converse(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    let result = await attempt(method, params, call, true);
    for (let round = 0; result.resultType === "input_required"; round++) {
      if (round === MOST_ROUNDS) throw noAnswer(`It asked for input ${MOST_ROUNDS} times in one call.`);
      const questions = Object.entries(isObject(result.inputRequests) ? result.inputRequests : {});
      if (questions.length === 0) await sleep(POLL_MS, call.context.signal);
      const answers = await Promise.all(questions.map(async ([key, asked]) => [key, await answerTo(asked, call)]));
      const inputResponses = answers.length > 0 ? Object.fromEntries(answers) : undefined;
      result = await attempt(method, { ...params, inputResponses, requestState: result.requestState }, call, true);
    }
    return result;
  }

  async function answerTo(asked: unknown, call: Call): Promise<JsonObject> {
    const { method, params } = isObject(asked) ? asked : { method: undefined, params: undefined };
    const question = { method: String(method), ...(isObject(params) && { params }) };
    return liaison.ask(call, question, call.context.signal).catch((error: unknown) => {
      throw noAnswer(
        `It needs the client's answer to ${clip(question.method, 100)}, and got none: ${messageOf(error)}`,
      );
    });
  }

  return async (method, params, guest, context) => {
    const call: Call = { guest, context, asking: 0 };
    const changes = server.changes.count();
    let result: JsonObject;
    try {
      await liaison.admit(call);
      result = await converse(method, params, call);
    } finally {
      callers.remove(call);
    }
    // A call that changed the listing: the client should find the change as soon as it has the result.
    if (server.changes.count() > changes) await within(REFRESH_WAIT_MS, server.changes.hurry());
    const name = typeof params.name === "string" ? params.name : undefined;
    const keepsNull =
      result.structuredContent === null &&
      mayOutputNull(server.listings().tools.find((tool) => tool.name === name)?.outputSchema);
    const { value, repair } = dropNullsFromResult(withoutEnvelope(result), keepsNull);
    if (repair) context.emit("repair", { server: server.key, method, name, reason: repair });
    return value;
  };
}
