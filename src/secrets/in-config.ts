import { isObject, quotedJson } from "../system/json.ts";
import { labelAt } from "./in-data.ts";
import { isSecretName, isSettingName, isUnnamedSecret, reachByName } from "./names.ts";
import { findSecrets } from "./places.ts";
import { isPath, isUuid, looksRandom } from "./values.ts";

/** The keys under which clients keep a server's variables and headers. */
const VALUE_TABLES = /^(?:env|environment|headers|http_headers)$/;
/** It names a variable, and holds no value. */
const REFERENCE = /^(?:\$\{(?:env:)?\w+\}|\{env:\w+\})$/;

/**
 * The secrets in a server's entry, or in a whole config of any client, that should be hidden wherever they are repeated.
 * With `guess: false`, only those that a name, place or shape gives away: a model at work needs the ids among the rest.
 */
export function secretsInConfig(config: unknown, { guess = true } = {}): string[] {
  const secrets = new Set<string>();
  const settings = new Set<string>();

  function walk(value: unknown, name: string, isInTable: boolean): void {
    if (Array.isArray(value)) value.forEach((item, at) => void walk(item, labelAt(value, at, name), isInTable));
    else if (isObject(value)) {
      for (const [key, inner] of Object.entries(value)) walk(inner, key, VALUE_TABLES.test(name));
    } else if (typeof value === "string" || (typeof value === "number" && isSecretName(name))) {
      if (/user(?:name)?$/i.test(name)) settings.add(String(value));
      for (const secret of secretsInValue(
        name,
        String(value),
        guess ? (isInTable ? "table" : "elsewhere") : "no guess",
      ))
        secrets.add(secret);
    }
  }

  walk(config, "", false);
  // A password that is also the user's name is hidden only in its place.
  return [...secrets].filter((secret) => !settings.has(secret) && !REFERENCE.test(secret));
}

/**
 * The secrets in one configured value: all of it, or parts. One from a variable, or in a table of variables or
 * headers, is a secret unless it looks like a plain setting.
 */
export function secretsInValue(
  name: string,
  value: string,
  where: "variable" | "table" | "elsewhere" | "no guess",
): string[] {
  const quoted = quotedJson(value);
  if (isObject(quoted) || Array.isArray(quoted)) {
    return [
      ...(isSecretName(name) ? [value] : []),
      ...secretsInConfig(/header/i.test(name) ? { headers: quoted } : quoted, { guess: where !== "no guess" }),
    ];
  }
  // One argument is one value, whatever it holds: `--password=a;b`, `-e NAME=a b`, `--header "Name: a"`.
  const isTable = /^(?:-e|--env|-H|--header)$/.test(name);
  const [, inner, rest] = (isTable ? /^([\w-]+)[=:] ?(.*)$/s : /^(--?[\w-]+)=(.*)$/s).exec(value) ?? [];
  if (inner && rest && !isSecretName(name))
    return secretsInValue(inner, rest, isTable && where === "elsewhere" ? "table" : where);

  const found = findSecrets(value, "config");
  const parts = found.filter(({ reach }) => reach === "everywhere").map(({ start, end }) => value.slice(start, end));
  const reach = reachByName(name, value, "config");
  const isWhole = reach
    ? reach === "everywhere"
    : (where === "variable" || where === "table") &&
      found.length === 0 &&
      isUnnamedSecret(name, value, { isFromVariable: where === "variable" });
  if (isWhole) parts.push(value);
  if (/cookie$/i.test(name)) parts.push(...(value.match(/(?<==)[^;\s]{8,}/g) ?? []));
  // These flags also take ports, packages and folders.
  if (/^-[pPa]$/.test(name) && /^(?=.*[A-Z])(?=.*[\d!#$%*])[^/\\\s]{8,}$/.test(value)) parts.push(value);
  if (/^(?:-u|--user|--auth)$/.test(name)) parts.push(...(/(?<=^[^:]+:)(?!\d+$).+/.exec(value) ?? []));
  return where === "no guess" || (isSettingName(name) && !value.includes("://"))
    ? parts
    : [...parts, ...unnamedKeys(value)];
}

/** A key may be an argument by itself, or a step in an address. A digest or a commit that pins a version is none. */
function unnamedKeys(value: string): string[] {
  const [, flag = "", rest = value] = /^([\w-]+)=(.*)$/s.exec(value) ?? [];
  if (isSettingName(flag) && !rest.includes("://")) return [];
  const tail = /^(?:https?:\/\/|(?=[\w.-]+[.:]\w+\/))[^/?#]*(.*)$/is.exec(rest)?.[1];
  const candidates = tail?.split(/[/?&=#]/) ?? (isPath(rest) ? [] : [rest]);
  return candidates.filter(
    (part) => /^[\w+/=%~.-]{16,}$/.test(part) && !/\.[a-z]{2,4}$/.test(part) && (isUuid(part) || looksRandom(part)),
  );
}
