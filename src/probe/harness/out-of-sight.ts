/** Signs that a server's tools are not lost, but behind a search, or in a form, that the scripted model cannot drive. */
import type { LogEvent } from "../../events/log-event.ts";
import { objectsIn } from "../../model/apis/reading.ts";
import { fullName, levelled } from "../../model/calls.ts";
import type { ModelRequest } from "../../model/types.ts";
import { deliveryIn, serverTools } from "./delivery.ts";

interface Run {
  first?: ModelRequest;
  events: readonly LogEvent[];
}

/** The model's tools that are not the server's, and how many of the server's it has or lacks. */
function sight({ first, events }: Run): { others: string[]; seen: number; unseen: number } {
  const { names } = deliveryIn(events);
  const shown = first?.tools.map(fullName) ?? [];
  const known = new Set(serverTools([...shown, ...(first?.finder ? first.deferred : [])], names));
  return { others: shown.filter((name) => !known.has(name)), seen: known.size, unseen: names.length - known.size };
}

/** Names the search, when some tools that the client fetched are missing and it offers one that we do not know. */
export function unknownSearch(run: Run): string | undefined {
  const { first } = run;
  if (!first) return undefined;
  const isHosted = objectsIn(first.body.tools).some(
    ({ type, execution }) => type === "tool_search" && execution !== "client",
  );
  if (first.finder ? isHosted : first.deferred.length > 0) return "a search that the model's API runs";
  const { others, unseen } = sight(run);
  if (first.finder || unseen <= 0) return undefined;
  const search = others.find((name) => /tool/i.test(name) && /search|find|discover|look_?up|load|list/i.test(name));
  return search && `the client's ${search}`;
}

/** Whether the prompt's text names the tools that the client fetched, while the API is offered none of them. */
export function toolsInText(run: Run): boolean {
  const { first, events } = run;
  const { names } = deliveryIn(events);
  if (!first || first.finder || names.length === 0 || sight(run).seen > 0) return false;
  // A client may rewrite names, and describe only the first of many tools.
  const text = levelled(first.text);
  return names.slice(0, 2).every((name) => text.includes(levelled(name)));
}

/** The tools that the model got, when none of those that the client fetched is among them. */
export function toolsInstead(run: Run): string[] {
  const { others, seen, unseen } = sight(run);
  return seen === 0 && unseen > 0 ? others : [];
}
