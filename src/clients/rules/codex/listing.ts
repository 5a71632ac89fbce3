/** What makes Codex give up on a whole server. Its Rust SDK parses each message as one. */

import { isNumber, stringifyJson } from "../../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../../system/json.ts";
import { pointerTo } from "../../../system/pointer.ts";
import { count } from "../../../system/words.ts";
import type { EraListed, ListedServer } from "../../../toolset/listed-server.ts";
import type { Difference } from "../../../toolset/treatment.ts";
import { type Place, placeText } from "../place.ts";
import { listingFlaws, pageFlaws } from "../sdk-listing.ts";

const MOST_PAGES = 100;
const MOST_TOOLS = 2_048;
const MOST_CURSOR_BYTES = 65_536;
/** Over stdio, and only in 2026-07-28. */
const MOST_MESSAGE_BYTES = 8 * 1024 * 1024;
/** Its JSON parser opens 127 objects and lists, and three of them hold the definition. */
const MOST_DEPTH = 124;

/** Unlike the TypeScript SDK, it does not look inside these. */
const UNCHECKED = /^\/(inputSchema\/|outputSchema\/|execution)/;
/** Anywhere else, it takes null for a field that is left out. */
const NEVER_NULL = /^\/(name|inputSchema|icons\/\d+(\/src|\/sizes\/\d+)?)$/;
const HALF_CHARACTER = /\p{Surrogate}/u;

function flaw(rule: string, message: string, fix: string, place: Place = []): Difference {
  return { change: "dropped", rule, path: pointerTo(place), message, fix };
}

/** What in one definition fails the listing. */
export function toolFlaws(definition: JsonObject): Difference[] {
  const flaws = listingFlaws(definition).filter(
    ({ rule, path }) => !UNCHECKED.test(path) && (rule !== "null-field" || NEVER_NULL.test(path)),
  );
  const unreadable = unreadablePart(definition, []);
  return unreadable ? [...flaws, unreadable] : flaws;
}

function unreadablePart(value: unknown, place: string[]): Difference | undefined {
  if (typeof value === "string" && HALF_CHARACTER.test(value)) {
    const fix = "Cut text between characters, never between the two halves of a surrogate pair.";
    return flaw("lone-surrogate", `${placeText(place)} holds half of a surrogate pair`, fix, place);
  }
  if (!isObject(value) && !Array.isArray(value)) return undefined;
  if (place.length >= MOST_DEPTH) {
    const message = `${place[0]} nests more than ${MOST_DEPTH - 1} objects and lists`;
    return flaw("too-deep", message, "Flatten it, or move its inner parts to $defs.", place.slice(0, 1));
  }
  for (const [key, inner] of Object.entries(value)) {
    place.push(key);
    const found = unreadablePart(key, place) ?? unreadablePart(inner, place);
    place.pop();
    if (found) return found;
  }
  return undefined;
}

/** What loses a server for which no one tool is to blame. */
export function serverFlaws(server: ListedServer, era: EraListed, tools: number): Difference[] {
  const flaws = [...keyFlaws(server.key), ...openingFlaws(era.opening, era === server.modern)];
  if (tools > MOST_TOOLS) {
    const message = `the server lists ${count(tools)} tools, and the limit is ${count(MOST_TOOLS)}`;
    flaws.push(flaw("tool-cap", message, "List fewer tools, or split them among several servers."));
  }
  if (era.pages.length > MOST_PAGES) {
    const message = `the listing has ${count(era.pages.length)} pages, and the limit is ${MOST_PAGES}`;
    flaws.push(flaw("page-cap", message, "Put more tools on a page."));
  }
  const cursors = era.pages.flatMap(({ nextCursor }) => (typeof nextCursor === "string" ? nextCursor : []));
  if (new Set(cursors).size < cursors.length) {
    const fix = "Give each page a cursor of its own, and the last page none.";
    flaws.push(flaw("repeated-cursor", "two pages of the listing have the same nextCursor", fix));
  }
  if (cursors.some((cursor) => Buffer.byteLength(cursor) > MOST_CURSOR_BYTES)) {
    flaws.push(flaw("long-cursor", `a nextCursor is over ${count(MOST_CURSOR_BYTES)} bytes`, "Shorten it."));
  }
  return [...flaws, ...(era.pages.map(resultFlaws).find((found) => found.length > 0) ?? [])];
}

/** Asked only of a listing with no other flaw, since one that is too deep cannot be measured. */
export function sizeFlaws(server: ListedServer): Difference[] {
  const isTooLarge = ({ tools }: JsonObject): boolean => Buffer.byteLength(stringifyJson(tools)) > MOST_MESSAGE_BYTES;
  if (!server.modern?.pages.some(isTooLarge)) return [];
  return [flaw("page-size", "a page of the listing is over 8 MiB", "Put fewer tools on a page.")];
}

function keyFlaws(key: string): Difference[] {
  const fix = "Give the server another key in the client's config.";
  if (key === "codex_apps") return [flaw("server-key", "the server's key is one that Codex keeps for itself", fix)];
  if (/^[\w:@/.-]+$/.test(key)) return [];
  return [flaw("server-key", "the server's key may hold only letters, digits and _ : @ / . -", fix)];
}

/** For each field: what it must be, and whether it is. */
type Demands = Record<string, [string, boolean]>;

const isText = (value: unknown): boolean => typeof value === "string";
const isAbsent = (value: unknown): boolean => value === undefined || value === null;

function unmet(where: string, demands: Demands): Difference[] {
  return Object.entries(demands).flatMap(([field, [wanted, isMet]]) =>
    isMet ? [] : flaw("wrong-type", `in ${where}, ${field} is not ${wanted}`, `Make it ${wanted}.`),
  );
}

function cacheDemands({ resultType, ttlMs, cacheScope }: JsonObject, isOptional: boolean): Demands {
  const or = (value: unknown, isRight: boolean): boolean => isRight || (isOptional && isAbsent(value));
  return {
    resultType: ["a string", isAbsent(resultType) || isText(resultType)],
    ttlMs: ["a whole number", or(ttlMs, isNumber(ttlMs) && /^-?\d+$/.test(String(ttlMs)))],
    cacheScope: ['"public" or "private"', or(cacheScope, cacheScope === "public" || cacheScope === "private")],
  };
}

function openingFlaws(opening: JsonObject, isModern: boolean): Difference[] {
  const { capabilities, instructions, serverInfo: info } = opening;
  const tools = isObject(capabilities) ? capabilities.tools : undefined;
  const isNamed = isObject(info) && isText(info.name) && isText(info.version);
  return unmet(`the result of ${isModern ? "server/discover" : "initialize"}`, {
    capabilities: ["an object", isObject(capabilities)],
    "capabilities.tools": ["an object", isAbsent(tools) || isObject(tools)],
    instructions: ["a string", isAbsent(instructions) || isText(instructions)],
    ...(isModern ? cacheDemands(opening, false) : { serverInfo: ["an object with a name and a version", isNamed] }),
  });
}

function resultFlaws(page: JsonObject): Difference[] {
  return [
    ...pageFlaws({ tools: page.tools, nextCursor: page.nextCursor ?? undefined, _meta: page._meta ?? undefined }),
    ...unmet("the listing", cacheDemands(page, true)),
  ];
}
