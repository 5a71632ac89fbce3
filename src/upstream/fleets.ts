import type { Emit } from "../events/schema.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { warn } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import type { Peer } from "../toolset/carrier.ts";
import type { Guest } from "./carry/callers.ts";
import type { Fleet, Launch } from "./fleet.ts";

/**
 * Gives each client its servers. A server is told once what its client can do, keeps one set of roots, and does not
 * say which call a question is for. So a client that can be asked gets copies of its own, and the others share one set.
 */
export interface Fleets {
  /** Its fleet, started if need be. Call it for each request. */
  use(guest: Guest): Fleet;
  /** The same, after its `peer` has changed. */
  reconsider(guest: Guest): Fleet;
  /** The fleet that it last used. */
  of(guest: Guest): Fleet | undefined;
  leave(guest: Guest): void;
  close(): Promise<void>;
}

const OWN_SERVERS = "MCP_UPSTREAM_OWN_SERVERS";
/** With no client by then, the shared servers start anyway, so that their faults show. */
const SPARE_AFTER_MS = 1000;
/** To make room, a client that has been idle for this long loses its copies, until its next request. */
const IDLE_MS = 60_000;

/** How many clients may have servers of their own. */
export function mostOwnFrom(env: NodeJS.ProcessEnv): number {
  const text = env[OWN_SERVERS]?.trim() || "8";
  if (/^\d{1,6}$/.test(text)) return Number(text);
  throw new UserError(`${OWN_SERVERS} is ${JSON.stringify(text)}. Use a whole number of clients, such as 8.`);
}

export function fleetsOf(start: (launch: Launch) => Fleet, mostOwn: number, emit: Emit): Fleets {
  const latest = new WeakMap<Guest, Fleet>();
  /** Each with when it was last used. */
  const own = new Map<Fleet, number>();
  const leaving = new Set<Promise<void>>();
  const spare = setTimeout(sharedFleet, SPARE_AFTER_MS);
  let shared: Fleet | undefined;
  let isSharedUsed = false;
  let hasWarned = false;
  let isClosed = false;

  function launch(capabilities: JsonObject, to: Emit): Fleet {
    clearTimeout(spare);
    const fleet = start({ capabilities, emit: to, after: Promise.all(leaving) });
    if (isClosed) retire(fleet);
    return fleet;
  }

  function retire(fleet: Fleet): void {
    own.delete(fleet);
    fleet.guests.clear();
    const left = fleet.close().finally(() => leaving.delete(left));
    leaving.add(left);
  }

  function sharedFleet(): Fleet {
    shared ??= launch({}, emit);
    return shared;
  }

  function makeRoom(): boolean {
    if (own.size < mostOwn) return true;
    const isBusy = ({ upstreams }: Fleet): boolean =>
      upstreams.some(({ liaison }) => liaison.callers.running.size > 0 || !liaison.subscriptions.isEmpty());
    const [oldest] = [...own].filter(([fleet]) => !isBusy(fleet)).sort((a, b) => a[1] - b[1]);
    if (!oldest || performance.now() - oldest[1] < IDLE_MS) return false;
    retire(oldest[0]);
    return true;
  }

  function ownFleet(guest: Guest, capabilities: JsonObject): Fleet {
    if (shared && !isSharedUsed) {
      retire(shared);
      shared = undefined;
    }
    const fleet = launch(capabilities, guest.connection.emit);
    own.set(fleet, performance.now());
    return fleet;
  }

  function leave(guest: Guest): void {
    const fleet = latest.get(guest);
    if (!fleet?.guests.delete(guest)) return;
    if (own.has(fleet)) retire(fleet);
    else for (const { liaison } of fleet.upstreams) liaison.subscriptions.drop(guest);
  }

  function reconsider(guest: Guest): Fleet {
    const before = latest.get(guest);
    const wanted = merged(before?.capabilities ?? {}, declaredFor(guest.peer));
    const isCurrent = before?.guests.has(guest);
    if (before && isCurrent && covers(before.capabilities, wanted)) return before;
    if (before && own.has(before)) leave(guest);
    // A client that says more than it did at first must not leave a second copy of each server behind.
    if (isCurrent && before === shared && before?.guests.size === 1 && mostOwn > own.size) isSharedUsed = false;
    const wantsOwn = Object.keys(wanted).length > 0;
    const fleet = wantsOwn && makeRoom() ? ownFleet(guest, wanted) : sharedFleet();
    if (fleet === shared) isSharedUsed = true;
    if (fleet === shared && wantsOwn && mostOwn > 0 && !hasWarned) {
      hasWarned = true;
      warn(
        `${mostOwn} clients have servers of their own (${OWN_SERVERS}). Further ones share servers that cannot ask them for roots, input or sampling.`,
      );
    }
    if (fleet !== before) leave(guest);
    latest.set(guest, fleet);
    fleet.guests.add(guest);
    if (before && fleet !== before) {
      void fleet.ready.then(() => guest.connection.notify({ list: "tools", reason: "its servers were started anew" }));
    }
    return fleet;
  }

  return {
    of: (guest) => latest.get(guest),
    reconsider,
    leave,
    use(guest) {
      const fleet = latest.get(guest);
      if (!fleet?.guests.has(guest)) return reconsider(guest);
      if (own.has(fleet)) own.set(fleet, performance.now());
      return fleet;
    },
    async close() {
      isClosed = true;
      clearTimeout(spare);
      for (const fleet of [...own.keys(), shared]) if (fleet) retire(fleet);
      await Promise.all(leaving);
    },
  };
}

/** A 2026-07-28 client tells of no change to its roots, but we notice one and tell the server. */
function declaredFor({ capabilities, isModern }: Peer): JsonObject {
  return isModern && capabilities.roots ? merged(capabilities, { roots: { listChanged: true } }) : capabilities;
}

function merged(a: JsonObject, b: JsonObject): JsonObject {
  const both = Object.entries(b).map(([key, value]) => [
    key,
    isObject(a[key]) && isObject(value) ? { ...a[key], ...value } : value,
  ]);
  return { ...a, ...Object.fromEntries(both) };
}

function covers(has: unknown, wanted: unknown): boolean {
  if (!isObject(wanted)) return !wanted || Boolean(has);
  return isObject(has) && Object.entries(wanted).every(([key, value]) => covers(has[key], value));
}
