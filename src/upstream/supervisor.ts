import { type Connected, connect } from "../connect/connect.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { ConnectError } from "../connect/errors.ts";
import type { ListKind } from "../connect/pages.ts";
import type { ServerFacts } from "../connect/sdk-client.ts";
import type { Emit, EventFields } from "../events/schema.ts";
import { isEqual } from "../match/match.ts";
import { sleep } from "../system/time.ts";
import { messageOf } from "../system/user-error.ts";
import { RpcError } from "../toolset/errors.ts";
import type { Liaison } from "./carry/liaison.ts";
import type { Deadlines } from "./deadlines.ts";
import { fetchListings, LIST_KINDS, type Listings, NO_LISTINGS, type Repairing, withoutTaskTools } from "./listings.ts";
import { LONGEST_REST_MS, type Relisting, relisting } from "./relisting.ts";
import { SAME_FRONT, stoppedAsNested } from "./same-front.ts";

/** One real server, kept running. */
export interface Supervised {
  readonly key: string;
  /** What it listed last, even if it is down now. */
  listings(): Listings;
  /** Its client, while it is up. */
  client(): Connected | undefined;
  /** What it said of itself when it last connected. */
  facts(): ServerFacts | undefined;
  /** Why a tool that it lists, under this name of its own, is not among `listings`. */
  whyLeftOut(tool: string): string | undefined;
  /** Whether it lists this tool, and its entry's filter keeps it out. */
  withholds(tool: string): boolean;
  /** Why it is not up. */
  trouble(): string;
  /** Settles when the start in progress, if any, has succeeded or failed. */
  started(): Promise<void>;
  readonly changes: Pick<Relisting, "count" | "hurry">;
  /** Asks for a sign of life. Without one, and if `mayRestart` agrees then, the server is restarted. */
  check(client: Connected, mayRestart: () => boolean): Promise<void>;
  /** Connects anew at once, for a server that has forgotten our session. */
  reconnect(client: Connected): Promise<void>;
  close(): Promise<void>;
}

export interface Supervision {
  key: string;
  entry: ServerEntry;
  /** The entry's own tool filter. */
  offers?: (tool: string) => boolean;
  env: NodeJS.ProcessEnv;
  deadlines: Deadlines;
  emit: Emit;
  /** Further repairs for each tool that it lists. */
  repairTool?: Repairing["more"];
  liaison: Liaison;
  /** The first start waits for this. */
  after: Promise<unknown>;
  /** It came up, went down or changed a listing. */
  onChange(reason: string): void;
}

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;
/** A server that stayed up this long starts its back-off afresh. */
const STEADY_MS = 30_000;
const MOST_LOSSES_SHOWN = 5;

const CHANGED_LISTS = new Map<string, ListKind[]>([
  ["notifications/tools/list_changed", ["tools"]],
  ["notifications/resources/list_changed", ["resources", "resourceTemplates"]],
  ["notifications/prompts/list_changed", ["prompts"]],
]);

/** How long to wait before the next start, after so many failures in a row. */
export function backOffMs(failures: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
}

/** Starts a server at once, and again with back-off whenever it fails, until closed. */
export function supervise({
  key,
  entry,
  offers,
  env,
  deadlines,
  emit,
  repairTool,
  liaison,
  after,
  onChange,
}: Supervision): Supervised {
  const closing = new AbortController();
  const repairs = new Set<string>();
  const leftOut = new Map<string, string>();
  const changes = relisting({ refresh: (kinds) => live && refresh(live, kinds), onRestless }, closing.signal);
  const leaving = new Set<Promise<void>>();
  let listings = NO_LISTINGS;
  const withheld = new Set<string>();
  let live: Connected | undefined;
  /** The client of the start in progress, or `live`. */
  let newest: Connected | undefined;
  let trouble = "It is still starting.";
  let failures = 0;
  let upSince = 0;
  let lastLosses = "";
  let checking: Promise<void> | undefined;
  let starting = after.then(() => (closing.signal.aborted ? undefined : start()));

  function report(fields: Omit<EventFields<"upstream">, "server">): void {
    emit("upstream", { server: key, ...fields });
  }

  /** Each repair is logged once, however often the server is listed. */
  function logRepair(fields: Omit<EventFields<"repair">, "server">): void {
    const repair = JSON.stringify(fields);
    if (!repairs.has(repair)) emit("repair", { server: key, ...fields });
    repairs.add(repair);
  }

  async function start(): Promise<void> {
    const losses: string[] = [];
    let client: Connected | undefined;
    try {
      client = await connect(entry, {
        sdk: "v2",
        // Every server that knows the handshake takes it at once; a probe for 2026-07-28 makes some exit or hang.
        prefer: "handshake",
        env,
        timeoutMs: deadlines.answerMs,
        signal: closing.signal,
        standsFor: liaison,
        backlog: liaison.callers.backlog,
        onMended: (flaw) => logRepair({ method: "any", reason: `Mended what the TypeScript SDK refuses. ${flaw}` }),
        onNotification: (method) => changes.announce(CHANGED_LISTS.get(method) ?? []),
      });
      newest = client;
      closing.signal.throwIfAborted();
      changes.reset();
      listings = { ...NO_LISTINGS, ...(await list(client, LIST_KINDS, losses)) };
      closing.signal.throwIfAborted();
    } catch (error) {
      goDown("failed", error, client);
      return;
    }
    const up = client;
    live = up;
    upSince = performance.now();
    void up.ended.then((why) => {
      if (live === up) goDown("exited", new ConnectError("ended", `The server ${why}.`, up.stderrTail()), up);
    });
    liaison.restore(up);
    lastLosses = losses.join();
    reportReady(up, losses);
    onChange(`${key} is ready`);
    changes.announce([]);
  }

  /** Without the tools that cannot work behind the front. */
  async function list(client: Connected, kinds: readonly ListKind[], losses: string[]): Promise<Partial<Listings>> {
    function note(loss: string, tool?: string): void {
      losses.push(loss);
      if (tool !== undefined) leftOut.set(tool, loss);
    }
    if (kinds.includes("tools")) for (const known of [leftOut, withheld]) known.clear();
    const fetched = await fetchListings(client, kinds, note, { log: logRepair, more: repairTool });
    const tools = fetched.tools?.filter(({ name }) => offers?.(name) ?? true);
    for (const { name } of fetched.tools ?? []) if (offers?.(name) === false) withheld.add(name);
    return tools ? { ...fetched, tools: withoutTaskTools(tools, note) } : fetched;
  }

  function onRestless(): void {
    const pace = `so they are fetched less often, down to once in ${LONGEST_REST_MS / 1000} s`;
    if (live) reportReady(live, [`It keeps announcing changes to its lists, ${pace}.`]);
  }

  function reportReady({ protocol, pid }: Connected, losses: readonly string[]): void {
    const more = losses.length > MOST_LOSSES_SHOWN ? [`And ${losses.length - MOST_LOSSES_SHOWN} more.`] : [];
    const reason = [...losses.slice(0, MOST_LOSSES_SHOWN), ...more].join(" ") || undefined;
    report({ state: "ready", tool_count: listings.tools.length, protocol, server_pid: pid, reason });
  }

  function release(client: Connected | undefined): Promise<void> {
    const left = Promise.resolve(client?.close()).finally(() => leaving.delete(left));
    leaving.add(left);
    return left;
  }

  function goDown(state: "failed" | "exited", error: unknown, client: Connected | undefined): void {
    if (live && performance.now() - upSince >= STEADY_MS) failures = 0;
    live = undefined;
    const released = release(client);
    if (closing.signal.aborted) return;
    if (error instanceof ConnectError && stoppedAsNested(error.stderr)) {
      trouble = SAME_FRONT;
      report({ state: "skipped", reason: SAME_FRONT });
      return;
    }
    const reason = messageOf(error);
    trouble = reason;
    const retryMs = backOffMs(++failures);
    report({ state, reason, server_pid: client?.pid, retry_in_ms: retryMs });
    onChange(`${key} ${state}`);
    // The old process goes first: it may hold a port or a lock.
    Promise.all([sleep(retryMs, closing.signal), released]).then(
      () => {
        if (!closing.signal.aborted) starting = start();
      },
      () => {},
    );
  }

  async function refresh(client: Connected, kinds: readonly ListKind[]): Promise<void> {
    const losses: string[] = [];
    const fetched = await list(client, kinds, losses).catch((error: unknown) => {
      losses.push(`Its changed tools cannot be listed, so the earlier ones stay: ${messageOf(error)}`);
      return {};
    });
    if (live !== client) return;
    const next = { ...listings, ...fetched };
    const isChanged = !isEqual(next, listings);
    listings = next;
    if (losses.length > 0 && losses.join() !== lastLosses) reportReady(client, losses);
    if (kinds.includes("tools")) lastLosses = losses.join();
    if (isChanged) onChange(`${key} changed its listing`);
  }

  async function check(client: Connected, mayRestart: () => boolean): Promise<void> {
    try {
      await client.request(client.protocol < "2026" ? "ping" : "server/discover");
    } catch (error) {
      const isAlive = error instanceof RpcError || (error instanceof ConnectError && error.kind === "refused");
      if (!isAlive && live === client && mayRestart()) goDown("failed", error, client);
    }
  }

  return {
    key,
    listings: () => listings,
    client: () => live,
    trouble: () => trouble,
    started: () => starting,
    facts: () => newest,
    whyLeftOut: (tool) => leftOut.get(tool),
    withholds: (tool) => withheld.has(tool),
    changes,
    check(client, mayRestart) {
      checking ??= check(client, mayRestart).finally(() => {
        checking = undefined;
      });
      return checking;
    },
    reconnect(client) {
      // Its tools stay listed meanwhile, since `onChange` is not called.
      if (live === client) {
        live = undefined;
        report({ state: "exited", reason: "The server no longer knows our session.", retry_in_ms: 0 });
        // Other calls on the old session are about to be refused too, and must hear that, to be sent again.
        void sleep(deadlines.answerMs, closing.signal)
          .catch(() => {})
          .then(() => release(client));
        starting = start();
      }
      return starting;
    },
    async close() {
      closing.abort();
      live = undefined;
      await Promise.all([release(newest), starting]);
      await Promise.all(leaving);
    },
  };
}
