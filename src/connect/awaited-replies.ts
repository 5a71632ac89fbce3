import { cancelledId, idKey, type RpcMessage } from "./message.ts";

/** The requests that a transport has sent and that have no reply yet. */
export interface AwaitedReplies {
  /** Notes an outgoing message. For a request, the promise settles with its reply, its loss or its cancellation. */
  sent(message: RpcMessage): Promise<void>;
  received(message: RpcMessage): void;
  has(id: unknown): boolean;
  /** The request was given up, and nothing went wrong. */
  forget(id: unknown): void;
  /** Says whether the request was still awaited. */
  lose(id: unknown, error: unknown): boolean;
  loseAll(error: unknown): void;
}

export function awaitedReplies(): AwaitedReplies {
  const awaited = new Map<unknown, { resolve(): void; reject(error: unknown): void }>();

  function forget(id: unknown): void {
    awaited.get(idKey(id))?.resolve();
    awaited.delete(idKey(id));
  }

  function lose(id: unknown, error: unknown): boolean {
    awaited.get(idKey(id))?.reject(error);
    return awaited.delete(idKey(id));
  }

  return {
    has: (id) => awaited.has(idKey(id)),
    forget,
    lose,
    sent(message) {
      if (!("method" in message)) return Promise.resolve();
      forget(cancelledId(message));
      // A subscription is answered only when it ends, and the SDK waits for `send` before it uses one.
      if (!("id" in message) || message.method === "subscriptions/listen") return Promise.resolve();
      forget(message.id);
      return new Promise((resolve, reject) => awaited.set(idKey(message.id), { resolve, reject }));
    },
    received(message) {
      if (!("method" in message)) forget(message.id);
    },
    loseAll(error) {
      for (const id of [...awaited.keys()]) lose(id, error);
    },
  };
}
