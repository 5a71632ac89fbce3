/** Which of the user's tools each of a client's names stands for. */
import { fullName, levelled } from "../../model/calls.ts";
import { groups } from "../../system/groups.ts";
import { type EraListed, type ListedServer, type ListedTool, listedTools } from "../../toolset/listed-server.ts";
import type { Trial } from "../harness/trial.ts";
import { learnNames } from "../own/names-shown.ts";
import { metModern, type Runner } from "../own/run-servers.ts";

export interface ToolNames {
  shown: Map<string, ListedTool>;
  /** The tools that the model was not seen to get. */
  unseen: ListedTool[];
}

/** For a client that does not name what it holds back: a run with marked descriptions loads every tool. */
export async function namesByMarks(runner: Runner, servers: readonly ListedServer[]): Promise<ToolNames> {
  const labels = [...(await learnNames(runner, "descriptions marked", servers)).values()].flatMap((each) => [...each]);
  // A label is a count and a name. Of two tools with one name, a hit can only mean the first.
  const shown = new Map(labels.flatMap(([tool, label]) => (label?.startsWith("1 ") ? [[label.slice(2), tool]] : [])));
  return { shown, unseen: labels.flatMap(([tool, label]) => (label?.startsWith("1 ") ? [] : [tool])) };
}

/** From the names in a run's first request. Most are the server's key and the tool's own; only the rest need marks. */
export async function namesOffered(
  runner: Runner,
  servers: readonly ListedServer[],
  { first, eventsOf }: Trial<unknown>,
): Promise<ToolNames> {
  const tools = servers.flatMap((server) => listedTools(server, metModern(eventsOf.get(server.key) ?? [])));
  const offered = new Set([...first.tools.map(fullName), ...first.deferred]);
  const plainTools = unique(tools, plainNameOf);
  const shown = new Map<string, ListedTool>();
  for (const [plain, name] of unique([...offered].filter(hasPrefix), plainName)) {
    const tool = plainTools.get(plain);
    if (tool) shown.set(name, tool);
  }

  const matched = new Set(shown.values());
  const unmatched = tools.filter((tool) => !matched.has(tool));
  if (unmatched.length === 0) return { shown, unseen: [] };
  const marked = await namesByMarks(runner, groups(unmatched, ({ server }) => server.key).map(namesOnly));
  const { unseen } = marked;
  for (const [name, tool] of marked.shown) {
    // Bare and among few, a tool gets through that the client drops as it was written.
    if (offered.has(name) && !shown.has(name)) shown.set(name, tool);
    else unseen.push(tool);
  }
  return { shown, unseen };
}

/** A server with only these tools, and without their definitions, which a client may cut before the mark is read. */
function namesOnly(tools: readonly [ListedTool, ...ListedTool[]]): ListedServer {
  const [{ server }] = tools;
  const bare = tools.map(({ name }) => ({ name, inputSchema: { type: "object", properties: {} } }));
  const listing = (era: EraListed | undefined): EraListed | undefined => {
    const page = era?.pages.at(-1);
    return era && page ? { ...era, pages: [{ ...page, tools: bare }] } : era;
  };
  return { ...server, handshake: listing(server.handshake), modern: listing(server.modern) };
}

function unique<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T> {
  return new Map(groups(items, keyOf).flatMap((group) => (group.length === 1 ? [[keyOf(group[0]), group[0]]] : [])));
}

/** A client may find more tools than it will name or load at once. This knows such a hit by its plain name. */
export function unseenTool({ unseen }: ToolNames): (name: string) => ListedTool | undefined {
  const tools = unique(unseen, plainNameOf);
  return (name) => (hasPrefix(name) ? tools.get(plainName(name)) : undefined);
}

function plainName(name: string): string {
  return levelled(name.replace(/^mcp__/, "")).replace(/_+/g, "_");
}

function plainNameOf({ server, name }: ListedTool): string {
  return plainName(`${server.key}_${name}`);
}

/** A client's own tools have none, so its `web_fetch` is not taken for `fetch` of the server `web`. */
function hasPrefix(name: string): boolean {
  return name.startsWith("mcp__") || name.includes("-");
}
