import type { LoggingLevel } from "@modelcontextprotocol/client";
import type { JsonObject } from "../../system/json.ts";
import { type Pending, pending } from "../../system/pending.ts";
import { within } from "../../system/time.ts";
import type { Carried, Peer } from "../../toolset/carrier.ts";
import { INTERNAL_ERROR, RpcError } from "../../toolset/errors.ts";
import type { CallContext, Connection } from "../../toolset/types.ts";

/** A client of the front. */
export interface Guest {
  readonly connection: Connection;
  peer: Peer;
  /** The least severe log messages that it has asked for. */
  logLevel?: LoggingLevel;
}

/** A client's request to a real server. */
export interface Call {
  readonly guest: Guest;
  readonly context: CallContext;
  /** How many of its questions the client has yet to answer. */
  asking: number;
  onAnswered?(): void;
  /** The roots that a 2026-07-28 client gave for it. */
  roots?: JsonObject;
}

/**
 * The calls that one server is working on. Nothing in a server's question or log message says which call it is for,
 * so that is worked out from these.
 */
export interface Callers {
  readonly running: ReadonlySet<Call>;
  remove(call: Call): void;
  /** Adds a call, once each one at work that may be another client's has ended, or has had the time that it is given. */
  admit(call: Call, patienceMs: (other: Call) => number): Promise<void> | undefined;
  /** The call that a message must be for; `unclear` if it may be for either of two clients. */
  owner(): Call | "unclear" | undefined;
  /** Puts a question to a call's client. Meanwhile the call counts as at rest. */
  ask(call: Call, question: Carried, withdrawn?: AbortSignal): Promise<JsonObject>;
  /** Whether everyone who could be sent a message is behind in reading. */
  isAllBehind(): boolean;
  /** While they are: settles when that may have changed. */
  backlog(): Promise<unknown> | undefined;
}

export function callersOf(guests: ReadonlySet<Guest>): Callers {
  const running = new Set<Call>();
  const watchers = new Set<Pending<void>>();
  const mayDiffer = (a: Call, b: Call): boolean => a !== b && (a.guest !== b.guest || a.guest.peer.isAnonymous);
  const atWork = (): Call[] => [...running].filter(({ asking }) => asking === 0);

  function changed(): void {
    for (const watcher of watchers) watcher.resolve();
  }

  /** Settles when a call begins, ends or asks, or with one of these. */
  async function nextChange(ms: number, ...others: Promise<void>[]): Promise<void> {
    const watcher = pending();
    watchers.add(watcher);
    await within(ms, Promise.race([watcher.promise, ...others]));
    watchers.delete(watcher);
  }

  /** It runs for each read from the server, so it stops at the first who is keeping up. */
  function backlogs(): Promise<void>[] | undefined {
    const all: Promise<void>[] = [];
    for (const { context } of running) {
      const backlog = context.carrier?.backlog();
      if (!backlog) return undefined;
      all.push(backlog);
    }
    for (const { connection } of running.size > 0 ? [] : guests) {
      const carrier = connection.carrier?.();
      const backlog = carrier?.backlog();
      if (backlog) all.push(backlog);
      else if (carrier) return undefined;
    }
    return all.length > 0 ? all : undefined;
  }

  return {
    running,
    remove(call) {
      running.delete(call);
      changed();
    },
    admit(call, patienceMs) {
      const since = performance.now();
      function tryNow(): Promise<void> | undefined {
        call.context.signal.throwIfAborted();
        let mostMs = 0;
        for (const other of running) {
          if (other.asking === 0 && mayDiffer(call, other)) mostMs = Math.max(mostMs, patienceMs(other));
        }
        const leftMs = since + mostMs - performance.now();
        if (mostMs > 0 && leftMs > 0) return nextChange(Math.min(leftMs, 1000)).then(tryNow);
        // In the same step as the look, or all who waited would go at once.
        running.add(call);
        changed();
        return undefined;
      }
      return tryNow();
    },
    owner() {
      const working = atWork();
      const [first, ...others] = working.length > 0 ? working : running;
      return first && others.some((other) => mayDiffer(first, other)) ? "unclear" : first;
    },
    async ask(call, question, withdrawn) {
      const { carrier } = call.context;
      if (!carrier) throw new RpcError(INTERNAL_ERROR, "There is no client to ask.");
      call.asking++;
      changed();
      try {
        return await carrier.request(question, withdrawn);
      } finally {
        call.asking--;
        call.onAnswered?.();
      }
    },
    isAllBehind: () => backlogs() !== undefined,
    backlog() {
      const all = backlogs();
      return all && nextChange(Number.POSITIVE_INFINITY, ...all);
    },
  };
}
