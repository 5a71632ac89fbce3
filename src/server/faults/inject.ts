import type { RpcReply } from "../../connect/message.ts";
import type { Emit } from "../../events/schema.ts";
import { LimitError } from "../../system/budget.ts";
import { pending } from "../../system/pending.ts";
import { sleep, within } from "../../system/time.ts";
import { INTERNAL_ERROR } from "../../toolset/errors.ts";
import { type Fault, HTTP_FAULTS, isOnSignInRoute } from "../../toolset/fault.ts";
import { type Exchange, type Frame, findReply, type Middleware, toFrame } from "../rpc/exchange.ts";
import type { ClientState, FaultState } from "../service.ts";
import { cursorLoops } from "./cursor-loop.ts";
import { injectHttpFault } from "./http.ts";
import { faultPicker } from "./picker.ts";

/** What faults need of the process that serves. */
export interface FaultHost {
  /** Ends the server as a crash would. */
  crash(code: number): void;
  /** Writes to the server's stderr, and settles when it has been taken. */
  writeStderr(text: string): Promise<void>;
}

export const DEFAULT_MS = 1000;
const DEFAULT_FLOOD_BYTES = 1024 * 1024;
const FLOOD_CHUNK = `${"mcp-rig: a flood on stderr, as ordered by a fault ".padEnd(127, ".")}\n`.repeat(512);

function newFaultState({ service, toolset }: ClientState): FaultState {
  const { source, tallies } = service;
  const faults = (source.faults ?? []).filter((fault) => fault.do !== "slow_start" && !isOnSignInRoute(fault));
  const isHttp = (fault: Fault): boolean => HTTP_FAULTS.some((kind) => kind === fault.do);
  const onWire = faults.filter((fault) => !isHttp(fault));
  const overHttp = faults.filter((fault) => isHttp(fault) && (fault.do !== "expire_token" || service.issuesTokens));
  service.pickOnOpening ??= faultPicker(overHttp, toolset, tallies);
  return {
    pickOnOpening: service.pickOnOpening,
    pickHttp: faultPicker(overHttp, toolset, tallies),
    pickWire: faultPicker(onWire, toolset, tallies),
    loops: cursorLoops(),
  };
}

/** Carries out the faults that are due on a request of this client. */
export function injectFaults(client: ClientState, host: FaultHost, emit: Emit): Middleware {
  return (next) => (exchange, respond) => {
    if (!client.service.source.faults?.length) return next(exchange, respond);
    client.faults ??= newFaultState(client);
    const ordered = client.faults;
    const { request, channel } = exchange;
    const isOpening = request.method === "initialize" && channel.http?.expireSession !== undefined;
    const pickHttp = isOpening ? ordered.pickOnOpening : ordered.pickHttp;
    let faults: Fault[];
    try {
      for (const fault of channel.http ? pickHttp(request, emit) : []) {
        if (injectHttpFault(fault, exchange) === "answered") return;
      }
      faults = ordered.pickWire(request, emit);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      return respond([
        toFrame({ jsonrpc: "2.0", id: request.id, error: { code: INTERNAL_ERROR, message: error.message } }),
      ]);
    }
    const exit = find(faults, "exit");
    if (exit) host.crash(exit.code ?? 1);
    if (exit || find(faults, "hang")) return;
    const loop = ordered.loops.route(request, find(faults, "cursor_loop"), emit);
    exchange.paramOverrides = loop?.served;
    if (faults.length === 0 && !loop) return next(exchange, respond);

    const holdBack = holdBackFor(faults, exchange, host);
    next(exchange, (frames) => {
      let reply = findReply(frames, request)?.message;
      if (!reply) return respond(frames);
      if (loop?.nextCursor !== undefined && "result" in reply) {
        reply = { ...reply, result: { ...reply.result, nextCursor: loop.nextCursor } };
      }
      const sent = tamper(reply, faults);
      void holdBack().then((isWanted) => isWanted && respond(sent));
    });
  };
}

/** Gives a function that waits as long as the faults order, and says whether the reply is still wanted then. */
function holdBackFor(faults: readonly Fault[], exchange: Exchange, host: FaultHost): () => Promise<boolean> {
  const late = find(faults, "reply_after_cancel");
  const cancelled = pending();
  const stopped = new AbortController();
  const { signal } = stopped;
  exchange.outlivesCancel = late !== undefined;
  exchange.onCancel.push((stops) => {
    if (stops) stopped.abort();
    cancelled.resolve();
  });
  return async () => {
    for (const { do: kind, ms = DEFAULT_MS, bytes = DEFAULT_FLOOD_BYTES } of faults) {
      if (kind === "delay") await sleep(ms, signal).catch(() => {});
      // Like a real server, it cannot reply until the client has read the flood.
      for (let left = kind === "stderr_flood" ? bytes : 0; left > 0 && !signal.aborted; left -= FLOOD_CHUNK.length) {
        await host.writeStderr(FLOOD_CHUNK.slice(-Math.min(left, FLOOD_CHUNK.length)));
      }
    }
    if (late) await within(late.ms ?? Infinity, cancelled.promise);
    return !signal.aborted;
  };
}

/** What goes on the wire in place of a reply. */
function tamper(reply: RpcReply, faults: readonly Fault[]): Frame[] {
  const { id } = reply;
  const wrongId = typeof id === "number" && Number.isSafeInteger(id) ? id + 1_000_000 : `${id}-wrong`;
  const frame = toFrame(find(faults, "wrong_id") ? { ...reply, id: wrongId } : reply);
  const [stray, malformed] = [find(faults, "stray_stdout"), find(faults, "malformed")];
  const before = stray ? [{ text: stray.text ?? "Server ready (a stray line that is not JSON)" }] : [];
  if (malformed) return [...before, { text: malformed.text ?? frame.text.slice(0, -1) }];
  if (find(faults, "drop")) return before;
  return find(faults, "duplicate") ? [...before, frame, frame] : [...before, frame];
}

export function find(faults: readonly Fault[], kind: Fault["do"]): Fault | undefined {
  return faults.find((fault) => fault.do === kind);
}
