import type { ServerEntry } from "../connect/entry.ts";
import { fillEntry } from "../connect/variables.ts";
import { isSecretName, keepSecret, redactNamed } from "../events/redact.ts";
import { isNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject, quotedJson } from "../system/json.ts";

/** Values that are settings, and also ordinary words: hiding each `true` or `8080` would garble every result. */
const SETTING =
  /^(.{0,5}|production|development|staging|verbose|warning|silent|enabled|disabled|default|localhost|application\/json|text\/event-stream)$/is;

/** An entry with its variables filled in. From now on its secrets are hidden in events, errors and recordings. */
export function fillAndKeepSecrets(written: ServerEntry, env: NodeJS.ProcessEnv): ServerEntry {
  const entry = fillEntry(written, env, (name, value) => {
    if (isSecretName(name)) keepSecret(value);
  });
  keepSecretsOf(entry);
  return entry;
}

/** Hides the values of an entry's `env` or headers, and the credentials in its address or arguments. */
export function keepSecretsOf(entry: ServerEntry): void {
  for (const [name, value] of Object.entries(("command" in entry ? entry.env : entry.headers) ?? {})) {
    if (isSecretName(name) || !SETTING.test(value)) keepWithParts(value);
  }
  if ("url" in entry) keepFromAddress(entry.url);
  else entry.args?.forEach((arg, at) => void keepFromArgument(arg, entry.args?.[at - 1] ?? ""));
}

/** Arguments as logs and recordings may show them. The secret ones are also hidden wherever a server repeats them. */
export function redactArguments(args: JsonObject): JsonObject {
  keepNamed(args, false);
  const redacted = redactNamed(args);
  return isObject(redacted) ? redacted : {};
}

function keepNamed(given: unknown, isSecret: boolean): void {
  const value = (!isSecret && quotedJson(given)) || given;
  if (isObject(value) || Array.isArray(value)) {
    // Variables and headers often travel as { name, value }.
    const label = isObject(value) ? (value.name ?? value.key) : undefined;
    for (const [key, inner] of Object.entries(value)) {
      keepNamed(inner, isSecret || isSecretName(key === "value" && typeof label === "string" ? label : key));
    }
  } else if (isSecret && (typeof value === "string" || isNumber(value))) keepSecret(String(value));
}

/** A server may repeat the token without its `Bearer`, or the password without its address. */
function keepWithParts(value: string): void {
  keepSecret(value);
  keepSecret(value.trim());
  const credentials = /^(?:bearer|basic|token)\s+(\S+)\s*$/i.exec(value)?.[1];
  if (credentials) keepSecret(credentials);
  keepFromAddress(value);
}

/** `--api-key VALUE`, `--token=VALUE`, `TOKEN=VALUE`, `--header "Authorization: VALUE"` and addresses. */
function keepFromArgument(arg: string, before: string): void {
  if (/^--?[\w-]+$/.test(before) && isSecretName(before) && !arg.startsWith("-")) keepWithParts(arg);
  const [, name, value] = /^([\w-]+)\s*[=:]\s*(.+)$/s.exec(arg) ?? [];
  if (name && value && isSecretName(name)) keepWithParts(value);
  keepFromAddress(value && arg.startsWith("-") ? value : arg);
}

function keepFromAddress(text: string): void {
  if (!text.includes("://") || !URL.canParse(text)) return;
  const { password, searchParams } = new URL(text);
  keepSecret(password);
  keepSecret(new URLSearchParams(`p=${password.replace(/[+&]/g, encodeURIComponent)}`).get("p") ?? "");
  for (const [name, value] of searchParams) if (isSecretName(name) || /^(key|sig)/i.test(name)) keepSecret(value);
}
