import { isDeepStrictEqual } from "node:util";
import { applyPatch, structuredPatch } from "diff";
import { isObject } from "../system/json.ts";
import { type ConfigText, hasContainer, saysTheSame, tryParseConfig } from "./config-text.ts";
import { launchIn } from "./entry-form.ts";

export interface Reverted {
  config: ConfigText;
  /** Servers that we replaced or removed and cannot restore, because someone has added another of the same name. */
  taken: string[];
}

/**
 * Takes our edit, from `before` to `after`, out of the config as it is `now`, and keeps what others changed since.
 * If nobody changed anything, the result is `before` itself.
 */
export function revert(before: ConfigText, after: ConfigText, now: ConfigText): Reverted {
  if (now.text === after.text || now.text === before.text) return { config: before, taken: [] };

  const names = [...new Set([...before.servers.keys(), ...after.servers.keys()])];
  const differs = (name: string, other: ConfigText): boolean =>
    !isDeepStrictEqual(before.servers.get(name), other.servers.get(name));
  const touched = names.filter((name) => differs(name, after) && differs(name, now));
  const isFree = (name: string): boolean =>
    !now.servers.has(name) || startsTheSame(now.servers.get(name), after.servers.get(name));
  const undone = touched.filter(isFree);
  const returning = undone.filter((name) => before.servers.has(name));

  // If any removed server comes back, all restored servers are appended afresh, to keep their old order.
  const keepsPlace = returning.every((name) => now.servers.has(name));
  let config = now.without(undone.filter((name) => !(keepsPlace && returning.includes(name))));
  for (const name of returning) config = config.withCopy(name, before);
  if (!hasContainer(before)) config = config.withoutEmptyContainer();

  // Undoing line by line also restores order, spacing and comments. It is used only if it parses to the same value.
  const patched = patch(before, after, now);
  const fits = patched && saysTheSame(patched, config) && hasContainer(patched) === hasContainer(config);
  return {
    config: fits ? patched : config,
    taken: touched.filter((name) => before.servers.has(name) && !isFree(name)),
  };
}

/** Whether two entries start one program, whatever options a client or the user has added to one of them. */
export function startsTheSame(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return false;
  const [one, other] = [launchIn(a), launchIn(b)];
  return one.command === other.command && one.args[0] === other.args[0];
}

function patch(before: ConfigText, after: ConfigText, now: ConfigText): ConfigText | undefined {
  const hunks = structuredPatch("", "", after.text, before.text, "", "", { context: 1, maxEditLength: 4000 });
  const text = hunks && applyPatch(now.text, hunks, { autoConvertLineEndings: false });
  return typeof text === "string" ? tryParseConfig(now.target, text) : undefined;
}
