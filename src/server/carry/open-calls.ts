import type { RpcRequest } from "../../connect/message.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { pending } from "../../system/pending.ts";
import type { CallCarrier, Carried } from "../../toolset/carrier.ts";
import { INTERNAL_ERROR, INVALID_PARAMS, RpcError } from "../../toolset/errors.ts";
import type { CallContext } from "../../toolset/types.ts";

export type CarryingContext = CallContext & { readonly carrier: CallCarrier };

/** A call has its result, or has questions and is held under `id` until the client comes back with the answers. */
export type Step<Result> = { result: Result } | { id: string; questions: Record<string, Carried> };

/**
 * A 2026-07-28 client answers a question by sending its request again. A real server's call must not run again, so it
 * is kept open here in between, and each new request takes it up where it was.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr
 */
export interface OpenCalls {
  start<Result>(
    request: RpcRequest,
    context: CarryingContext,
    run: (context: CallContext) => Promise<Result>,
  ): Promise<Step<Result>>;
  resume<Result>(id: string, request: RpcRequest, context: CarryingContext): Promise<Step<Result>>;
  /** Cancels those that wait for the client. */
  close(): void;
}

interface OpenCall {
  readonly method: string;
  readonly stop: AbortController;
  readonly questions: Map<string, { question: Carried; settle(answer: JsonObject | Error): void }>;
  /** The request that is waiting on it now, if any. */
  leg?: CarryingContext;
  outcome?: Promise<unknown>;
  wake(): void;
}

/** As long as the signed state that names a call is good for. */
const HELD_MS = 600_000;
const MOST_HELD = 1000;

export function openCalls(): OpenCalls {
  const held = new Map<string, { call: OpenCall; timer: ReturnType<typeof setTimeout> }>();

  function release(id: string): OpenCall | undefined {
    const entry = held.get(id);
    held.delete(id);
    clearTimeout(entry?.timer);
    return entry?.call;
  }

  function giveUp(id: string): void {
    const call = release(id);
    if (call) cancel(call, new RpcError(INTERNAL_ERROR, "The client did not come back with its answer."));
  }

  async function advance<Result>(call: OpenCall, leg: CarryingContext): Promise<Step<Result>> {
    const onAbort = (): void => cancel(call, new RpcError(INTERNAL_ERROR, "The client cancelled the call."));
    call.leg = leg;
    if (leg.signal.aborted) onAbort();
    leg.signal.addEventListener("abort", onAbort);
    try {
      while (call.questions.size === 0) {
        // Only `start` makes an outcome, and `resume` checks that the method, and so the type, is the same.
        if (call.outcome) return { result: (await call.outcome) as Result };
        const woken = pending();
        call.wake = woken.resolve;
        await woken.promise;
      }
    } finally {
      call.leg = undefined;
      leg.signal.removeEventListener("abort", onAbort);
    }
    const id = crypto.randomUUID();
    held.set(id, { call, timer: setTimeout(giveUp, HELD_MS, id).unref() });
    if (held.size > MOST_HELD) giveUp(held.keys().next().value ?? "");
    return { id, questions: Object.fromEntries([...call.questions].map(([key, { question }]) => [key, question])) };
  }

  return {
    start({ method }, context, run) {
      const call: OpenCall = { method, stop: new AbortController(), questions: new Map(), leg: context, wake() {} };
      const outcome = run(contextOf(call, context));
      const finish = (): void => {
        call.outcome = outcome;
        call.wake();
      };
      outcome.then(finish, finish);
      return advance(call, context);
    },
    async resume(id, { method, params }, context) {
      const call = held.get(id)?.call.method === method ? release(id) : undefined;
      if (!call) {
        const reason = "The call that asked this has been answered or given up already. It was not run again.";
        throw new RpcError(INVALID_PARAMS, reason);
      }
      const answers = isObject(params?.inputResponses) ? params.inputResponses : {};
      for (const [key, answer] of Object.entries(answers))
        if (isObject(answer)) call.questions.get(key)?.settle(answer);
      return advance(call, context);
    },
    close() {
      for (const id of [...held.keys()]) giveUp(id);
    },
  };
}

function cancel(call: OpenCall, why: RpcError): void {
  call.stop.abort(why);
  for (const { settle } of [...call.questions.values()]) settle(why);
}

/** A context that outlives the first request. Between two requests, progress and log messages have no way to go. */
function contextOf(call: OpenCall, first: CarryingContext): CarryingContext {
  let lastKey = 0;
  const request: CallCarrier["request"] = (question, signal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      call.stop.signal.throwIfAborted();
      if (call.outcome) throw new RpcError(INTERNAL_ERROR, "The call has ended, so the client cannot be asked.");
      const key = `${question.method.split("/")[0]}-${++lastKey}`;
      const withdraw = (): void => settle(new RpcError(INTERNAL_ERROR, "The question was withdrawn."));
      function settle(answer: JsonObject | Error): void {
        call.questions.delete(key);
        signal?.removeEventListener("abort", withdraw);
        if (answer instanceof Error) reject(answer);
        else resolve(answer);
      }
      signal?.addEventListener("abort", withdraw, { once: true });
      call.questions.set(key, { question, settle });
      call.wake();
    });
  return {
    ...first,
    signal: call.stop.signal,
    progress: async (...step) => call.leg?.progress(...step),
    carrier: {
      ...first.carrier,
      request,
      notify: (notice) => call.leg?.carrier.notify(notice),
      backlog: () => call.leg?.carrier.backlog(),
    },
  };
}
