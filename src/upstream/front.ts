import { ConnectError } from "../connect/errors.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { isObject } from "../system/json.ts";
import { clip } from "../system/words.ts";
import type { Front } from "../toolset/carrier.ts";
import { INVALID_PARAMS, RpcError } from "../toolset/errors.ts";
import { prefixesOf } from "../toolset/front-names.ts";
import { SEPARATOR } from "../toolset/names.ts";
import type { Guest } from "./carry/callers.ts";
import type { Fleet } from "./fleet.ts";
import type { Fleets } from "./fleets.ts";
import { holdersOf } from "./routes.ts";
import { SAME_FRONT } from "./same-front.ts";
import type { Servers } from "./servers-file.ts";
import type { Supervised } from "./supervisor.ts";

/** It is in every search's result for as long as the server is down. */
const LONGEST_CAUSE = 200;

/** Takes what one client says of itself to its servers. `unusable` are the entries that were never started. */
export function frontFor(guest: Guest, fleets: Fleets, unusable: Servers["leftOut"], secrets: Redactor): Front {
  const downText = ({ key, trouble }: Supervised): string =>
    secrets.hide(`The upstream server ${JSON.stringify(key)} is down, so nothing was sent to it. ${trouble()}`);
  const upstreams = (): Fleet["upstreams"] => fleets.of(guest)?.upstreams ?? [];

  return {
    async meet(peer) {
      guest.peer = peer;
      await fleets.reconsider(guest).opened;
    },

    offers() {
      // A server that has yet to answer may turn out to have anything, and a client is told only once.
      const declared = upstreams().map(({ server }) => server.facts()?.capabilities);
      const has = (name: string): boolean => declared.some((each) => !each || each[name]);
      return {
        resources: has("resources"),
        subscribe: declared.some((each) => !each || takesSubscriptions(each.resources)),
        prompts: has("prompts"),
        completions: has("completions"),
      };
    },

    async setLogLevel(level) {
      guest.logLevel = level;
      await Promise.all(upstreams().map(({ liaison }) => liaison.setLevel()));
    },

    rootsChanged() {
      for (const { liaison } of upstreams()) liaison.rootsChanged();
    },

    async subscribe(uri) {
      await fleets.use(guest).ready;
      const holders = holdersOf(uri, upstreams());
      const tries = upstreams()
        .filter(
          (upstream) =>
            holders.includes(upstream) && takesSubscriptions(upstream.server.facts()?.capabilities.resources),
        )
        .map(async ({ server, liaison }) => {
          const client = server.client();
          if (!client) throw new ConnectError("ended", downText(server));
          return liaison.subscriptions.add(guest, uri, client);
        });
      const ends = (await Promise.allSettled(tries)).flatMap((tried) =>
        tried.status === "fulfilled" ? tried.value : [],
      );
      if (ends.length > 0) return () => Promise.all(ends.map((end) => end())).then(() => {});
      await tries[0];
      throw new RpcError(INVALID_PARAMS, `No upstream server takes a subscription to ${clip(uri, 300)}`);
    },

    started: async () => fleets.of(guest)?.started,

    absent() {
      const down = upstreams().flatMap(({ server }) =>
        server.client() || server.trouble() === SAME_FRONT ? [] : { server: server.key, reason: server.trouble() },
      );
      return [...down, ...unusable.filter(({ state }) => state === "failed")].map(
        ({ server, reason }) =>
          `The tools of ${JSON.stringify(server)} could not be searched. ${clip(secrets.hide(reason), LONGEST_CAUSE)}`,
      );
    },

    whyMissing(name) {
      const [prefix, ...rest] = name.split(SEPARATOR);
      if (rest.length === 0) return undefined;
      const route = fleets.of(guest)?.routes().toolRoutes.get(name);
      const server = (route?.upstream ?? upstreams().find((upstream) => upstream.prefix === prefix))?.server;
      if (server && !server.client()) return downText(server);
      const loss = server?.whyLeftOut(rest.join(SEPARATOR));
      if (server) return loss && `The upstream server ${JSON.stringify(server.key)} has this tool, but ${loss}`;
      const prefixes = prefixesOf(unusable.map((entry) => entry.server));
      const entry = unusable.find((each) => prefixes.get(each.server) === prefix);
      return (
        entry && `The upstream server ${JSON.stringify(entry.server)} was not started. ${secrets.hide(entry.reason)}`
      );
    },
  };
}

function takesSubscriptions(resources: unknown): boolean {
  return isObject(resources) && resources.subscribe === true;
}
