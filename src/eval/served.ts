/** What the server under evaluation serves in each mode. It is learnt once, before anything is spent. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { loadConfig } from "../mock/load.ts";
import { levelled } from "../model/calls.ts";
import type { ModeName } from "../modes/modes.ts";
import { searchableTools } from "../rig/searchable.ts";
import type { Chosen } from "../rig/setting-table.ts";
import { resolveSettings, serverNameOf } from "../rig/settings.ts";
import { keyed } from "../system/groups.ts";
import { canonical } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import { CALL_READ_TOOL, CALL_TOOL, gatewayName } from "../toolset/names.ts";
import type { Tool, ToolDefinition } from "../toolset/types.ts";

export interface ServedTool {
  /** The name that it is listed under, then any other that it answers to. */
  names: [string, ...string[]];
  definition: ToolDefinition;
  /** `denied` by `--allow` or `--deny`, or `absent` until a response of the mock adds it. */
  state: "served" | "denied" | "absent";
}

export interface Served {
  mode: ModeName;
  /** What the server is started with. */
  chosen: Chosen;
  topK: number;
  everyTool: ServedTool[];
  searchTool: string;
  /** The names of the tools that modes add. */
  rigTools: string[];
  instructions?: string;
  /** Changes whenever a tool, an answer of the mock or a setting does. */
  digest: string;
  /** Our name for a tool that a client shows under a name of its own. */
  nameOf(shown: string, description?: string): string | undefined;
}

export function digestOf(value: unknown): string {
  return createHash("sha256").update(canonical(value)).digest("hex").slice(0, 12);
}

export async function learnServed(given: Chosen, modes: readonly ModeName[]): Promise<Served[]> {
  const config = given.config === undefined ? undefined : await loadConfig(given.config);
  const absent = config?.tools.filter(({ script }) => script.absent).map(({ listed }) => listed) ?? [];
  const listings = new Map<string, readonly Tool[]>();

  /** Only `gateway` renames, so real servers need not be started for each mode. */
  async function listing(chosen: Chosen): Promise<readonly Tool[]> {
    const key = canonical([chosen.mode === "gateway", chosen.allow, chosen.deny]);
    const known = listings.get(key);
    if (known) return known;
    const { tools, absentServers } = await searchableTools(resolveSettings(chosen, {}));
    if (absentServers.length > 0)
      throw new UserError(`${series(absentServers, "and")} gave no tools, so no run would be fair. Nothing was spent.`);
    listings.set(key, tools);
    return tools;
  }

  const all: Served[] = [];
  for (const mode of modes) {
    const chosen = { ...given, mode };
    const { searchToolName: searchTool, topK } = resolveSettings(chosen, {});
    const permitted = new Set((await listing(chosen)).map(({ definition }) => definition.name));
    const listed = await listing({ ...chosen, allow: undefined, deny: undefined });
    const target = config?.name ?? serverNameOf(chosen, {});
    const everyTool = [
      ...listed.map(
        ({ definition, longName }): ServedTool => ({
          names: [definition.name, ...(longName === undefined ? [] : [longName])],
          definition,
          state: permitted.has(definition.name) ? "served" : "denied",
        }),
      ),
      ...absent.map(
        (tool): ServedTool => ({
          names: [mode === "gateway" ? gatewayName(tool, target) : tool.definition.name],
          definition: tool.definition,
          state: "absent",
        }),
      ),
    ];
    const rigTools = [searchTool, CALL_TOOL, CALL_READ_TOOL];
    const digest = digestOf([
      { ...chosen, config: undefined, upstream: undefined },
      everyTool.map(({ definition }) => definition),
      given.config && readFileSync(given.config, "latin1").replaceAll("\r\n", "\n"),
    ]);
    const { instructions } = config ?? {};
    all.push({
      mode,
      chosen,
      topK,
      everyTool,
      searchTool,
      rigTools,
      instructions,
      digest,
      nameOf: namer(everyTool, rigTools),
    });
  }
  return all;
}

/** Clients add a prefix and change punctuation. One that cuts a long name still leaves the description. */
function namer(tools: readonly ServedTool[], rigTools: readonly string[]): Served["nameOf"] {
  const wordsOf = (name: string): string[] => levelled(name).split("_").filter(Boolean);
  const names = [...rigTools, ...tools.map(({ names: [name] }) => name)];
  const byWords = keyed(names, (name) => wordsOf(name).join("_"));
  const byDescription = keyed(tools, ({ definition }) => String(definition.description));
  return (shown, description) => {
    const words = wordsOf(shown);
    const alike = words.map((_, from) => byWords.get(words.slice(from).join("_"))).find(Boolean);
    const described = description ? (byDescription.get(description) ?? []).map(({ names: [name] }) => name) : [];
    if (described.length === 1) return described[0];
    return alike?.find((name) => shown.endsWith(name)) ?? alike?.[0];
  };
}
