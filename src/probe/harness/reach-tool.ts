import type { LogEvent } from "../../events/log-event.ts";
import type { ModeName } from "../../modes/modes.ts";
import type { JsonObject } from "../../system/json.ts";
import { sleep } from "../../system/time.ts";
import { DEFAULT_SEARCH_TOOL } from "../../toolset/names.ts";
import { callsTo } from "./canary.ts";
import { type Player, sibling } from "./player.ts";
import { eventsNamed, type ServerLog } from "./test-server.ts";

/** How long a client gets to fetch a listing that has changed. A real model takes about as long to think. */
export const RELIST_MS = 3000;
/** The pauses before each further call, for a client that has fetched the new listing but is slow to take it in. */
const PAUSES_MS = [1000, 3000];

export interface Reached {
  /** Whether its definition got to the model, in any way. */
  found: boolean;
  /** Whether the server then got a call to it. */
  called: boolean;
}

/** Finds one tool and calls it as a model would in this mode, through the server's search if it is not listed. */
export async function reachTool(
  model: Player,
  serverLog: ServerLog,
  mode: ModeName,
  name: string,
  args: JsonObject,
): Promise<Reached> {
  const outcome = async (found: boolean): Promise<Reached> => ({
    found,
    called: callsTo(await serverLog.events(), name).length > 0,
  });
  const listed = await model.find(name);
  const search = listed || mode === "full" ? undefined : await model.find(DEFAULT_SEARCH_TOOL);
  if (!search) {
    await model.call(listed, args);
    return outcome(listed !== undefined);
  }

  const found = (await model.call(search, { query: name })).text.includes(name);
  if (!found) return outcome(false);
  if (mode === "dispatch") await model.call(await model.find("call_tool"), { name, arguments: args });
  else {
    const call = async (): Promise<unknown> =>
      model.call((await model.find(name)) ?? sibling(search, DEFAULT_SEARCH_TOOL, name), args);
    await call();
    const isPending = async (): Promise<boolean> => mode === "dynamic" && !(await outcome(true)).called;
    // Some clients take in a changed listing only between one request and the next.
    if (await isPending()) await call();
    for (const pauseMs of PAUSES_MS) {
      if (!(await isPending()) || !wasListed(await serverLog.events(), name)) break;
      await sleep(pauseMs);
      await call();
    }
  }
  return outcome(true);
}

export function wasListed(events: readonly LogEvent[], tool: string): boolean {
  return eventsNamed(events, "list_tools").some(({ tools }) => tools?.includes(tool));
}
