import { isObject, type JsonObject, own } from "./json.ts";

/** What lies at the end of a path of keys, if anything. */
export function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((parent, key) => (isObject(parent) ? own(parent, key) : undefined), root);
}

/** The object there, or else an empty one. */
export function objectAt(root: unknown, ...path: string[]): JsonObject {
  const value = valueAt(root, path);
  return isObject(value) ? value : {};
}

/** The items of the list there. A lone value counts as a list of one. */
export function listAt(root: unknown, ...path: string[]): unknown[] {
  return [valueAt(root, path) ?? []].flat();
}

export function textsAt(root: unknown, ...path: string[]): string[] {
  return listAt(root, ...path).filter((item) => typeof item === "string");
}
