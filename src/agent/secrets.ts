import { parseDataText } from "../data/data-file.ts";
import { isSecretName, keepSecret } from "../events/redact.ts";
import { readText } from "../system/fs/read-file.ts";
import { isObject } from "../system/json.ts";
import { messageOf, UserError } from "../system/user-error.ts";

/** Values by name. One that is for a single server has the key `server:NAME`. */
export type Secrets = ReadonlyMap<string, string>;

const LARGEST_FILE = 16 * 1024 * 1024;
/** A secrets file also collects ports and switches, and hiding `5432` or `true` would garble every answer. */
export const SHORTEST_UNMARKED_SECRET = 8;
/** Names of plain settings in a secrets file. Hiding `PGUSER=postgres` would garble every prompt about Postgres. */
const SETTING_NAME = /(?:^|[_:]|pg)(?:host|hostname|user|username|database|db|region|level|env|dir|directory|folder)$/i;
/** The `user:password` of an address, and a bearer token. */
const LOGIN = /(?<=:\/\/)[^/\s:@]*:[^/\s]+(?=@)|(?<=\bBearer )[\w.~+/=-]{8,}/g;
/** `--token=x`, `?api_key=x` and `Authorization: Bearer x`. */
const NAMED_VALUE = /(?:^|[?&;])([\w-]+)(?:=|: ?(?!\/\/))([^&;]+)/g;

/** Reads the secrets file, and hides its secrets in all that this process logs or returns from now on. */
export async function loadSecrets(path: string | undefined): Promise<Secrets> {
  if (path === undefined) return new Map();
  const secrets = await parseSecrets(readText(path, "the secrets file", LARGEST_FILE), path);
  for (const [name, value] of secrets) if (looksSecret(name, value)) keepSecret(value);
  return secrets;
}

/** Whether a value from the secrets file is hidden even if no entry marks it `isSecret`. */
export function looksSecret(name: string, value: string): boolean {
  if (isSecretName(name)) return !/^(true|false|none)$/i.test(value);
  const isSetting = SETTING_NAME.test(name) && /^[\w./~-]+$/.test(value) && !/[a-z\d]{20}/i.test(value);
  return value.length >= SHORTEST_UNMARKED_SECRET && !isSetting;
}

/** Whether a value that is written in an entry, or given in `server_configs`, is hidden for its name alone. */
export function isUnmarkedSecret(name: string, value: string): boolean {
  if (isSecretName(name)) return value.length >= SHORTEST_UNMARKED_SECRET;
  // `STRIPE_KEY` is a secret, and Jira's `PROJECT_KEY` is short.
  return /(?:^|[_-])(?:key|dsn)$/i.test(name) && value.length >= 2 * SHORTEST_UNMARKED_SECRET;
}

/** Secrets typed into an entry's arguments, address or values: after a flag or name that says so, or as a login. */
export function secretsWrittenIn(words: readonly string[]): string[] {
  return words.flatMap((word, at) => {
    const flag = /^--(?!no-)[\w-]+$/.exec(words[at - 1] ?? "")?.[0];
    const pairs = [[flag, word], ...Array.from(word.matchAll(NAMED_VALUE), (match) => match.slice(1))];
    const named = pairs.flatMap(([name = "", value = ""]) =>
      isUnmarkedSecret(name, value) && !/^(?:--|[.~]*\/)/.test(value) ? [value] : [],
    );
    return [...named, ...(word.match(LOGIN) ?? [])];
  });
}

/** The secrets that a server can ask for: the shared ones, and over them its own. */
export function secretsFor(secrets: Secrets, server: string): Map<string, string> {
  const own = [...secrets].filter(([name]) => name.startsWith(`${server}:`));
  const shared = [...secrets].filter(([name]) => !name.includes(":"));
  return new Map([...shared, ...own.map(([name, value]): [string, string] => [name.slice(server.length + 1), value])]);
}

/** A JSON object, or `NAME=value` lines. An error gives the place and never quotes the file. */
export async function parseSecrets(saved: string, path: string): Promise<Secrets> {
  const text = saved.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
  const pairs = /^\s*(?:[{[]|\/[/*])/.test(text) ? await jsonPairs(text, path) : linePairs(text, path);
  const secrets = new Map(pairs);
  for (const [name, value] of secrets) if (value === "") secrets.delete(name);
  return secrets;
}

async function jsonPairs(text: string, path: string): Promise<[string, string][]> {
  const file = await parseDataText(text, ".json", "the secrets file").catch((error: unknown) => {
    const place = /^\.json(:\d+:\d+):/.exec(messageOf(error))?.[1] ?? "";
    throw new UserError(`${path}${place}: The secrets file is not valid JSON. Look for a missing quote or comma.`);
  });
  const pairsOf = (value: unknown, name: string, depth: number): [string, string][] => {
    if (isObject(value) && depth < 2) {
      return Object.entries(value).flatMap(([key, inner]) => pairsOf(inner, name ? `${name}:${key}` : key, depth + 1));
    }
    if (depth === 0) throw new UserError(`${path}: The secrets file must be an object, such as {"API_KEY": "…"}.`);
    if (value === null) return [];
    if (!isObject(value) && !Array.isArray(value)) return [[name, String(value)]];
    throw new UserError(`${path}: The secret ${JSON.stringify(name)} must be text. Put it in quotes.`);
  };
  return pairsOf(file.value, "", 0);
}

function linePairs(text: string, path: string): [string, string][] {
  const lines = text.split("\n");
  const pairs: [string, string][] = [];
  for (let at = 0; at < lines.length; at++) {
    // Editors leave a Ctrl-Z or NUL at the end of a file.
    const line = (lines[at] ?? "").replaceAll("\x1a", "").replaceAll("\0", "").trimStart();
    if (line === "" || line.startsWith("#")) continue;
    const equals = line.indexOf("=");
    const name = line
      .slice(0, Math.max(equals, 0))
      .replace(/^export\s+/, "")
      .trim();
    if (name === "" || /\s/.test(name)) {
      throw new UserError(`${path}:${at + 1}: This line of the secrets file is not NAME=value, a # comment or blank.`);
    }
    const value = line.slice(equals + 1).trimStart();
    const quote = /^["']/.exec(value)?.[0];
    if (quote === undefined) {
      pairs.push([
        name,
        line
          .slice(equals + 1)
          .replace(/\s#.*/s, "")
          .trim(),
      ]);
      continue;
    }
    const parts = [value.slice(1)];
    const opened = at;
    let end = closingQuote(parts[0] ?? "", quote);
    // A private key runs over many lines.
    while (end === -1 && ++at < lines.length) {
      parts.push(lines[at] ?? "");
      end = closingQuote(lines[at] ?? "", quote);
    }
    if (end === -1) throw new UserError(`${path}:${opened + 1}: The quote that opens this value is never closed.`);
    pairs.push([name, [...parts.slice(0, -1), parts.at(-1)?.slice(0, end)].join("\n")]);
  }
  return pairs;
}

/** Where a quoted value ends: at the first quote that is followed by a comment, or else at a last one. */
function closingQuote(text: string, quote: string): number {
  const beforeComment = text.search(new RegExp(`${quote}\\s+#`));
  if (beforeComment !== -1) return beforeComment;
  return text.trimEnd().endsWith(quote) ? text.trimEnd().length - 1 : -1;
}
