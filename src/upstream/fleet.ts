import type { ReadEntry } from "../client-config/read-entry.ts";
import type { Emit } from "../events/schema.ts";
import { isEqual } from "../match/match.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { JsonObject } from "../system/json.ts";
import { within } from "../system/time.ts";
import { prefixesOf } from "../toolset/front-names.ts";
import type { Guest } from "./carry/callers.ts";
import { type Liaison, liaisonFor } from "./carry/liaison.ts";
import type { Deadlines } from "./deadlines.ts";
import { forwardTo } from "./forward.ts";
import { type Routes, renamings, routesOf, type Upstream } from "./routes.ts";
import { type Supervised, type Supervision, supervise } from "./supervisor.ts";

/** One running copy of each server in the file, and the clients that use them. */
export interface Fleet {
  /** What the servers were told that their client can do. */
  readonly capabilities: JsonObject;
  readonly upstreams: readonly (Upstream & { readonly liaison: Liaison })[];
  readonly guests: Set<Guest>;
  routes(): Routes;
  /** Settles when each server has been listed, has failed or is late. */
  readonly ready: Promise<void>;
  /** The same, but without waiting for a server that is itself waiting for the client. */
  readonly opened: Promise<unknown>;
  /** Like `ready`, but a server whose entry gives it longer to start is waited for. */
  readonly started: Promise<unknown>;
  close(): Promise<void>;
}

export interface FleetOptions {
  servers: readonly ({ key: string } & ReadEntry)[];
  env: NodeJS.ProcessEnv;
  deadlines: Deadlines;
  secrets: Redactor;
  repairTool?: Supervision["repairTool"];
  onRoutes(routes: Routes): void;
}

export interface Launch {
  capabilities: JsonObject;
  emit: Emit;
  /** Earlier copies go first: they may hold a port or a lock. */
  after: Promise<unknown>;
}

/** A server that has asked something, and is still not listed after this long, is taken to be waiting for the answer. */
const BLOCKED_MS = 1000;
/** A search waits for a slow start, and Codex and the official SDK give up on a call after 60 s. */
const LONGEST_START_MS = 45_000;

/** Starts the servers side by side. */
export function startFleet(
  { servers, env, deadlines, secrets, repairTool, onRoutes }: FleetOptions,
  { capabilities, emit, after }: Launch,
): Fleet {
  const guests = new Set<Guest>();
  const prefixes = prefixesOf(servers.map(({ key }) => key));
  let routes = routesOf([]);
  let isReady = false;

  const upstreams = servers.map(({ key, entry, offers, startMs = 0, callMs = deadlines.callMs }) => {
    const own = { ...deadlines, answerMs: Math.max(deadlines.answerMs, startMs), callMs };
    const liaison = liaisonFor(() => server, capabilities, guests);
    const server: Supervised = supervise({
      key,
      entry,
      offers,
      env,
      deadlines: own,
      emit,
      liaison,
      after,
      repairTool,
      onChange,
    });
    return {
      server,
      liaison,
      startMs,
      prefix: prefixes.get(key) ?? key,
      forward: forwardTo(server, liaison, own, secrets),
    };
  });

  function onChange(reason: string): void {
    const before = routes;
    const next = routesOf(upstreams);
    const changed = {
      tools: !isEqual(before.tools, next.tools),
      prompts: !isEqual(before.prompts, next.prompts),
      resources: !isEqual([before.resources, before.resourceTemplates], [next.resources, next.resourceTemplates]),
    };
    // The search index and the footprint are kept for as long as the array is the same.
    routes = changed.tools ? next : { ...next, tools: before.tools };
    if (changed.tools) for (const fields of renamings(routes.tools, before.tools)) emit("repair", fields);
    onRoutes(routes);
    // No client has been given a listing yet, so none needs telling.
    if (!isReady) return;
    for (const list of ["tools", "resources", "prompts"] as const) {
      if (changed[list]) for (const { connection } of guests) void connection.notify({ list, reason });
    }
  }

  async function awaitFirstStarts(): Promise<void> {
    const silent = new Set(upstreams.map(({ server }) => server));
    const starts = [...silent].map((server) => server.started().then(() => silent.delete(server)));
    await within(deadlines.waitMs, Promise.all(starts));
    isReady = true;
    const reason = `It has not answered within ${deadlines.waitMs / 1000} s. Its tools are added when it does, but a client that has connected gets none of its instructions.`;
    for (const { key } of silent) emit("upstream", { server: key, state: "late", reason });
  }

  const ready = awaitFirstStarts();
  const startedOrBlocked = upstreams.map(({ server, liaison }) =>
    Promise.race([server.started(), liaison.hasAsked.then(() => within(BLOCKED_MS, server.started()))]),
  );
  return {
    capabilities,
    upstreams,
    guests,
    routes: () => routes,
    ready,
    opened: Promise.race([ready, Promise.all(startedOrBlocked)]),
    started: Promise.all(
      upstreams.map(({ server, startMs }) => within(Math.min(startMs, LONGEST_START_MS), server.started())),
    ),
    async close() {
      await Promise.all(upstreams.map(({ server }) => server.close()));
    },
  };
}
