import { parseDataText } from "../data/data-file.ts";
import { keepSecret } from "../secrets/command.ts";
import { secretsInValue } from "../secrets/in-config.ts";
import { findSecrets } from "../secrets/places.ts";
import { readText } from "../system/fs/read-file.ts";
import { isObject } from "../system/json.ts";
import { messageOf, UserError } from "../system/user-error.ts";

/** Values by name. One that is for a single server has the key `server:NAME`. */
export type Secrets = ReadonlyMap<string, string>;

const LARGEST_FILE = 16 * 1024 * 1024;

/** Reads the secrets file, and hides its secrets in all that this process logs or returns from now on. */
export async function loadSecrets(path: string | undefined): Promise<Secrets> {
  if (path === undefined) return new Map();
  const secrets = await parseSecrets(readText(path, "the secrets file", LARGEST_FILE), path);
  for (const [name, value] of secrets) secretsInValue(name, value, "variable").forEach(keepSecret);
  return secrets;
}

/** Whether a value from the secrets file is kept off command lines even if no entry marks it `isSecret`. */
export function holdsSecret(name: string, value: string): boolean {
  return secretsInValue(name, value, "variable").length > 0 || findSecrets(value, "config").length > 0;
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
