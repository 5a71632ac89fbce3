import { type Emit, eventFields } from "../events/schema.ts";
import { forModel } from "../modes/marks.ts";
import { warn } from "../system/terminal/print.ts";
import type { Source, Tool } from "../toolset/types.ts";
import { applyMode } from "./apply-mode.ts";
import { type Settings, serverNameOf } from "./settings.ts";
import { openSource } from "./source.ts";

export interface Searchable {
  tools: readonly Tool[];
  /** The name that the source gave a tool, where `gateway` mode or a shortening lists another. */
  sourceName(name: string): string;
  /** The real servers that should have given tools, and did not. */
  absentServers: string[];
}

/** The tools that a server with these settings would search, under the names that it would give. */
export async function searchableTools(settings: Settings, given?: Source): Promise<Searchable> {
  const absent = new Set<string>();
  const emit: Emit = (event, fields) => {
    warnOfUpstreams(event, fields);
    if (event !== "upstream") return;
    const { server, state } = eventFields.upstream.parse(fields);
    if (state === "ready") absent.delete(server);
    else if (state !== "skipped") absent.add(server);
  };
  const source = given ?? (await openSource({ ...settings, record: undefined }, emit));
  try {
    // Only `gateway` renames. The other modes search what `full` lists.
    const mode = settings.mode === "gateway" ? "gateway" : "full";
    const served = await applyMode(source, { ...settings, mode }, serverNameOf(settings, source), emit);
    const toolset = served.open({ notify: async () => {}, listedAgain: async () => {}, emit });
    await toolset.ready?.();
    const listed = toolset.list();
    const tools = forModel(mode === "gateway" ? listed.slice(1) : listed);
    const names = new Map(
      tools.map(({ definition: { name }, longName }) => [name, longName ?? toolset.sourceName?.(name) ?? name]),
    );
    toolset.close?.();
    for (const { origin } of tools) if (origin) absent.delete(origin.server);
    return { tools, sourceName: (name) => names.get(name) ?? name, absentServers: [...absent] };
  } finally {
    await source.close?.();
  }
}

/** A server is tried again while a slow command runs, and fails again. */
const warned = new Set<string>();

const warnOfUpstreams: Emit = (event, fields) => {
  if (event === "warning") warn(eventFields.warning.parse(fields).reason);
  if (event !== "upstream") return;
  const { server, state, reason } = eventFields.upstream.parse(fields);
  const message = `The tools of ${server} are left out: ${reason ?? state}`;
  if (state === "ready" || warned.has(message)) return;
  warned.add(message);
  warn(message);
};
