import { jsonText } from "../../events/describe.ts";
import { isEqual } from "../../match/match.ts";
import { isObject, own } from "../../system/json.ts";

/** One way in which two JSON values differ. */
export interface JsonChange {
  kind: "removed" | "added" | "changed";
  /** `properties.city.pattern` */
  path: string;
  from?: unknown;
  to?: unknown;
}

export function diffJson(from: unknown, to: unknown, path: readonly string[] = []): JsonChange[] {
  const at = path.join(".");
  if (isEqual(from, to)) return [];
  if (from === undefined) return [{ kind: "added", path: at, to }];
  if (to === undefined) return [{ kind: "removed", path: at, from }];
  if (isObject(from) && isObject(to)) {
    const keys = new Set([...Object.keys(from), ...Object.keys(to)]);
    return [...keys].flatMap((key) => diffJson(own(from, key), own(to, key), [...path, key]));
  }
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length) {
    const isReordered = from.every((item) => to.includes(item)) && to.every((item) => from.includes(item));
    return isReordered ? [] : from.flatMap((item, index) => diffJson(item, to[index], [...path, String(index)]));
  }
  return [{ kind: "changed", path: at, from, to }];
}

/** `- properties.city.pattern: "^[A-Z]"` */
export function describeChange({ kind, path, from, to }: JsonChange): string {
  if (kind === "changed") return `~ ${path}: ${jsonText(from, 60)} became ${jsonText(to, 60)}`;
  return kind === "added" ? `+ ${path}: ${jsonText(to, 60)}` : `- ${path}: ${jsonText(from, 60)}`;
}
