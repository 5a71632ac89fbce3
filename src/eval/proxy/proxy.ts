/** Stands between one run's client and the model. */
import { newResults } from "../../model/new-results.ts";
import { type Draft, errorText, newDraft } from "../../model/replies/draft.ts";
import { encodeReply, type Received, receive } from "../../model/server.ts";
import type { ModelRequest, SeenResult } from "../../model/types.ts";
import { listen } from "../../system/listen.ts";
import { messageOf } from "../../system/user-error.ts";
import { plural } from "../../system/words.ts";
import { Halt } from "../halt.ts";
import type { Fence } from "./own-tools.ts";
import { passOn } from "./pass-on.ts";

/** A request that is on its way or has been answered. */
export interface Passage {
  request: ModelRequest;
  isSide: boolean;
  /** The results that it was the first to hold. */
  results: SeenResult[];
  /** The length of the body that was sent on. */
  length: number;
  /** Set once the provider has begun to answer. */
  draft?: Draft;
  refusal?: { status: number; message: string };
}

export interface Ask extends Passage {
  received: Received;
  headers: Headers;
  body: string;
  signal: AbortSignal;
}

/** Where replies come from: a provider or a recording. It throws a `Halt` to end the run. */
export type Replier = (ask: Ask) => Promise<Response>;

export interface ProxyOptions {
  replier: Replier;
  fence: Fence;
  maxSteps: number;
  withoutKey(text: string): string;
  /** Called before each request is sent on, with those before it. It throws a `Halt` to end the run. */
  beforeAsking(passages: readonly Passage[]): void;
  /** The run is over once this aborts, and the proxy aborts it with a `Halt` to end the run. */
  run: AbortController;
}

export interface ModelProxy {
  url: string;
  passages: readonly Passage[];
  close(): Promise<void>;
}

const MOST_ANSWERS = 3;

export async function startProxy(options: ProxyOptions): Promise<ModelProxy> {
  const { replier, fence, maxSteps, withoutKey, beforeAsking, run } = options;
  const passages: Passage[] = [];

  async function forward(received: Received, http: Request): Promise<Response> {
    run.signal.throwIfAborted();
    const { request } = received;
    const isSide = request.tools.length === 0 && !request.finder && request.deferred.length === 0;
    const alike = passages.filter((passage) => passage.isSide === isSide);
    if (!isSide && hasAnsweredOften(alike)) throw new Halt("answered", "The client kept asking after the answer.");
    if (alike.length >= maxSteps) throw atLimit(alike);
    beforeAsking(passages);
    const body = fence.screen(received);
    const before = isSide ? undefined : alike.at(-1)?.request;
    const passage: Passage = {
      request,
      isSide,
      results: before ? newResults(before, request) : [],
      length: body.length,
    };
    passages.push(passage);

    const signal = AbortSignal.any([http.signal, run.signal]);
    const response = await replier({ ...passage, received, headers: http.headers, body, signal });
    if (!response.ok) {
      passage.refusal = { status: response.status, message: errorText(await response.clone().json()) ?? "" };
      return response;
    }
    const draft = newDraft();
    passage.draft = draft;
    const allowed = new Set<string>();
    function mayPass(): boolean {
      for (const call of draft.calls.values()) {
        // Until a call has arguments, its name may still be growing.
        if (allowed.has(call.name) || (call.input === "" && !draft.isDone && received.api.name === "chat")) continue;
        const halt = fence.objection(call, request);
        if (halt) {
          draft.isDone = true;
          run.abort(halt);
          return false;
        }
        if (call.name !== request.finder && call.namespace === undefined) allowed.add(call.name);
      }
      return true;
    }
    return passOn(response, { api: received.api.name, draft, mayPass, withoutKey });
  }

  const listener = await listen("127.0.0.1", 0, async (http) => {
    // A web page must not spend the user's tokens.
    if (http.headers.has("origin")) return new Response("Not for web pages.", { status: 403 });
    const received = await receive(http);
    if (received instanceof Response) return received;
    try {
      return await forward(received, http);
    } catch (error) {
      if (!http.signal.aborted) run.abort(error instanceof Halt ? error : new Halt("broken", messageOf(error)));
      return encodeReply(received, { error: { status: 400, message: "mcp-rig has ended this run." } });
    }
  });
  return { url: `http://127.0.0.1:${listener.port}`, passages, close: listener.close };
}

/** Cline asks until its finishing tool is called, and a model that never does would pay for every step. */
function hasAnsweredOften(passages: readonly Passage[]): boolean {
  const isAnswer = ({ draft }: Passage): boolean => draft?.isDone === true && !draft.error && draft.calls.size === 0;
  return passages.length >= MOST_ANSWERS && passages.slice(-MOST_ANSWERS).every(isAnswer);
}

function atLimit(passages: readonly Passage[]): Halt {
  const limit = `the limit of ${plural(passages.length, "step")} (--max-steps)`;
  const last = passages.at(-1);
  return last?.isSide || !last?.draft?.isDone || last.draft.error
    ? new Halt("broken", `The client asked again and again, up to ${limit}.`)
    : new Halt("model", `The model was still going at ${limit}.`);
}
