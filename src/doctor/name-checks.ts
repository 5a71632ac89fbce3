import type { ClientConfig } from "../clients/types.ts";
import { groups } from "../system/groups.ts";
import { clip, count, plural, series } from "../system/words.ts";
import type { ConfigFinding } from "./finding.ts";

const MOST_NAMED = 5;

interface Owned {
  server: string;
  tool: string;
}

/** Findings about tool names. `tools` is the whole list, of which the message names a few. */
export type NameFinding = ConfigFinding & { tools: string[] };

/** Names that this client refuses, that several servers share, and that become one name for the model. */
export function checkNames(namesByServer: ReadonlyMap<string, readonly string[]>, client: ClientConfig): NameFinding[] {
  const all = [...namesByServer].flatMap(([server, names]) => names.map((tool) => ({ server, tool })));
  return [...refused(all, client), ...shared(all), ...merged(all, client)];
}

function refused(all: readonly Owned[], client: ClientConfig): NameFinding[] {
  const rejected = all.flatMap((owned) => {
    const reason = client.toolNameIssue?.(owned.server, owned.tool);
    return reason ? [{ ...owned, reason }] : [];
  });
  return groups(rejected, ({ server, reason }) => JSON.stringify([server, reason])).map((group) => {
    const [{ server, reason }] = group;
    const tools = group.map(({ tool }) => tool);
    const message = `${client.title} will refuse ${some(tools)}: ${reason}.`;
    return { severity: "error", code: "refused_name", server, message, tools };
  });
}

function shared(all: readonly Owned[]): NameFinding[] {
  const owners = groups(all, ({ tool }) => tool)
    .map((group) => ({ tool: group[0].tool, servers: [...new Set(group.map(({ server }) => server))] }))
    .filter(({ servers }) => servers.length > 1);
  return groups(owners, ({ servers }) => JSON.stringify(servers)).map((group) => {
    const tools = group.map(({ tool }) => tool);
    const message = `${series(group[0].servers, "and")} collide on ${plural(tools.length, "tool name")}, so the model may pick the wrong server: ${some(tools)}.`;
    return { severity: "warning", code: "name_collision", message, tools };
  });
}

function merged(all: readonly Owned[], client: ClientConfig): NameFinding[] {
  const seenAs = ({ server, tool }: Owned): string => client.modelName?.(server, tool) ?? `${server}\0${tool}`;
  return groups(all, seenAs)
    .filter((group) => group.length > 1)
    .map((group) => {
      const [first] = group;
      const tools = group.map(({ tool }) => tool);
      const isRepeat = group.every(({ server, tool }) => server === first.server && tool === first.tool);
      const message = isRepeat
        ? `It lists ${some([first.tool])} ${count(group.length)} times.`
        : `${client.title} turns ${some(tools)} into one name, ${seenAs(first)}, so only one of them can be called.`;
      return { severity: "error", code: "merged_names", server: first.server, message, tools };
    });
}

export function some(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMED).map((name) => JSON.stringify(clip(name, 200)));
  return series(names.length > MOST_NAMED ? [...shown, `${count(names.length - MOST_NAMED)} more`] : shown, "and");
}
