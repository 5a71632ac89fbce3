import { isObject } from "../../system/json.ts";
import type { Front } from "../../toolset/carrier.ts";
import type { Middleware } from "../rpc/exchange.ts";

/**
 * Subscribes at the real servers to the resources that a `subscriptions/listen` names, for as long as it lasts. The
 * acknowledgement names only those that a server took.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/subscriptions
 */
export function subscribeOnListen(front: () => Front | undefined): Middleware {
  return (next) => (exchange, respond) => {
    const { method, params } = exchange.request;
    const filter = method === "subscriptions/listen" && isObject(params?.notifications) ? params.notifications : {};
    const uris = filter.resourceSubscriptions;
    const subscriber = front();
    if (!subscriber || !Array.isArray(uris) || !uris.every((uri) => typeof uri === "string")) {
      return next(exchange, respond);
    }
    const taken = Promise.all(uris.map((uri) => subscriber.subscribe(uri).catch(() => undefined)));
    const end = (): void => void taken.then((ends) => Promise.all(ends.splice(0).map((each) => each?.())));
    exchange.onCancel.push(end);
    void taken.then((ends) => {
      if (exchange.isCancelled) return;
      const resourceSubscriptions = uris.filter((_, at) => ends[at]);
      exchange.paramOverrides = { notifications: { ...filter, resourceSubscriptions } };
      next(exchange, (frames) => {
        end();
        respond(frames);
      });
    });
  };
}
