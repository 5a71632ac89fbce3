import type { DataPath } from "../../data/issues.ts";
import { isEqual } from "../../match/match.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { Unwrapped } from "./envelope.ts";

const LISTS = ["tools", "prompts", "resources", "resourceTemplates"];
const ADDS = Object.entries({ addTools: "tools", addPrompts: "prompts", addResources: "resources" });
/** The keys that lead from an entry to its responses. */
const TURNS = ["cases", "response", "responses"];

/**
 * Declares each entry that a response defines in place, as in `addTools: [{ name: "later" }]`: it joins the end of its
 * list with `absent: true`, where it is checked and built like any other. The same definition may stand in many places.
 */
export function withInlineEntries(outer: Unwrapped): Unwrapped {
  const { config } = outer;
  if (!isObject(config)) return outer;
  const found = new Map<string, { entry: JsonObject; path: DataPath }[]>();
  const path: PropertyKey[] = [];

  function visit(step: PropertyKey, value: unknown, look: (object: JsonObject) => void): void {
    if (typeof value !== "object" || value === null) return;
    path.push(step);
    if (Array.isArray(value)) for (let at = 0; at < value.length; at++) visit(at, value[at], look);
    else if (isObject(value)) look(value);
    path.pop();
  }

  function search(holder: JsonObject): void {
    for (const key of TURNS) visit(key, holder[key], search);
    for (const [key, list] of ADDS) if (holder[key]) visit(key, holder[key], (entry) => declare(list, entry));
  }

  function declare(list: string, entry: JsonObject): void {
    const entries = found.get(list) ?? [];
    if (entries.some((other) => other.entry.name === entry.name && isEqual(other.entry, entry))) return;
    entries.push({ entry, path: [...path] });
    found.set(list, entries);
    search(entry);
  }

  for (const list of LISTS) visit(list, config[list], search);
  if (found.size === 0) return outer;

  const whole = { ...config };
  const starts = new Map<unknown, number>();
  for (const [list, entries] of found) {
    const written = config[list] ?? [];
    if (!Array.isArray(written)) continue;
    starts.set(list, written.length);
    whole[list] = written.concat(entries.map(({ entry }) => ({ ...entry, absent: true })));
  }
  return {
    config: whole,
    pathInFile(inWhole) {
      const [list, at, ...below] = inWhole;
      const inline = found.get(String(list))?.[Number(at) - (starts.get(list) ?? Infinity)];
      return outer.pathInFile(inline ? [...inline.path, ...below] : inWhole);
    },
  };
}
