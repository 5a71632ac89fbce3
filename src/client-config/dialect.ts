/** Each client has its own way to name a variable in an entry. This turns them all into the one that `fillEntry` reads. */

import { dirname, resolve } from "node:path";
import { fromHome } from "../clients/folders.ts";
import type { ClientConfig } from "../clients/types.ts";
import { LITERAL_DOLLAR, namesIn } from "../connect/variables.ts";
import { readText } from "../system/fs/read-file.ts";
import { isObject, type JsonObject, mapScalars } from "../system/json.ts";
import { variableIn } from "../system/process/environment.ts";

/** Whose entry it is. */
export interface Dialect {
  /** Absent for a file that no client is known to read. */
  client?: ClientConfig;
  /** The file that the entry was written in. */
  config: string;
  /** What the client would not fill in stays as it is. Otherwise `${NAME}` works in any file. */
  exact?: boolean;
}

const TEXT_KEYS = ["command", "args", "cwd", "url", "httpUrl", "serverUrl"];
const VALUE_KEYS = ["env", "environment", "headers", "http_headers"];
const BRACED_OR_BARE = /\$\{[^}]*\}|\$(\w*)/g;

/** An entry, still unchecked, with its references rewritten. Throws a `UserError` for a `{file:…}` that cannot be read. */
export function inCommonDialect(written: unknown, dialect: Dialect, env: NodeJS.ProcessEnv): unknown {
  if (!isObject(written)) return written;
  const entry = withReferences(written, dialect, (path) => readText(path, "the file").trim());
  // Codex leaves out a variable or a header whose variable is unset.
  const references = (pairs: [string, string][]): JsonObject =>
    Object.fromEntries(
      pairs.filter(([, name]) => variableIn(env, name)?.trim()).map(([key, name]) => [key, `\${${name}}`]),
    );
  const passed = references(passedVariables(written).map((name) => [name, name]));
  const headers = references(headerVariables(written));
  if (Object.keys(passed).length > 0) entry.env = { ...passed, ...(isObject(entry.env) && entry.env) };
  if (Object.keys(headers).length > 0) entry.headers = { ...headers, ...(isObject(entry.headers) && entry.headers) };
  return entry;
}

/** The variables that an entry takes from whoever starts it. */
export function variablesNamed(written: unknown, dialect: Dialect): string[] {
  if (!isObject(written)) return [];
  const entry = withReferences(written, dialect, () => "");
  const names = [...passedVariables(written), ...headerVariables(written).map(([, name]) => name)];
  if (typeof written.bearer_token_env_var === "string") names.push(written.bearer_token_env_var);
  for (const key of [...TEXT_KEYS, ...VALUE_KEYS]) {
    mapTexts(entry[key], (text) => {
      names.push(...namesIn(text, { bare: VALUE_KEYS.includes(key) }));
      return text;
    });
  }
  return [...new Set(names)];
}

function withReferences(written: JsonObject, dialect: Dialect, read: (path: string) => string): JsonObject {
  const entry = { ...written };
  for (const key of [...TEXT_KEYS, ...VALUE_KEYS].filter((each) => each in written)) {
    entry[key] = mapTexts(written[key], (text) => rewrite(text, VALUE_KEYS.includes(key), dialect, read));
  }
  return entry;
}

function rewrite(text: string, isValue: boolean, dialect: Dialect, read: (path: string) => string): string {
  const { client, config, exact } = dialect;
  const { expands = [] } = client ?? {};
  const literal = (part: string): string => part.replaceAll("$", () => LITERAL_DOLLAR);
  if (expands.includes("{env:NAME}")) {
    return text.replace(/(?<!\$)\{(env|file):([^}]+)\}|\$/g, (dollar, kind?: string, name = "") => {
      if (kind === "env") return `\${${name}:-}`;
      if (kind === "file") return literal(read(resolve(dirname(config), fromHome(name, process))));
      return exact ? LITERAL_DOLLAR : dollar;
    });
  }
  if (exact && !expands.includes("${NAME}")) return literal(text);
  const rewritten = text.replace(BRACED_OR_BARE, (reference, bare?: string) => {
    if (bare === undefined) return reference;
    // Gemini CLI drops an unset $NAME from a variable or a header, and leaves it elsewhere.
    if (expands.includes("$NAME") && /^[A-Za-z_]/.test(bare)) return `\${${bare}:-${isValue ? "" : reference}}`;
    return exact ? literal(reference) : reference;
  });
  return expands.includes("~") && !isValue ? fromHome(rewritten, process) : rewritten;
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  return mapScalars(value, (scalar) => (typeof scalar === "string" ? change(scalar) : scalar));
}

/** Codex's `env_vars`, which holds names or `{ name, source }`. */
function passedVariables({ env_vars }: JsonObject): string[] {
  const names = Array.isArray(env_vars) ? env_vars.map((each: unknown) => (isObject(each) ? each.name : each)) : [];
  return names.filter((name) => typeof name === "string");
}

/** Codex's `env_http_headers`: each header, and the variable that holds its value. */
function headerVariables({ env_http_headers }: JsonObject): [string, string][] {
  return Object.entries(isObject(env_http_headers) ? env_http_headers : {}).map(([key, name]) => [key, String(name)]);
}
