import type { Emit } from "../events/schema.ts";
import { commandSecrets } from "../secrets/command.ts";
import type { Peer } from "../toolset/carrier.ts";
import type { Connection, Source } from "../toolset/types.ts";
import type { Guest } from "./carry/callers.ts";
import { deadlinesFrom } from "./deadlines.ts";
import { type Fleet, startFleet } from "./fleet.ts";
import { fleetsOf, mostOwnFrom } from "./fleets.ts";
import { frontFor } from "./front.ts";
import { instructionsOf } from "./instructions.ts";
import { type Routes, routesOf } from "./routes.ts";
import { readServers, type UpstreamFile } from "./servers-file.ts";
import { forwardingToolset } from "./toolset.ts";

export interface UpstreamOptions extends UpstreamFile {
  /** A mock config to add the listings and each answered call to. */
  record?: string;
  /** Whether tools get the repairs of `lint --fix`. */
  repair?: boolean;
  /** Where the `MCP_UPSTREAM_*` deadlines are read from; `env` unless given. */
  variables?: NodeJS.ProcessEnv;
}

const UNKNOWN_PEER: Peer = { capabilities: {}, isModern: false, isAnonymous: false };
const NO_ROUTES = routesOf([]);
const NO_FLEET = { upstreams: [], routes: () => NO_ROUTES };

/**
 * The real servers of a client's config, as one source with tools named `key___tool`. They start when a client has said
 * what it can do. Throws `UserError` for a file that cannot be used, before anything is started.
 */
export async function upstreamSource(options: UpstreamOptions, emit: Emit): Promise<Source> {
  const { env = process.env, secrets = commandSecrets } = options;
  const deadlines = deadlinesFrom(options.variables ?? env);
  const mostOwn = mostOwnFrom(options.variables ?? env);
  const { usable, leftOut, taken } = await readServers(options);
  const repairTool = options.repair ? (await import("../toolset/repair/repair.ts")).repairTool : undefined;
  const recorder = options.record
    ? await (await import("./recorder.ts")).openRecorder(options.record, secrets)
    : undefined;
  let size = 0;
  function onRoutes(routes: Routes): void {
    size = routes.tools.length;
    void recorder?.listed(routes);
  }
  const fleets = fleetsOf(
    (launch) => startFleet({ servers: usable, env, deadlines, secrets, repairTool, onRoutes }, launch),
    mostOwn,
    emit,
  );
  const guests = new WeakMap<Connection, { guest: Guest; opened: number }>();
  for (const fields of leftOut) emit("upstream", fields);

  return {
    streams: true,
    size: () => size,
    bypassedRule:
      taken && !taken.takenOver.rulesPending
        ? (await import("./bypassed-rules.ts")).bypassedRules(taken.takenOver, taken.written, emit)
        : undefined,
    open(connection) {
      const known = guests.get(connection) ?? { guest: { connection, peer: UNKNOWN_PEER }, opened: 0 };
      const { guest } = known;
      guests.set(connection, known);
      known.opened++;
      const fleet = (): Pick<Fleet, "upstreams" | "routes"> => fleets.of(guest) ?? NO_FLEET;
      return {
        ...forwardingToolset(guest, fleet, recorder),
        redact: (_, args) => secrets.hideArguments(args),
        front: frontFor(guest, fleets, leftOut, secrets),
        answersEmptyLists: true,
        instructions() {
          const text = instructionsOf(fleet().upstreams);
          if (text !== undefined) void recorder?.instructed(text);
          return text;
        },
        ready: () => fleets.use(guest).ready,
        // A reset closes a toolset and opens the next at once, and the client's servers are to outlast that.
        close: () => queueMicrotask(() => --known.opened === 0 && fleets.leave(guest)),
      };
    },
    async close() {
      await Promise.all([fleets.close(), recorder?.close()]);
    },
  };
}
