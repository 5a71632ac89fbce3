import type { RpcRequest } from "../../connect/message.ts";
import type { Emit } from "../../events/schema.ts";
import type { Fault } from "../../toolset/fault.ts";

/** One client's `cursor_loop` faults: a page whose cursor leads back to itself, a bounded number of times. */
export interface CursorLoops {
  /** For a request in a loop: the cursor to serve in place of its own, and the `nextCursor` to give the page. */
  route(
    request: RpcRequest,
    due: Fault | undefined,
    emit: Emit,
  ): { served?: { cursor: unknown }; nextCursor?: string } | undefined;
}

const DEFAULT_TIMES = 100;

export function cursorLoops(): CursorLoops {
  const loops = new Map<string, { cursor: string; pageCursor: unknown; left: number }>();
  return {
    route({ id, method, params }, due, emit) {
      const loop = loops.get(method);
      if (loop && params?.cursor === loop.cursor) {
        const served = { cursor: loop.pageCursor };
        if (--loop.left <= 0) return { served };
        emit("fault", { do: "cursor_loop", method, id, reason: `the client followed the loop; ${loop.left} to go` });
        return { served, nextCursor: loop.cursor };
      }
      if (!due) return undefined;
      const cursor = due.cursor ?? "loop";
      loops.set(method, { cursor, pageCursor: params?.cursor, left: due.times ?? DEFAULT_TIMES });
      return { nextCursor: cursor };
    },
  };
}
