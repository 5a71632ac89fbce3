import { isObject, type JsonObject } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { clip, count } from "../system/words.ts";
import type { Connected, RequestOptions } from "./connect.ts";
import { ConnectError } from "./errors.ts";

export const LIST_METHODS = {
  tools: "tools/list",
  resources: "resources/list",
  resourceTemplates: "resources/templates/list",
  prompts: "prompts/list",
} as const;

export type ListKind = keyof typeof LIST_METHODS;

export interface WalkOptions extends RequestOptions {
  /**
   * An empty cursor is valid, but servers that cannot leave a field out end with one. With this it is tried, and its
   * page counts only if it holds something new.
   * https://modelcontextprotocol.io/specification/2026-07-28/server/utilities/pagination
   */
  followsEmptyCursor?: boolean;
}

/** So many pages in a row with nothing new, each under a fresh cursor, are taken for a listing that never ends. */
const MOST_IDLE_PAGES = 1000;

/**
 * Each page of a listing, with its definitions exactly as they crossed the wire.
 * An empty cursor ends it, unless `followsEmptyCursor`. Throws `ConnectError` when a cursor comes round again or the listing passes 200,000 entries.
 */
export async function* walkPages(
  server: Pick<Connected, "request">,
  kind: ListKind,
  options?: WalkOptions,
): AsyncGenerator<JsonObject[]> {
  const method = LIST_METHODS[kind];
  const issue = (text: string): ConnectError => new ConnectError("refused", `The server's ${method} ${text}.`);
  const cursors = new Set<string>();
  const names = new Set<unknown>();
  let total = 0;
  let idlePages = 0;
  for (let cursor: string | undefined; ; ) {
    const asked = server.request(method, cursor === undefined ? undefined : { cursor }, options);
    const result: JsonObject = await (cursor === "" ? asked.catch(() => ({})) : asked);
    const page: unknown = result[kind];
    const isNew = (item: unknown): boolean => isObject(item) && !names.has(item.uri ?? item.name);
    if (cursor === "" && !(Array.isArray(page) && page.some(isNew))) return;
    if (!Array.isArray(page)) throw issue(`result has no "${kind}" array`);
    total += page.length;
    if (total > LIMITS.tools) throw issue(`goes past the limit of ${count(LIMITS.tools)} entries`);
    const definitions = page.filter(isObject);
    yield definitions;

    const next = result.nextCursor;
    if (typeof next !== "string" || (next === "" && (!options?.followsEmptyCursor || cursors.has(next)))) return;
    if (cursors.has(next)) throw issue(`loops: the cursor ${JSON.stringify(clip(next, 80))} came twice`);
    const known = names.size;
    for (const { name, uri } of definitions) names.add(uri ?? name);
    idlePages = names.size > known ? 0 : idlePages + 1;
    if (idlePages >= MOST_IDLE_PAGES) throw issue(`gave ${count(MOST_IDLE_PAGES)} pages in a row with nothing new`);
    cursors.add(next);
    cursor = next;
  }
}

/** A whole listing, and how many pages it took. */
export async function listAll(
  server: Pick<Connected, "request">,
  kind: ListKind,
  options?: WalkOptions,
): Promise<{ items: JsonObject[]; pages: number }> {
  const pages: JsonObject[][] = [];
  for await (const page of walkPages(server, kind, options)) pages.push(page);
  return { items: pages.flat(), pages: pages.length };
}
