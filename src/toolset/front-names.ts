import { createHash } from "node:crypto";
import { SEPARATOR } from "./names.ts";

/** Claude Desktop and the model APIs refuse longer names. */
const LONGEST = 64;
const HASH_LENGTH = 8;
/** A name that must be shortened keeps at least this many characters of its server's key. */
const KEY_SHARE = 20;

/**
 * Clients put our entry's key before a listed name, and the whole must still be within 64 characters, or 59 in Cursor.
 * This leaves room for `mcp__`, `__` and a key of 17 characters.
 */
const LONGEST_LISTED = 40;
const LISTABLE = new RegExp(`^[\\w-]{1,${LONGEST_LISTED}}$`);
const LISTED_HASH_LENGTH = 6;
const LISTED_KEY_SHARE = 6;
/** A word is cut to no fewer letters, which leaves `create` and `delete` whole. */
const SHORTEST_WORD = 6;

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

/**
 * Maps the name under which the front lists each tool to its item, in order. That is its `byFrontName` name, if every
 * client takes that. Otherwise it is a shorter and plainer one, and the first is kept as `longName`. The hash at its end
 * keeps it from passing to another tool when a list changes, with the approvals that a user gave it.
 */
export function byListedName<Item extends { prefix: string; name: string }>(
  items: readonly Item[],
): Map<string, Item & { longName?: string }> {
  const long = byFrontName(items);
  const listed = new Map<string, Item & { longName?: string }>();
  for (const [longName, item] of long) {
    let name = longName;
    for (let salt = 0; !LISTABLE.test(name) || (name !== longName && (long.has(name) || listed.has(name))); salt++) {
      name = `${listedStart(item)}_${hash(`${longName} ${salt}`).slice(0, LISTED_HASH_LENGTH)}`;
    }
    listed.set(name, name === longName ? item : { ...item, longName });
  }
  return listed;
}

function listedStart({ prefix, name }: { prefix: string; name: string }): string {
  const room = LONGEST_LISTED - LISTED_HASH_LENGTH - 1 - SEPARATOR.length;
  const plain = name.replace(/[^\w-]+/g, "_").replace(/^_+|_+$/g, "") || "tool";
  const key = prefix.slice(0, Math.max(LISTED_KEY_SHARE, room - plain.length)).replace(/[_-]+$/, "");
  return key + SEPARATOR + withoutMiddle(plain, room - key.length);
}

/**
 * Cuts long words short, and if that is not enough takes words out of the middle, until a name fits. The verb, which a user
 * approves by, may be any word, but is mostly the first or the last.
 */
function withoutMiddle(name: string, room: number): string {
  const words = name.split(/(?=[_-])|(?<=[a-z\d])(?=[A-Z])/);
  if (words.length > 2 * room) words.splice(room, words.length - 2 * room);
  for (let most = room; most >= SHORTEST_WORD && words.length > 1; most--) {
    const cut = words.map((word) => word.slice(0, most + (/^[_-]/.test(word) ? 1 : 0))).join("");
    if (cut.length <= room) return cut;
  }
  while (words.length > 2 && words.join("").length > room) words.splice(Math.floor((words.length - 1) / 2), 1);
  return words.join("").slice(0, room);
}

function shortenedStart({ prefix, name }: { prefix: string; name: string }): string {
  const room = LONGEST - HASH_LENGTH - 1;
  const key = prefix.slice(0, Math.max(KEY_SHARE, room - SEPARATOR.length - name.length)).replace(/_+$/, "");
  return (key + SEPARATOR + name).slice(0, room).replace(/[\ud800-\udbff]$/, "");
}

function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, HASH_LENGTH);
}
