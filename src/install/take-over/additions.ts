/** Puts the rules for a front into a client's settings, and takes them out. */
import * as z from "zod";
import { json, withItem, withoutItem, withValue } from "../../client-config/formats/json.ts";
import { UserError } from "../../system/user-error.ts";
import { textsAt, valueAt } from "../../system/value-at.ts";
import type { Draft } from "./draft.ts";

const EMPTY = /^\s*(\{\s*\}\s*)?$/;

export const fileAdditionSchema = z.union([
  z.object({ file: z.string(), path: z.array(z.string()), item: z.string() }),
  z.object({ file: z.string(), path: z.array(z.string()), key: z.string(), value: z.string() }),
  z.object({ file: z.string(), text: z.string() }),
]);

export type FileAddition = z.infer<typeof fileAdditionSchema>;

/** Says whether it changed anything: a rule that the user already has is theirs, and must outlive an undo. */
export function add(draft: Draft, addition: FileAddition): boolean {
  const { file } = addition;
  const text = draft.text(file);
  if ("text" in addition) {
    if (text !== null) throw new UserError(`${file} belongs to another entry of this name. Pick one with --name.`);
    draft.set(file, addition.text);
    return true;
  }
  const held = valueAt(draft.read(file), addition.path);
  const isList = "item" in addition;
  if (held !== undefined && (typeof held !== "object" || held === null || Array.isArray(held) !== isList)) {
    throw new UserError(
      `Cannot add a rule to ${file}: its ${addition.path.join(".")} must be ${isList ? "a list" : "an object"}.`,
    );
  }
  if ("item" in addition) {
    if (textsAt(held).includes(addition.item)) return false;
    draft.set(file, withItem(text ?? "", addition.path, addition.item));
  } else {
    if (valueAt(held, [addition.key]) !== undefined) return false;
    draft.set(file, withValue(text ?? "", addition.path, addition.key, addition.value));
  }
  return true;
}

/**
 * A file's text without these rules. A list, an object or the file goes with its last rule, unless it was there and empty
 * `before`: one that had rules then may have had them from the take-over of another config, since undone.
 */
export function withoutAdditions(
  text: string | null,
  additions: readonly FileAddition[],
  before: string | null,
): string | null {
  if (text === null || additions.some((addition) => "text" in addition && addition.text === text)) return null;
  const original = json.parse(before ?? "");
  let rest = text;
  for (const addition of additions.toReversed()) {
    if ("text" in addition) continue;
    const { path } = addition;
    rest = "item" in addition ? withoutItem(rest, path, addition.item) : json.remove(rest, path, [addition.key]);
    for (let depth = path.length; depth > 0; depth--) {
      const held = "value" in original ? valueAt(original.value, path.slice(0, depth)) : undefined;
      if (held === undefined || Object.keys(held ?? {}).length > 0)
        rest = json.removeContainer(rest, path.slice(0, depth));
    }
  }
  return additions.length > 0 && EMPTY.test(rest) && (before === null || !EMPTY.test(before)) ? null : rest;
}
