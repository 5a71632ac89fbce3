/**
 * Finds by experiment which tools make a client give up a whole listing. Each group of suspects is served as an entry of
 * its own, beside a plain tool: where that one vanishes, the group holds a culprit.
 */

import { type Place, placeText } from "../../clients/rules/place.ts";
import { groups } from "../../system/groups.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { pointerTo } from "../../system/pointer.ts";
import type { EraListed, ListedServer, ListedTool } from "../../toolset/listed-server.ts";
import type { Difference } from "../../toolset/treatment.ts";
import { learnNames } from "./names-shown.ts";
import type { Runner } from "./run-servers.ts";

/** Says of each group of definitions whether it takes its listing down. */
export type Experiment = (sets: readonly (readonly JsonObject[])[]) => Promise<boolean[]>;

const WITNESS = { name: "witness", description: "A plain tool.", inputSchema: { type: "object", properties: {} } };
const MOST_ENTRIES = 12;
const MOST_ROUNDS = 5;
const MOST_DISSECTED = 3;

export function experimentOn(probe: Runner, server: ListedServer): Experiment {
  const holding = (era: EraListed | undefined, tools: readonly JsonObject[]): EraListed | undefined => {
    const [page = {}] = era?.pages ?? [];
    const { nextCursor, ...lastPage } = page;
    return (
      era && { ...era, pages: [{ ...(typeof nextCursor === "string" ? lastPage : page), tools: [WITNESS, ...tools] }] }
    );
  };
  return async (sets) => {
    const entries = sets.map((tools, at) => ({
      key: `part${at}`,
      handshake: holding(server.handshake, tools),
      modern: holding(server.modern, tools),
    }));
    const names = await learnNames(probe, `looking for the culprit in ${server.key}`, entries);
    return [...names.values()].map(([witness]) => witness?.[1] === undefined);
  };
}

/**
 * Each culprit with what is wrong with it, or "server" if even a plain tool is lost. `suspicions` only order the search:
 * one tool is tried for each kind of flaw, and stands for the others with that flaw.
 */
export async function findCulprits(
  isDeadly: Experiment,
  tools: readonly ListedTool[],
  suspicions: (tool: ListedTool) => Difference[],
): Promise<Map<ListedTool, Difference[]> | "server"> {
  const test = (sets: readonly (readonly ListedTool[])[]): Promise<boolean[]> =>
    isDeadly(sets.map((group) => group.map(({ definition }) => definition)));
  const kindOf = (tool: ListedTool): string => [...new Set(suspicions(tool).map(({ rule }) => rule))].join();
  const kinds = groups(tools.filter(kindOf), kindOf).slice(0, MOST_ENTRIES - 2);
  const tried = new Set(kinds.flat());
  const others = tools.filter((tool) => !tried.has(tool));
  const [isServer, areOthers, ...byKind] = await test([[], others, ...kinds.map((alike) => alike.slice(0, 1))]);
  if (isServer) return "server";

  const culprits = new Map(
    kinds
      .filter((_, at) => byKind[at])
      .flat()
      .map((tool) => [tool, suspicions(tool)]),
  );
  let suspects = [...(areOthers ? [others] : []), ...kinds.filter((alike, at) => !byKind[at] && alike.length > 1)];
  for (let round = 0; round < MOST_ROUNDS && suspects.length > 0; round++) {
    const ways = Math.max(2, Math.floor(MOST_ENTRIES / suspects.length));
    const sets = suspects.flatMap((group) => split(group, ways)).slice(0, MOST_ENTRIES);
    const verdicts = await test(sets);
    const deadly = sets.filter((_, at) => verdicts[at]);
    for (const [tool] of deadly.filter(({ length }) => length === 1)) if (tool) culprits.set(tool, []);
    suspects = deadly.filter(({ length }) => length > 1);
  }

  const unexplained = [...culprits].filter(([, flaws]) => flaws.length === 0);
  for (const [at, [tool]] of unexplained.entries()) {
    culprits.set(tool, [refusedField(at < MOST_DISSECTED ? await dissect(isDeadly, tool.definition) : [])]);
  }
  return culprits;
}

function split<T>(items: readonly T[], ways: number): T[][] {
  const size = Math.ceil(items.length / ways);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** The one field without which the listing gets through. Empty when there is no such field. */
async function dissect(isDeadly: Experiment, definition: JsonObject): Promise<Place> {
  const schema = isObject(definition.inputSchema) ? definition.inputSchema : {};
  const keys = (value: unknown, kept: readonly string[]): string[] =>
    Object.keys(isObject(value) ? value : {}).filter((key) => !kept.includes(key));
  const places = [
    ...keys(definition, ["name", "inputSchema"]).map((key) => [key]),
    ...keys(schema, ["type", "properties"]).map((key) => ["inputSchema", key]),
    ...keys(schema.properties, []).map((key) => ["inputSchema", "properties", key]),
  ];
  for (const some of split(places, Math.ceil(places.length / MOST_ENTRIES)).slice(0, MOST_ROUNDS)) {
    const cure = some[(await isDeadly(some.map((place) => [without(definition, place)]))).indexOf(false)];
    if (cure) return cure;
  }
  return [];
}

function without(object: JsonObject, [key = "", ...deeper]: readonly string[]): JsonObject {
  const { [key]: inner, ...rest } = object;
  return deeper.length > 0 && isObject(inner) ? { ...rest, [key]: without(inner, deeper) } : rest;
}

function refusedField(place: Place): Difference {
  const what = place.length > 0 ? placeText(place) : "its definition";
  const fix =
    place.length > 0
      ? `Respell or remove ${what}: without it the listing gets through.`
      : "Simplify this tool's definition.";
  return {
    change: "dropped",
    rule: "breaks-listing",
    path: pointerTo(place),
    message: `the client cannot take ${what}`,
    fix,
  };
}
