import { pending } from "../system/pending.ts";
import { newResults, resultInText } from "./new-results.ts";
import type { Call, ModelRequest, Reply, Respond, SeenResult } from "./types.ts";

/** The model's side of one conversation, for code that decides each move from what it has just seen. */
export interface Conversation {
  /** The request that opened it, and the latest. */
  readonly first: ModelRequest;
  latest(): ModelRequest;
  /** Makes a tool call and waits for its result. Gives `undefined` when the client exits without sending one. */
  send(call: Call): Promise<SeenResult | undefined>;
  /** Makes several calls in one turn, and gives the results that the client sends for them. */
  sendTogether(calls: readonly Call[]): Promise<SeenResult[]>;
  /** The same, where only the calls matter: the client need not come back. */
  sendAll(calls: readonly Call[]): Promise<unknown>;
}

export interface Played<T> {
  respond: Respond;
  /** Settles when `play` has returned, and the model has given its final reply. */
  readonly over: Promise<void>;
  /** Call it once the client has exited. Gives what `play` returned, or `undefined` if no request ever came. */
  end(): Promise<{ value: T; first: ModelRequest } | undefined>;
}

const DONE: Reply = { text: "Done." };

/**
 * Adapts `play`, which is written as a sequence of tool calls, to a handler that answers one API request at a time.
 * A client that asks again after the final reply gets the `finishing` call, if there is one for it.
 */
export function converse<T>(
  play: (conversation: Conversation) => Promise<T>,
  finishing?: (request: ModelRequest) => Call | undefined,
): Played<T> {
  const over = pending();
  let outcome: Promise<{ value: T; first: ModelRequest }> | undefined;
  let latest: ModelRequest | undefined;
  let toolless: ModelRequest | undefined;
  let reply = pending<Reply>();
  let awaited: { calls: readonly Call[]; settle(results: SeenResult[]): void } | undefined;
  let ended = false;
  let isOver = false;

  function sendTogether(calls: readonly Call[]): Promise<SeenResult[]> {
    if (ended) return Promise.resolve([]);
    reply.resolve({ calls });
    return new Promise((settle) => {
      awaited = { calls, settle };
    });
  }

  function open(first: ModelRequest): void {
    latest = first;
    const send: Conversation["send"] = async (call) => (await sendTogether([call])).at(-1);
    outcome = play({ first, latest: () => latest ?? first, send, sendTogether, sendAll: sendTogether }).then(
      (value) => ({ value, first }),
    );
    const finish = (): void => {
      isOver = true;
      reply.resolve(DONE);
      over.resolve();
    };
    outcome.then(finish, finish);
  }

  function afterEnd(request: ModelRequest): Reply {
    const call = isOver && finishing?.(request);
    return call ? { calls: [call] } : DONE;
  }

  return {
    over: over.promise,
    respond(request) {
      // A request with no tools is a side request, as for a title. It is used only if no other kind ever comes.
      if (request.tools.length === 0 && !request.finder) {
        if (request.bytes > (toolless?.bytes ?? 0)) toolless = request;
        return DONE;
      }
      const inText = latest && awaited && resultInText(latest, request, awaited.calls);
      if (!latest) open(request);
      else if (inText || request.turn > latest.turn || request.results.length > latest.results.length) {
        if (!awaited) return afterEnd(request);
        awaited.settle(inText ? [inText] : newResults(latest, request));
        latest = request;
        reply = pending();
        awaited = undefined;
      } else if (request.turn < latest.turn) return DONE;
      // A request that is sent again gets the same reply again.
      return reply.promise;
    },
    async end() {
      ended = true;
      awaited?.settle([]);
      if (!outcome && toolless) open(toolless);
      return outcome;
    },
  };
}
