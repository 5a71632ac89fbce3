import { isEqual } from "../../match/match.ts";
import type { JsonObject } from "../../system/json.ts";
import { type Pending, pending } from "../../system/pending.ts";
import { sleep, within } from "../../system/time.ts";
import type { Carrier, Peer } from "../../toolset/carrier.ts";
import type { Supervised } from "../supervisor.ts";
import type { Call, Callers } from "./callers.ts";

/**
 * A client's roots, for a handshake server, which may ask for them at any time and keeps them. A 2026-07-28 client can
 * be asked only within a call and tells of no change, so it is asked before each call to a server that wants them.
 * https://modelcontextprotocol.io/specification/2025-11-25/client/roots
 */
export interface Roots {
  /** `standing` reaches a handshake client outside its calls. */
  answer(standing: Carrier | undefined, withdrawn: AbortSignal): Promise<JsonObject>;
  /** Whether this client is to be asked before its call. */
  isDue(peer: Peer): boolean;
  /** Makes these the server's roots, if they are not yet. */
  give(roots: JsonObject): void;
  /** Tells the server that a handshake client has changed them. */
  changed(): void;
  /** While the server is taking in new roots: settles when a call will find them in force. */
  settling(): Promise<unknown> | undefined;
}

export const LIST_ROOTS = { method: "roots/list" };

/** How long a call waits for the server to ask for new roots, and for the client to give them. */
const EXCHANGE_MS = 1000;
/** No message says that a server has applied its roots: `server-filesystem` first looks at each folder. */
const APPLY_MS = 30;

export function rootsFor(server: () => Supervised, callers: Callers): Roots {
  let isWanted = false;
  let given: JsonObject | undefined;
  let firstGiven: Pending<JsonObject> | undefined;
  let answered: Pending<void> | undefined;
  let settling: Promise<unknown> | undefined;

  function settle(): void {
    if (answered) return;
    answered = pending();
    const applied = within(EXCHANGE_MS, answered.promise).then(async () => {
      answered = undefined;
      await sleep(APPLY_MS);
      await server()
        .client()
        ?.request("ping", undefined, { timeoutMs: EXCHANGE_MS })
        .catch(() => {});
      await sleep(APPLY_MS);
      if (settling === applied) settling = undefined;
    });
    settling = applied;
  }

  function changed(): void {
    if (isWanted) settle();
    const { started, client } = server();
    void started().then(() => client()?.notify("notifications/roots/list_changed"));
  }

  async function fetch(
    standing: Carrier | undefined,
    call: Call | undefined,
    withdrawn: AbortSignal,
  ): Promise<JsonObject> {
    if (standing && !call) settle();
    if (standing) return call ? callers.ask(call, LIST_ROOTS, withdrawn) : standing.request(LIST_ROOTS, withdrawn);
    if (given) return given;
    if (call) {
      call.roots = await callers.ask(call, LIST_ROOTS, withdrawn);
      given ??= call.roots;
      firstGiven?.resolve(given);
      return call.roots;
    }
    // The answer waits for the first call. But there can be none while the server holds back its listing for it.
    firstGiven ??= pending();
    const { promise } = firstGiven;
    const isListed = await within(
      EXCHANGE_MS,
      server()
        .started()
        .then(() => true),
    );
    return isListed ? promise : (given ?? { roots: [] });
  }

  return {
    // A client may have fallen back to the handshake since the server's question was put off.
    isDue: ({ capabilities, isModern }) =>
      isWanted && Boolean(capabilities.roots) && (isModern || (!given && firstGiven !== undefined)),
    settling: () => settling,
    changed,
    answer(standing, withdrawn) {
      isWanted = true;
      const owner = callers.owner();
      return fetch(standing, owner === "unclear" ? undefined : owner, withdrawn).finally(() => answered?.resolve());
    },
    give(roots) {
      if (isEqual(roots, given)) return;
      given = roots;
      changed();
      firstGiven?.resolve(roots);
    },
  };
}
