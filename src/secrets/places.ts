import { findNamed } from "./named-values.ts";
import { type Origin, reachOfPassword } from "./names.ts";
import { ANY_SHAPE, MAY_HOLD_SHAPE } from "./shapes.ts";
import type { Add, Found } from "./span.ts";
import { isBlank, looksRandom } from "./values.ts";

/** The secrets that a text gives away by their place or shape. Every pattern takes time in proportion to the text. */
export function findSecrets(text: string, origin: Origin): Found[] {
  const found: Found[] = [];
  if (text.length < 6) return found;
  const add: Add = (start, value, reach) => {
    if (reach && !isBlank(value)) found.push({ start, end: start + value.length, reach });
  };
  if (text.includes("@")) findLogins(text, add);
  if (text.includes("PRIVATE KEY")) findPrivateKeys(text, add);
  findNamed(text, origin, add);
  for (const match of text.matchAll(AFTER_WORDS)) {
    const value = match.findLast((group) => group !== undefined) ?? "";
    const isProse = match[1] !== undefined && /^(?:[A-Z]?[a-z]+(?:[./-][A-Za-z]+)*|[A-Z_]+)$/.test(value);
    if (!isProse) add(match.index + match[0].length - value.length, value, reachOfPassword(value));
  }
  for (const match of MAY_HOLD_SHAPE.test(text) ? text.matchAll(ANY_SHAPE) : []) {
    const value = match.findLast((group) => group !== undefined) ?? "";
    add(match.index + match[0].length - value.length, value, "everywhere");
  }
  return found;
}

/** `Bearer TOKEN`, SQL's `PASSWORD 'x'`, curl's `-u user:password`, and the short flags of a few well-known commands. */
const AFTER_WORDS =
  /(?:[Bb]earer|Basic(?= [A-Za-z\d+/]{0,20}[a-z\d][A-Z]{2}))(?: |%20)([\w.~+/-]{7,}[\w+/-]=*)|(?:PASSWORD|(?:with|encrypted) password|IDENTIFIED BY|identified by) '([^'\n]{1,200})(?=')|curl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:"']{1,100}:([^\s"']{1,200})|(?:(?:mysql|mysqldump|mariadb) [^\n]{0,200}?(?<= )-p|redis-cli [^\n]{0,200}?(?<= )-a |(?:docker login|sshpass) [^\n]{0,200}?(?<= )-p |jdbc:oracle:thin:\w{1,64}\/(?=[^\s@]{1,200}@))["']?([^\s"'@]{1,200})/g;

/** People leave `@` and `/` unescaped in a password, so it runs to the last `@` before the path, or else to the first. */
const LOGIN =
  /:\/\/([^\s:/?#@"'<>]{0,256})(?::([^\s/?#"<>]{0,256}|(?!\d+[/?#])[^\s@"<>]{1,256}))?@(?=[\w[(/])|(?<![\w.-])([\w.-]{1,64}):([^\s"]{1,128}?)@(?:tcp|unix)\(/g;

function findLogins(text: string, add: Add): void {
  if (!/:\/\/|@(?:tcp|unix)\(/.test(text)) return;
  for (const match of text.matchAll(LOGIN)) {
    const [, user = match[3] ?? "", password = match[4] ?? ""] = match;
    const start = match.index + (match[3] === undefined ? "://".length : 0);
    // A token often stands where the user's name would.
    if (looksRandom(user)) add(start, user, "everywhere");
    add(start + user.length + 1, password, password === user ? "in-place" : reachOfPassword(password));
  }
}

/** Its lines may be broken by escapes, or quoted one by one as Node prints them. */
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----(?:\\+[nr]|[\s'"]|(?<=\s)\+(?=\s))*/g;
const KEY_BODY =
  /(?:[\w\s+/=\\'",:.]|-(?!----)){1,20000}(?=-----END)|(?:[A-Za-z\d+/=]{16,}(?:\\+[nr]|\s){0,8}){1,400}/y;

function findPrivateKeys(text: string, add: Add): void {
  for (const header of text.matchAll(PRIVATE_KEY)) {
    if (!/-----BEGIN [A-Z\d ]*$/.test(text.slice(Math.max(0, header.index - 40), header.index))) continue;
    const start = header.index + header[0].length;
    KEY_BODY.lastIndex = start;
    const body = KEY_BODY.exec(text)?.[0] ?? "";
    let end = body.length;
    while (/[\s\\'"]/.test(body.charAt(end - 1)) || /^\\[nr]$/.test(body.slice(Math.max(0, end - 2), end))) end--;
    if (end >= 16) add(start, body.slice(0, end), "everywhere");
  }
}
