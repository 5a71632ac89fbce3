import { isNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject, quotedJson } from "../system/json.ts";
import { isDoubtful, isSecretName, isSettingName, isUnnamedSecret, reachByName } from "./names.ts";
import { findSecrets } from "./places.ts";
import { looksRandom } from "./values.ts";

/** The name that a field's value goes by. Variables and headers often travel as `{ name, value }`. */
export function labelOf(object: JsonObject, key: string): string {
  if (key !== "value" && key !== "Value") return key;
  const label = object.name ?? object.key ?? object.Name ?? object.Key;
  return typeof label === "string" ? label : key;
}

/** The name that an item goes by: the flag before it, the name that it is paired with, or else its list's. */
export function labelAt(list: readonly unknown[], at: number, listName: string): string {
  const [before, item] = [list[at - 1], list[at]];
  const isFlagsValue = typeof before === "string" && typeof item === "string" && !item.startsWith("-");
  if (at === 1 && list.length === 2 && typeof item === "string" && typeof before === "string") {
    if (isSecretName(before) && looksRandom(item)) return before;
  }
  return isFlagsValue && /^--?[\w-]{1,64}$/.test(before) ? before : listName;
}

/** Gives `found` each secret in a call's arguments or a result that should be hidden wherever it is repeated. */
export function collectFromData(value: unknown, found: (secret: string) => void, name = "", isInside = false): void {
  const quoted = quotedJson(value);
  if (isObject(quoted) || Array.isArray(quoted)) collectFromData(quoted, found, name, isInside);
  else if (typeof value === "string" || isNumber(value)) {
    const text = String(value);
    if (typeof value !== "string" && text.length < 6) return;
    const reach = reachByName(name, text, name.startsWith("-") ? "config" : "data");
    const isPartOfSecret =
      isInside && !reach && (/^\d{6,}$/.test(text) ? !isSettingName(name) : isUnnamedSecret(name, text));
    if (reach === "everywhere" || isPartOfSecret) found(text);
    for (const { start, end, reach } of findSecrets(text, "data")) {
      if (reach === "everywhere") found(text.slice(start, end));
    }
  } else if (Array.isArray(value)) {
    value.forEach((item, at) => void collectFromData(item, found, labelAt(value, at, name), isInside));
  } else if (isObject(value)) {
    const holdsSecrets = isInside || isSecretName(name);
    for (const [key, inner] of Object.entries(value)) collectFromData(inner, found, labelOf(value, key), holdsSecrets);
  }
}

/** Whether something in a call's arguments is hidden that may well be no secret. */
export function holdsDoubtfulSecret(value: unknown, name = ""): boolean {
  if (typeof value === "string") return isDoubtful(name, value);
  if (Array.isArray(value)) return value.some((item) => holdsDoubtfulSecret(item, name));
  return (
    isObject(value) && Object.entries(value).some(([key, inner]) => holdsDoubtfulSecret(inner, labelOf(value, key)))
  );
}
