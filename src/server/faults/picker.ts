import type { RpcRequest } from "../../connect/message.ts";
import type { Emit } from "../../events/schema.ts";
import { isObject } from "../../system/json.ts";
import { seededRandom } from "../../system/random.ts";
import { type Fault, isOnSignInRoute, methodStruck } from "../../toolset/fault.ts";
import { callMatcher } from "../../toolset/glob.ts";
import type { Toolset } from "../../toolset/types.ts";

/** Gives the faults that are due on a request, and logs each. Ask once for each request: it counts them. */
export type FaultPicker = (request: FaultedRequest, emit: Emit) => Fault[];

/** A JSON-RPC request, or one to a sign-in route, which has the route for its method and no id. */
type FaultedRequest = Pick<RpcRequest, "method" | "params"> & Partial<Pick<RpcRequest, "id">>;
type ToolNaming = Pick<Toolset, "unwrap" | "sourceName">;

/** How far a fault has counted and drawn. */
export interface Tally {
  fault: Fault;
  seen: number;
  draw(): number;
}

/** A picker for one client. `shared` holds the tallies that run across clients. */
export function faultPicker(faults: readonly Fault[], toolset: ToolNaming, shared: Map<Fault, Tally>): FaultPicker {
  const states = faults.map((fault, at) => {
    const tally = shared.get(fault) ?? { fault, seen: 0, draw: seededRandom(fault.seed ?? at) };
    if (countsAcrossClients(fault)) shared.set(fault, tally);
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
      const grant = fault.grant ?? (fault.do === "invalid_grant" ? "refresh_token" : undefined);
      if (grant !== undefined && grant !== request.params?.grant_type) continue;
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

/** Counted for each client, these would strike again when it starts afresh, and it could never recover. */
function countsAcrossClients(fault: Fault): boolean {
  return (
    ["expire_session", "expire_token"].includes(fault.do) || fault.method === "initialize" || isOnSignInRoute(fault)
  );
}

/** The names that a call's tool goes by, the one in the event log first. */
function toolNames({ method, params }: FaultedRequest, toolset: ToolNaming): string[] {
  if (method !== "tools/call" || typeof params?.name !== "string") return [];
  const real = isObject(params.arguments) ? toolset.unwrap?.(params.name, params.arguments)?.name : undefined;
  const name = real ?? params.name;
  return [name, params.name, toolset.sourceName?.(name) ?? name];
}
