import { openingFlaws, pageFlaws } from "../../clients/rules/sdk-listing.ts";
import type { WriteOptions } from "../../system/fs/write-file.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { LIMITS } from "../../system/limits.ts";
import { paint, plain } from "../../system/terminal/print.ts";
import { count, plural } from "../../system/words.ts";
import { type EraListed, type ListedServer, type ListedTool, listedTools } from "../../toolset/listed-server.ts";
import { SEPARATOR } from "../../toolset/names.ts";
import { type Repaired, repairTool } from "../../toolset/repair/repair.ts";
import { isTooDeep } from "../../toolset/repair/subschemas.ts";
import { diffLines, diffText } from "./diff.ts";
import { writeTools } from "./out-file.ts";

export interface Fixed {
  /** The diff by tool, safe for a terminal. */
  text: string;
  json: JsonObject;
  /** The servers as they would be with the repairs, under their own names and with their own pages. */
  servers: ListedServer[];
}

/** Writes every server's definitions to `out` as one config, with each repair that keeps their meaning. */
export function writeFixed(servers: readonly ListedServer[], out: string, writing: WriteOptions = {}): Fixed {
  const done = new Map<JsonObject, Repaired>();
  const repair = (sent: JsonObject): Repaired => {
    const repaired = done.get(sent) ?? repairTool(sent);
    done.set(sent, repaired);
    return repaired;
  };
  const written = new Map<string, JsonObject>();
  const changed: { server: string; tool: string; repairs: string[]; diff: string[] }[] = [];
  const leftOut: { server: string; tool: string | null; reason: string }[] = [];

  for (const server of servers) {
    if (server.failure) leftOut.push({ server: server.key, tool: null, reason: "it could not be listed" });
    for (const { name, definition: sent } of toolsOfBothEras(server)) {
      const prefix = server.prefix ?? (servers.length > 1 ? server.key : undefined);
      const tool = prefix === undefined ? name : prefix + SEPARATOR + name;
      const reason = written.has(tool) ? "an earlier tool has its name" : whyUnwritable(sent);
      if (reason) {
        leftOut.push({ server: server.key, tool, reason });
        continue;
      }
      const { definition, repairs } = repair(sent);
      written.set(tool, servers.length > 1 ? { ...definition, name: tool } : definition);
      if (repairs.length > 0) changed.push({ server: server.key, tool, repairs, diff: diffLines(sent, definition) });
    }
  }
  // With no server's answer there is nothing to write, and an earlier file is worth more than an empty one.
  const isWritten = servers.some(({ failure }) => !failure);
  if (isWritten) writeTools(out, [...written.values()], writing);

  const summary = isWritten
    ? `Wrote ${plural(written.size, "tool")} to ${out}, ${count(changed.length)} of them repaired.`
    : `Did not write ${out}.`;
  const diffs = changed.map(
    ({ tool, repairs, diff }) => `${paint("bold", plain(tool))}: ${repairs.join(", ")}\n${diffText(diff)}\n`,
  );
  const notes = leftOut.map(({ server, tool, reason }) => plain(`Left out ${tool ?? server}: ${reason}.`));
  if (isWritten && servers.some(hasFlawAroundTools)) {
    notes.push(
      plain(
        `${out} holds definitions alone. Judging it will not show what is found below about the server's pages or capabilities.`,
      ),
    );
  }
  return {
    text: [...diffs, plain(summary), ...notes].join("\n"),
    json: {
      out: isWritten ? out : null,
      tools: written.size,
      repaired: changed.map((entry) => ({ ...entry, diff: entry.diff.join("\n") })),
      left_out: leftOut,
    },
    servers: servers.map((server) => ({
      ...server,
      ...(server.handshake && { handshake: repairEra(server.handshake, repair) }),
      ...(server.modern && { modern: repairEra(server.modern, repair) }),
    })),
  };
}

function hasFlawAroundTools({ handshake, modern }: ListedServer): boolean {
  return [handshake, modern].some((era) => {
    if (!era) return false;
    const { opening, pages } = era;
    const declaresTools = isObject(opening.capabilities) && isObject(opening.capabilities.tools);
    const hasCursor = pages.some((page) => page.nextCursor !== undefined);
    return !declaresTools || hasCursor || [...openingFlaws(opening), ...pages.flatMap(pageFlaws)].length > 0;
  });
}

/** Of a tool that both eras list, the older era's definition is the one that is meant for every client. */
function toolsOfBothEras(server: ListedServer): ListedTool[] {
  const older = listedTools(server, false);
  const names = new Set(older.map(({ name }) => name));
  return [...older, ...listedTools(server, true).filter(({ name }) => !names.has(name))];
}

function whyUnwritable(definition: JsonObject): string | undefined {
  if (typeof definition.name !== "string" || definition.name === "") return "it has no name";
  return isTooDeep(definition) ? `it nests deeper than a config may, which is ${LIMITS.nesting} levels` : undefined;
}

function repairEra(era: EraListed, repair: (sent: JsonObject) => Repaired): EraListed {
  const pages = era.pages.map((page) =>
    Array.isArray(page.tools)
      ? { ...page, tools: page.tools.map((sent: unknown) => (isObject(sent) ? repair(sent).definition : sent)) }
      : page,
  );
  return { ...era, pages };
}
