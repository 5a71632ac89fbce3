/** Counts how many of a server's tools the client fetched, and how many of them the model can use. */
import { catalogTools } from "../../catalog/source.ts";
import type { LogEvent } from "../../events/log-event.ts";
import { levelled } from "../../model/calls.ts";
import type { ModelRequest } from "../../model/types.ts";
import type { Chosen } from "../../rig/setting-table.ts";
import type { Probe } from "../scenario.ts";
import { hasServerPrefix } from "./player.ts";
import { eventsNamed } from "./test-server.ts";

export interface Delivery {
  /** The size of the whole listing, or null when the client never asked for it. */
  listed: number | null;
  bytes: number | null;
  delivered: number;
  pages: number;
  names: string[];
}

/** How much of the listing the client fetched before its first call, after which the listing may have changed. */
export function deliveryIn(events: readonly LogEvent[]): Delivery {
  const firstCall = events.findIndex(({ event }) => event === "call_tool");
  const pages = eventsNamed(firstCall === -1 ? events : events.slice(0, firstCall), "list_tools");
  return {
    listed: pages[0]?.tool_count ?? null,
    bytes: pages[0]?.bytes ?? null,
    delivered: pages.reduce((most, page) => Math.max(most, page.delivered_count ?? 0), 0),
    pages: pages.reduce((most, page) => Math.max(most, page.page ?? 0), 0),
    names: [...new Set(pages.flatMap((page) => page.tools ?? []))],
  };
}

/** Which of the model's tools are the server's: those with its prefix or, in a client that adds none, with its names. */
export function serverTools(shown: readonly string[], served: readonly string[]): string[] {
  const prefixed = shown.filter(hasServerPrefix);
  if (prefixed.length > 0) return prefixed;
  const names = new Set(served.map(levelled));
  return shown.filter((name) => {
    const parts = levelled(name).split("_");
    return parts.some((_, from) => names.has(parts.slice(from).join("_")));
  });
}

/** Serves some of the catalog, and counts the tools that reach the model. */
export async function measureReach(
  probe: Probe,
  settings: Chosen & { tools: number },
): Promise<Delivery & { reachable: number; protocol: string | null; first: ModelRequest; events: LogEvent[] }> {
  const label = `${settings.tools} tools, page size ${settings.pageSize}`;
  const { value, first, events } = await probe.run({ label, settings }, (model) => model.names());
  const served = catalogTools(settings.tools).map(({ definition }) => definition.name);
  return {
    ...deliveryIn(events),
    reachable: new Set(serverTools(value, served)).size,
    protocol: eventsNamed(events, "initialize").at(-1)?.protocol ?? null,
    first,
    events,
  };
}
