import type { Connected } from "../../connect/connect.ts";
import type { Unsubscribe } from "../../toolset/carrier.ts";
import type { Guest } from "./callers.ts";

/** Who is subscribed to which of one server's resources. The server holds one subscription for all of them. */
export interface Subscriptions {
  add(guest: Guest, uri: string, server: Connected): Promise<Unsubscribe>;
  /** Each client that an update is for, with the URI that it subscribed to: an update may name a part of that. */
  subscribersOf(updated: string): Map<Guest, string>;
  /** Subscribes again at a server that was restarted. */
  renew(server: Connected): void;
  /** Ends those of a client that has gone. */
  drop(guest: Guest): void;
  isEmpty(): boolean;
}

export function subscriptionsAt(current: () => Connected | undefined): Subscriptions {
  const byUri = new Map<string, { taken: Promise<unknown>; holders: Set<{ guest: Guest }> }>();

  async function end(uri: string, holder: { guest: Guest }): Promise<void> {
    const holders = byUri.get(uri)?.holders;
    if (!holders?.delete(holder) || holders.size > 0) return;
    byUri.delete(uri);
    await current()
      ?.request("resources/unsubscribe", { uri })
      .catch(() => {});
  }

  return {
    isEmpty: () => byUri.size === 0,
    async add(guest, uri, server) {
      const holder = { guest };
      const entry = byUri.get(uri) ?? { taken: server.request("resources/subscribe", { uri }), holders: new Set() };
      byUri.set(uri, entry);
      entry.holders.add(holder);
      await entry.taken.catch((error: unknown) => {
        if (byUri.get(uri) === entry) byUri.delete(uri);
        throw error;
      });
      return () => end(uri, holder);
    },
    subscribersOf(updated) {
      const isWithin = (uri: string): boolean =>
        updated.startsWith(uri) && (/[/:]$/.test(uri) || /^[/#?]/.test(updated.slice(uri.length)));
      const uris = [...[...byUri.keys()].filter(isWithin), updated];
      return new Map(uris.flatMap((uri) => [...(byUri.get(uri)?.holders ?? [])].map(({ guest }) => [guest, uri])));
    },
    renew(server) {
      for (const uri of byUri.keys()) server.request("resources/subscribe", { uri }).catch(() => {});
    },
    drop(guest) {
      for (const [uri, { holders }] of byUri)
        for (const holder of holders) if (holder.guest === guest) void end(uri, holder);
    },
  };
}
