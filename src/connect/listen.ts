import { type Client, ProtocolError } from "@modelcontextprotocol/client";
import { sleep } from "../system/time.ts";
import { INVALID_PARAMS, RpcError } from "../toolset/errors.ts";
import type { SdkSettings } from "./sdk-client.ts";

/**
 * In 2026-07-28 a server announces changes only to those who ask, and only for as long as that stream lasts.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/subscriptions
 */
export interface Listener {
  /** Listens for changes to each list that has them. A server that refuses is still of use. */
  followLists(): Promise<void>;
  /** Starts or stops listening for a resource's updates. Throws if the server refuses. */
  follow(uri: string, isWanted: boolean): Promise<void>;
}

type Filter = Parameters<Client["listen"]>[0];
type Subscription = Awaited<ReturnType<Client["listen"]>>;

const LISTEN_TIMEOUT_MS = 5000;

export function listenTo(client: Client, { onNotification, standsFor }: SdkSettings): Listener {
  const lists = new AbortController();
  const followed = new Map<string, AbortController>();
  client.onclose = () => {
    for (const controller of [lists, ...followed.values()]) controller.abort();
  };
  const listen = (filter: Filter, signal?: AbortSignal): Promise<Subscription> =>
    client.listen(filter, { timeout: LISTEN_TIMEOUT_MS, signal });

  /** Whatever changed while no stream was open was announced to nobody, so `onGap` hears of each new one. */
  function keepListening(
    first: Subscription,
    again: () => Promise<Subscription>,
    signal: AbortSignal,
    onGap: () => void,
  ): void {
    async function loop(): Promise<never> {
      let subscription: Subscription | undefined = first;
      for (let misses = 0; ; misses = subscription ? 0 : misses + 1) {
        await subscription?.closed;
        await sleep(Math.min(1000 * 2 ** misses, 60_000), signal);
        subscription = await again().catch(() => undefined);
        if (subscription) onGap();
      }
    }
    loop().catch(() => {});
  }

  return {
    async followLists() {
      const capabilities = client.getServerCapabilities() ?? {};
      const changing = (["tools", "prompts", "resources"] as const).filter((list) => capabilities[list]?.listChanged);
      const open = (): Promise<Subscription> =>
        listen(Object.fromEntries(changing.map((list) => [`${list}ListChanged`, true])));
      const subscription = changing.length > 0 ? await open().catch(() => undefined) : undefined;
      if (!subscription) return;
      keepListening(subscription, open, lists.signal, () => {
        for (const list of changing) onNotification?.(`notifications/${list}/list_changed`, {});
      });
    },

    async follow(uri, isWanted) {
      followed.get(uri)?.abort();
      followed.delete(uri);
      if (!isWanted) return;
      const controller = new AbortController();
      followed.set(uri, controller);
      const open = (): Promise<Subscription> => listen({ resourceSubscriptions: [uri] }, controller.signal);
      try {
        const subscription = await open();
        if (!subscription.honoredFilter.resourceSubscriptions?.includes(uri)) {
          throw new RpcError(INVALID_PARAMS, "The server takes no subscription to this resource.");
        }
        keepListening(subscription, open, controller.signal, () =>
          standsFor?.hear({ method: "notifications/resources/updated", params: { uri } }),
        );
      } catch (error) {
        controller.abort();
        followed.delete(uri);
        throw error instanceof ProtocolError ? new RpcError(error.code, error.message, error.data) : error;
      }
    },
  };
}
