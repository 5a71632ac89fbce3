/**
 * The `asListed` key of a snapshot: what the real server said in each era, before `record` repaired and merged it.
 * A tool that equals its entry under `tools` stands there as its name, so that the file holds it once and edits count.
 */
import { isEqual } from "../match/match.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import type { EraListed, Eras } from "../toolset/listed-server.ts";
import type { MockConfig } from "./config.ts";

function mapEras(eras: Eras, change: (era: EraListed) => EraListed): Eras {
  const { handshake, modern, needs } = eras;
  return {
    ...(handshake && { handshake: change(handshake) }),
    ...(modern && { modern: change(modern) }),
    ...(needs && { needs }),
  };
}

function mapTools(era: EraListed, change: (tool: unknown) => unknown[]): EraListed {
  const mapped = (page: JsonObject): JsonObject =>
    Array.isArray(page.tools) ? { ...page, tools: page.tools.flatMap(change) } : page;
  return { ...era, pages: era.pages.map(mapped) };
}

const nameOf = (tool: unknown): unknown => (isObject(tool) ? tool.name : tool);

/** Shortens a listing against the definitions and instructions that the same config serves. */
export function abbreviate(eras: Eras, served: readonly JsonObject[], instructions?: string): Eras {
  const byName = new Map(served.map((definition) => [definition.name, definition]));
  const short = (tool: unknown): unknown[] => [isEqual(tool, byName.get(nameOf(tool))) ? nameOf(tool) : tool];
  return mapEras(eras, (era) => {
    const { instructions: sent, ...rest } = era.opening;
    return mapTools({ ...era, opening: sent && sent === instructions ? rest : era.opening }, short);
  });
}

/** Undoes `abbreviate`. A name that the config no longer has is left out, and a tool added since goes on the last page. */
export function expand({ asListed: eras = {}, tools, instructions }: MockConfig): Eras {
  const served = tools.filter(({ script }) => !script.absent).map(({ listed }): JsonObject => listed.definition);
  const byName = new Map(served.map((definition) => [definition.name, definition]));
  const pages = [eras.handshake, eras.modern].flatMap((era) => era?.pages ?? []);
  const known = new Set(pages.flatMap(({ tools }) => (Array.isArray(tools) ? tools.map(nameOf) : [])));
  const added = served.filter(({ name }) => !known.has(name));
  return mapEras(eras, (short) => {
    const opening = { ...(instructions && { instructions }), ...short.opening };
    const era = mapTools({ ...short, opening }, (tool) =>
      typeof tool === "string" ? [byName.get(tool) ?? []].flat() : [tool],
    );
    const last = era.pages.at(-1);
    if (added.length === 0) return era;
    return { ...era, pages: [...era.pages.slice(0, -1), { ...last, tools: [last?.tools ?? [], added].flat() }] };
  });
}
