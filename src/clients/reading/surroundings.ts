/** What the settings around an entry say of it, in the terms that several clients share. */
import { isAbsolute, relative, sep } from "node:path";
import { realPath } from "../../system/fs/real-path.ts";
import { isObject, own } from "../../system/json.ts";
import { valueAt } from "../../system/value-at.ts";
import type { Source } from "../guards/obstacles.ts";
import type { Rulebook } from "../guards/types.ts";
import type { EntryReading, Flaw, ToolFilter } from "./types.ts";

/** A server that a setting outside its entry keeps from starting. */
export function switchedOff(message: string): EntryReading {
  return { isOff: true, flaws: [{ severity: "warning", code: "switched_off", message }] };
}

/** `lists` are the lists of servers that outrank this one. */
export function shadowed(name: string, lists: readonly Source[], how = "which takes its place"): Flaw[] {
  const other = lists.find(({ value }) => valueAt(value, [name]) !== undefined);
  const message = `${other?.file} has a server of the same name, ${how} in this folder.`;
  return other ? [{ severity: "warning", code: "shadowed", message }] : [];
}

export function allowList(key: string, allows: ((tool: string) => boolean) | undefined): ToolFilter[] {
  return allows ? [{ source: `Its ${key}`, at: [key], hides: (tool) => !allows(tool), isAimed: true }] : [];
}

export function denyList(key: string, names: readonly string[] = []): ToolFilter[] {
  return names.length > 0 ? allowList(key, (tool) => !names.includes(tool)) : [];
}

/** A client does not show its model a tool that a rule denies outright. */
export function deniedByRules(book: Rulebook | undefined, server: string, source: string): ToolFilter[] {
  if (!book) return [];
  const isDenied = (key: string, name: string): boolean => book.decide(key, { name }) === "deny";
  // A rule that holds for a tool of any server is most often meant for one of the client's own.
  const isAimed =
    isDenied(server, "any") || book.patterns(server).some((name) => isDenied(server, name) && !isDenied("\0", name));
  return [{ source, hides: (tool) => isDenied(server, tool), isAimed }];
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(realPath(folder), realPath(path));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** An entry laid over those of the same name in the lists below it, key by key. */
export function layered(name: string, below: readonly Source[], written: unknown): unknown {
  const merge = (base: unknown, over: unknown): unknown => {
    if (!isObject(base) || !isObject(over)) return over ?? base;
    const keys = Object.keys({ ...base, ...over });
    return Object.fromEntries(keys.map((key) => [key, merge(own(base, key), own(over, key))]));
  };
  return [...below.map(({ value }) => valueAt(value, [name])), written].reduce(merge);
}
