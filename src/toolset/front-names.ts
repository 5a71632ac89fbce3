import { createHash } from "node:crypto";
import { SEPARATOR } from "./names.ts";

/** Claude Desktop and the model APIs refuse longer tool names. */
const LONGEST = 64;
const HASH_LENGTH = 8;
/** A name that must be shortened keeps at least this many characters of its server's key. */
const KEY_SHARE = 20;

/**
 * The tool-name prefix for each server key: the key itself, if it is safe. No prefix holds `___` or ends in `_`,
 * so a name can be split in only one way, and two servers' names never collide.
 */
export function prefixesOf(keys: readonly string[]): Map<string, string> {
  const safe = (key: string): string =>
    key
      .replace(/[^\w-]+/g, "_")
      .replace(/_{3,}/g, "_")
      .replace(/_+$/, "");
  const takers = new Map<string, number>();
  for (const key of keys) takers.set(safe(key), (takers.get(safe(key)) ?? 0) + 1);
  return new Map(
    keys.map((key) => {
      const prefix = safe(key);
      const isClear = prefix !== "" && (prefix === key || takers.get(prefix) === 1);
      return [key, isClear ? prefix : `${prefix || "server"}-${hash(key)}`];
    }),
  );
}

/**
 * Maps each `prefix___name` to its item, in order. Of two items with one name, the first is kept. A name past 64
 * characters is cut short and ends in a hash of the full name, so it is the same in every run.
 */
export function byFrontName<Item extends { prefix: string; name: string }>(items: readonly Item[]): Map<string, Item> {
  const fullName = ({ prefix, name }: Item): string => prefix + SEPARATOR + name;
  const wholes = new Set(items.map(fullName));
  const seen = new Set<string>();
  const named = new Map<string, Item>();
  for (const item of items) {
    const whole = fullName(item);
    if (seen.has(whole)) continue;
    seen.add(whole);
    let name = whole;
    for (let salt = 0; name.length > LONGEST || (name !== whole && (wholes.has(name) || named.has(name))); salt++) {
      name = `${shortenedStart(item)}_${hash(salt === 0 ? whole : `${whole} ${salt}`)}`;
    }
    named.set(name, item);
  }
  return named;
}

function shortenedStart({ prefix, name }: { prefix: string; name: string }): string {
  const room = LONGEST - HASH_LENGTH - 1;
  const key = prefix.slice(0, Math.max(KEY_SHARE, room - SEPARATOR.length - name.length)).replace(/_+$/, "");
  return (key + SEPARATOR + name).slice(0, room).replace(/[\ud800-\udbff]$/, "");
}

function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, HASH_LENGTH);
}
