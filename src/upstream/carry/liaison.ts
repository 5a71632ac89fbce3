import type { Connected } from "../../connect/connect.ts";
import type { StandIn } from "../../connect/sdk-client.ts";
import { isEqual } from "../../match/match.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { pending } from "../../system/pending.ts";
import type { Carried, Carrier } from "../../toolset/carrier.ts";
import { INTERNAL_ERROR, METHOD_NOT_FOUND, RpcError } from "../../toolset/errors.ts";
import type { Supervised } from "../supervisor.ts";
import { type Call, type Callers, callersOf, type Guest } from "./callers.ts";
import { levelOf, passes, setLevel } from "./log-level.ts";
import { LIST_ROOTS, rootsFor } from "./roots.ts";
import { type Subscriptions, subscriptionsAt } from "./subscriptions.ts";

/** Stands for the front's clients before one real server, and takes what it says to the client that it is for. */
export interface Liaison extends StandIn {
  readonly callers: Callers;
  readonly subscriptions: Subscriptions;
  /** Settles when the server first asks something. */
  readonly hasAsked: Promise<void>;
  /** Readies the server for a call, and adds that to `callers`. */
  admit(call: Call): Promise<void>;
  /** Puts a question that is known to be for this call. Throws `RpcError`. */
  ask(call: Call, question: Carried, withdrawn?: AbortSignal): Promise<JsonObject>;
  /** Tells a server that has just started what its clients had told the one before. */
  restore(server: Connected): void;
  setLevel(): Promise<unknown> | undefined;
  rootsChanged(): void;
}

/** How long a call waits for one that may be another client's, so that it is clear whom the server then speaks to. */
const PATIENCE_MS = { ifItMay: 250, ifItAsks: 2000 };
const UNCLEAR =
  "Calls of several clients that cannot be told apart are running, so it is not known whom to ask. Make the call again.";

/** `guests` are the clients of this server. If it is told of any `capabilities`, there is only one. */
export function liaisonFor(server: () => Supervised, capabilities: JsonObject, guests: ReadonlySet<Guest>): Liaison {
  const callers = callersOf(guests);
  const roots = rootsFor(server, callers);
  const subscriptions = subscriptionsAt(() => server().client());
  const asked = pending();
  let patienceMs = Object.keys(capabilities).length > 0 ? PATIENCE_MS.ifItMay : 0;

  function expectLogs(): void {
    patienceMs ||= PATIENCE_MS.ifItMay;
  }

  async function ask(call: Call, question: Carried, withdrawn?: AbortSignal): Promise<JsonObject> {
    requireCapability(capabilities, question);
    requireCapability(call.guest.peer.capabilities, question);
    return callers.ask(call, inEra(question, call.guest), withdrawn);
  }

  /** A client that is behind slows the server, unless that would hold up another. Then it goes without. */
  function tell(carrier: Carrier | undefined, notice: Carried): void {
    if (!carrier?.backlog() || callers.isAllBehind()) carrier?.notify(notice);
  }

  function passLog(notice: Carried): void {
    const owner = callers.owner();
    const level = notice.params?.level;
    if (owner) {
      expectLogs();
      if (owner !== "unclear" && passes(level, levelOf(owner))) tell(owner.context.carrier, notice);
      return;
    }
    for (const { connection, logLevel = "debug" } of guests) {
      if (passes(level, logLevel)) tell(connection.carrier?.(), notice);
    }
  }

  function passUpdate({ method, params: { _meta, ...params } = {} }: Carried): void {
    const meta = Object.entries(isObject(_meta) ? _meta : {}).filter(([key]) => !key.endsWith("/subscriptionId"));
    const notice = { method, params: { ...params, ...(meta.length > 0 && { _meta: Object.fromEntries(meta) }) } };
    for (const [{ connection }, uri] of subscriptions.subscribersOf(String(params.uri))) {
      const carrier = connection.carrier?.();
      if (carrier && !carrier.backlog()) carrier.notify(notice);
      else void connection.notify({ resourceUpdated: uri });
    }
  }

  return {
    capabilities,
    callers,
    subscriptions,
    hasAsked: asked.promise,
    ask,
    rootsChanged: () => (capabilities.roots ? roots.changed() : undefined),
    setLevel() {
      expectLogs();
      return setLevel(server().client(), guests);
    },
    restore(client) {
      subscriptions.renew(client);
      void setLevel(client, guests);
    },

    async admit(call) {
      const { guest, context } = call;
      const level = context.carrier?.logLevel;
      if (level && level !== "off") {
        if (!guest.logLevel || !passes(level, guest.logLevel)) guest.logLevel = level;
        expectLogs();
      }
      const levelSet = setLevel(server().client(), guests);
      if (levelSet) await levelSet;
      if (roots.isDue(guest.peer)) {
        call.roots = await callers.ask(call, LIST_ROOTS).catch(() => undefined);
        context.signal.throwIfAborted();
      }
      // The server has one set of roots, which must not change under another client's call.
      const clashes = (other: Call): boolean => Boolean(call.roots && other.roots && !isEqual(call.roots, other.roots));
      const turn = callers.admit(call, (other) => (clashes(other) ? Number.POSITIVE_INFINITY : patienceMs));
      if (turn) await turn;
      if (call.roots) roots.give(call.roots);
      const settling = roots.settling();
      if (settling) await settling;
    },

    async answer(question, withdrawn) {
      requireCapability(capabilities, question);
      asked.resolve();
      const [guest] = guests;
      const standing = guest?.connection.carrier?.();
      if (question.method === LIST_ROOTS.method) return roots.answer(standing, withdrawn);
      patienceMs = PATIENCE_MS.ifItAsks;
      const owner = callers.owner();
      if (owner === "unclear") throw new RpcError(INTERNAL_ERROR, UNCLEAR);
      if (owner) return ask(owner, question, withdrawn);
      if (standing) return standing.request(question, withdrawn);
      throw new RpcError(
        INTERNAL_ERROR,
        "The client speaks 2026-07-28, so it can be asked only during one of its calls.",
      );
    },

    hear(notice) {
      if (notice.method === "notifications/message") passLog(notice);
      else if (notice.method === "notifications/resources/updated") passUpdate(notice);
      else if (capabilities.elicitation) for (const { connection } of guests) tell(connection.carrier?.(), notice);
    },
  };
}

/** https://modelcontextprotocol.io/specification/2025-11-25/client/elicitation#capabilities */
function requireCapability(capabilities: JsonObject, { method, params = {} }: Carried): void {
  const [name = ""] = method.split("/");
  const declared = Object.hasOwn(capabilities, name) ? capabilities[name] : undefined;
  if (!isObject(declared)) throw new RpcError(METHOD_NOT_FOUND, `The client has not declared ${name}.`);
  const parts = {
    "elicitation by URL": name === "elicitation" && params.mode === "url" && !declared.url,
    "elicitation by form": name === "elicitation" && params.mode !== "url" && declared.url && !declared.form,
    "sampling with tools": name === "sampling" && (params.tools ?? params.toolChoice) && !declared.tools,
  };
  const [lacking] = Object.entries(parts).find(([, isLacking]) => isLacking) ?? [];
  if (lacking) throw new RpcError(METHOD_NOT_FOUND, `The client has not declared ${lacking}.`);
}

/** The handshake revisions require an id of an elicitation by URL, which a 2026-07-28 server does not give. */
function inEra(question: Carried, { peer }: Guest): Carried {
  if (peer.isModern || question.params?.mode !== "url") return question;
  return { ...question, params: { elicitationId: crypto.randomUUID(), ...question.params } };
}
