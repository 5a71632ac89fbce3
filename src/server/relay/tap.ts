import { isReply, type RpcMessage, type RpcReply, type RpcRequest } from "../../connect/message.ts";
import type { JsonObject } from "../../system/json.ts";
import { pending } from "../../system/pending.ts";
import { within } from "../../system/time.ts";

/** Sends the server a request of the relay's own. The client sees nothing of it. Gives nothing if no reply comes. */
export type Ask = (method: string, params?: JsonObject) => Promise<RpcReply | undefined>;

/** Listens in on a relay. */
export interface Tap {
  /** Hears the server's own reply to a request. The client gets it once the promise settles. */
  answered(request: RpcRequest, reply: RpcReply, ask: Ask): Promise<void> | undefined;
  listChanged(list: "tools" | "resources" | "prompts"): void;
}

const OWN_ID = "mcp-rig-own-";
const OWN_TIMEOUT_MS = 3000;

/** The relay's own requests. `take` says whether a message was the reply to one, even a late one. */
export function ownRequests(send: (request: RpcRequest) => Promise<void>): {
  ask: Ask;
  take(message: RpcMessage): boolean;
} {
  const waiting = new Map<string, (reply: RpcReply | undefined) => void>();
  let sent = 0;
  return {
    ask(method, params) {
      const id = `${OWN_ID}${++sent}`;
      const { promise, resolve } = pending<RpcReply | undefined>();
      waiting.set(id, resolve);
      send({ jsonrpc: "2.0", id, method, ...(params && { params }) }).catch(() => resolve(undefined));
      return within(OWN_TIMEOUT_MS, promise);
    },
    take(message) {
      if (!isReply(message) || typeof message.id !== "string") return false;
      waiting.get(message.id)?.(message);
      return waiting.delete(message.id);
    },
  };
}

export interface InOrder {
  /** Runs `step` after `ready` and after every earlier step: at once, if there is nothing to wait for. */
  add(step: () => void, ready?: Promise<void>): void;
  done(): Promise<void> | undefined;
}

/** Keeps the server's later messages behind a reply that waits for the tap. */
export function inOrder(): InOrder {
  let last: Promise<void> | undefined;
  return {
    add(step, ready) {
      if (!last && !ready) {
        step();
        return;
      }
      const turn = Promise.all([last, ready]).then(() => {
        if (last === turn) last = undefined;
        step();
      });
      last = turn;
    },
    done: () => last,
  };
}
