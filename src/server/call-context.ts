import {
  createRequestStateCodec,
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  type RequestStateCodec,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { claimedProtocol, type RpcRequest } from "../connect/message.ts";
import type { Emit } from "../events/schema.ts";
import type { Carrier } from "../toolset/carrier.ts";
import { INTERNAL_ERROR, RpcError } from "../toolset/errors.ts";
import type { CallContext } from "../toolset/types.ts";
import { wishesIn } from "./carry/peer.ts";
import type { ClientState, Service } from "./service.ts";

/** What a request carries, signed, from one round of asking to the next. */
interface Rounds {
  answers: [string, unknown][];
  kept: [string, unknown][];
  /** In place of those, for a real server's call: the name under which it is kept open. */
  held?: string;
}

class InputNeeded extends Error {
  readonly questions: Record<string, InputRequest>;

  constructor(questions: Record<string, InputRequest>) {
    super("The client has yet to answer");
    this.questions = questions;
  }
}

const codecs = new WeakMap<Service, RequestStateCodec<Rounds>>();

export function stateCodec(service: Service): RequestStateCodec<Rounds> {
  let codec = codecs.get(service);
  if (!codec) {
    codec = createRequestStateCodec<Rounds>({ key: service.stateKey ?? crypto.getRandomValues(new Uint8Array(32)) });
    codecs.set(service, codec);
  }
  return codec;
}

/**
 * Runs a request with its `CallContext`. If it asks what the client has not answered, the result is a request for
 * input: the SDK sends that as it is on 2026-07-28, and turns it into server requests for a handshake client.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr
 */
export async function withCallContext<Result>(
  { service, openCalls }: ClientState,
  emit: Emit,
  { mcpReq }: ServerContext,
  request: RpcRequest,
  carrier: Carrier | undefined,
  run: (context: CallContext) => Promise<Result>,
): Promise<Result | InputRequiredResult> {
  // Few calls ask anything, so these are made only when needed.
  let state: { answers: Map<string, unknown>; kept: Map<string, unknown> } | undefined;
  function rounds(): NonNullable<typeof state> {
    const earlier = mcpReq.requestState<Rounds>();
    state ??= {
      answers: new Map([...Object.entries(mcpReq.inputResponses ?? {}), ...(earlier?.answers ?? [])]),
      kept: new Map(earlier?.kept),
    };
    return state;
  }
  const { signal } = mcpReq;
  const context: CallContext = {
    signal,
    emit,
    async progress(progress, total, message) {
      const progressToken = request.params?._meta?.progressToken;
      if (progressToken === undefined || signal.aborted) return;
      const params = { progressToken, progress, total, message };
      await mcpReq.notify({ method: "notifications/progress", params }).catch(clientHasGone);
    },
    log: (level, data, logger) => mcpReq.log(level, data, logger).catch(clientHasGone),
    ask(questions) {
      const { answers } = rounds();
      const open = Object.entries(questions).filter(([key]) => !answers.has(key));
      if (open.length > 0) throw new InputNeeded(Object.fromEntries(open));
      return Object.fromEntries(Object.keys(questions).map((key) => [key, answers.get(key)]));
    },
    once<T>(key: string, compute: () => T): T {
      const { kept } = rounds();
      if (!kept.has(key)) kept.set(key, compute());
      return kept.get(key) as T;
    },
  };
  if (carrier) {
    const carrying = Object.assign(context, { carrier: Object.assign(carrier, wishesIn(request)) });
    if (claimedProtocol(request) === undefined) return run(carrying);
    if (request.method === "completion/complete") {
      return run({ ...carrying, carrier: { ...carrying.carrier, request: cannotAsk } });
    }
    const held = mcpReq.requestState<Rounds>()?.held;
    const step = await (held
      ? openCalls.resume<Result>(held, request, carrying)
      : openCalls.start(request, carrying, run));
    if ("result" in step) return step.result;
    const requestState = await stateCodec(service).mint({ answers: [], kept: [], held: step.id });
    // The questions go on as their server wrote them.
    return inputRequired({ inputRequests: step.questions as Record<string, InputRequest>, requestState });
  }
  try {
    return await run(context);
  } catch (error) {
    if (!(error instanceof InputNeeded)) throw error;
    const { answers, kept } = rounds();
    const requestState = await stateCodec(service).mint({ answers: [...answers], kept: [...kept] });
    return inputRequired({ inputRequests: error.questions, requestState });
  }
}

async function cannotAsk(): Promise<never> {
  throw new RpcError(INTERNAL_ERROR, "A 2026-07-28 client cannot be asked anything during a completion.");
}

/** A notification that cannot be sent is no reason to fail the call; its signal says when to stop. */
export function clientHasGone(): void {}
