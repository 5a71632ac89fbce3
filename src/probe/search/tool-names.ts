/** Which of the user's tools each of a client's names stands for. */
import { fullName, levelled } from "../../model/calls.ts";
import { groups } from "../../system/groups.ts";
import { type ListedServer, type ListedTool, listedTools, withOnly } from "../../toolset/listed-server.ts";
import type { Trial } from "../harness/trial.ts";
import { learnNames } from "../own/names-shown.ts";
import { metModern, type Runner } from "../own/run-servers.ts";

export interface ToolNames {
  shown: Map<string, ListedTool>;
  /** The tools that the model was not seen to get. */
  unseen: ListedTool[];
  /** Also knows an unseen tool by its plain name: a client may find more tools than it will name or load at once. */
  toolOf(name: string): ListedTool | undefined;
}

/** Most names are the server's key and the tool's own. The rest take a run with marked descriptions. */
export async function toolNames(
  runner: Runner,
  servers: readonly ListedServer[],
  { first, eventsOf }: Trial<unknown>,
): Promise<ToolNames> {
  const tools = servers.flatMap((server) => listedTools(server, metModern(eventsOf.get(server.key) ?? [])));
  const offered = new Set([...first.tools.map(fullName), ...first.deferred]);
  // A client that prefixes names gives none to its own tools, and `web_fetch` is not `fetch` of the server `web`.
  const prefixed = [...offered].filter((name) => name.startsWith("mcp__") || name.includes("-"));
  const [plainNames, plainTools] = [unique(prefixed, plainName), unique(tools, plainNameOf)];
  const shown = new Map<string, ListedTool>();
  for (const [plain, name] of plainNames) {
    const tool = plainTools.get(plain);
    if (tool) shown.set(name, tool);
  }

  const matched = new Set(shown.values());
  const unseen: ListedTool[] = [];
  const remaining = groups(
    tools.filter((tool) => !matched.has(tool)),
    ({ server }) => server.key,
  ).map((rest) => {
    const names = new Set(rest.map(({ name }) => name));
    return withOnly((name) => names.has(name), rest[0].server);
  });
  const named = new Set([...matched].map(({ server }) => server.key));
  for (const [{ key }, labels] of remaining.length > 0
    ? await learnNames(runner, "descriptions marked", remaining)
    : []) {
    for (const [tool, label] of labels) {
      // A label is a count and a name. Of two tools with one name, a hit can only mean the first.
      const name = label?.startsWith("1 ") ? label.slice(2) : undefined;
      // A tool that gets through among few may still be past a cap among all.
      if (name !== undefined && !shown.has(name) && (offered.has(name) || !named.has(key))) shown.set(name, tool);
      else unseen.push(tool);
    }
  }
  const plainUnseen = unique(unseen, plainNameOf);
  return {
    shown,
    unseen,
    toolOf: (name) => shown.get(name) ?? (offered.has(name) ? undefined : plainUnseen.get(plainName(name))),
  };
}

function unique<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T> {
  return new Map(groups(items, keyOf).flatMap((group) => (group.length === 1 ? [[keyOf(group[0]), group[0]]] : [])));
}

function plainName(name: string): string {
  return levelled(name.replace(/^mcp__/, "")).replace(/_+/g, "_");
}

function plainNameOf({ server, name }: ListedTool): string {
  return plainName(`${server.key}_${name}`);
}
