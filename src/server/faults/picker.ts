import type { RpcRequest } from "../../connect/message.ts";
import type { Emit } from "../../events/schema.ts";
import { isObject } from "../../system/json.ts";
import { seededRandom } from "../../system/random.ts";
import type { Fault } from "../../toolset/fault.ts";
import { callMatcher } from "../../toolset/glob.ts";
import type { Toolset } from "../../toolset/types.ts";

/** Gives the faults that are due on a request, and logs each. Ask once for each request: it counts them. */
export type FaultPicker = (request: RpcRequest, emit: Emit) => Fault[];

/** How far a fault has counted and drawn. */
export interface Tally {
  fault: Fault;
  seen: number;
  draw(): number;
}

/** A picker for one client. `shared` holds the tallies that run across clients. */
export function faultPicker(faults: readonly Fault[], toolset: Toolset, shared: Map<Fault, Tally>): FaultPicker {
  const states = faults.map((fault, at) => {
    const tally = shared.get(fault) ?? { fault, seen: 0, draw: seededRandom(fault.seed ?? at) };
    // Counted for each client, these would strike again when it starts afresh, and it could never recover.
    if (fault.do === "expire_session" || fault.method === "initialize") shared.set(fault, tally);
    return { state: tally, isOfTool: fault.tool === undefined ? undefined : callMatcher([fault.tool]) };
  });
  return (request, emit) => {
    if (states.length === 0) return [];
    const { id, method } = request;
    const names = toolNames(request, toolset);
    const due: Fault[] = [];
    for (const { state, isOfTool } of states) {
      const { fault } = state;
      if ((methodStruck(fault) ?? method) !== method || (isOfTool && !isOfTool(names))) continue;
      // Unless told which, only a first page loops: a walk then ends however many pages it has.
      if (fault.do === "cursor_loop" && fault.nth === undefined && request.params?.cursor !== undefined) continue;
      state.seen++;
      if (fault.nth !== undefined && ![fault.nth].flat().includes(state.seen)) continue;
      if (fault.probability !== undefined && state.draw() >= fault.probability) continue;
      const chance = fault.probability === undefined ? "" : `, drawn with probability ${fault.probability}`;
      emit("fault", { do: fault.do, method, tool: names[0], id, reason: `matching request ${state.seen}${chance}` });
      due.push(fault);
    }
    return due;
  };
}

function methodStruck(fault: Fault): string | undefined {
  if (fault.do === "cursor_loop") return fault.method ?? "tools/list";
  return fault.method ?? (fault.tool === undefined ? undefined : "tools/call");
}

/** The names that a call's tool goes by, the one in the event log first. */
function toolNames({ method, params }: RpcRequest, toolset: Toolset): string[] {
  if (method !== "tools/call" || typeof params?.name !== "string") return [];
  const real = isObject(params.arguments) ? toolset.unwrap?.(params.name, params.arguments)?.name : undefined;
  const name = real ?? params.name;
  return [name, params.name, toolset.sourceName?.(name) ?? name];
}
