import { isPasswordName, isSecretName, type Origin, reachByName } from "./names.ts";
import type { Add } from "./span.ts";
import { isWord, looksRandom } from "./values.ts";

/** A name in a text, with the character before it and what joins it to its value. */
interface Pair {
  before: string;
  name: string;
  joint: string;
  quote: string | undefined;
  /** Where the value starts. */
  start: number;
}

const ENDING = String.raw`(?:pass(?:word|wd|phrase|code)?|pwd|secret|cred(?:ential)?|cookie|mnemonic|key|token|auth(?:orization)?|bearer|jwt|pat|sig(?:nature)?)s?(?:[_-]?(?:value|string|hash|confirm|confirmation|b64|base64|pem|json|data|\d{1,3}))?`;
const QUOTE = String.raw`\\{0,7}["']`;
const BREAK = String.raw`(?:\s|\\[nr])`;
/** What may stand between a name and its `=` or `:`: the `value` of a pair, a closing bracket, a type. */
const ASIDE = String.raw`(?:,?${BREAK}{0,40}(?:${QUOTE})?value(?:${QUOTE})?|\]|: ?\w{1,20}(?= =))?`;
const ASSIGNS = String.raw`[ \t]{0,8}(?:=>|:=|=(?!=)|:(?![:/]))[ \t]{0,40}(?:[|>]-?${BREAK}{2,40})?`;
/** The end of a name that may be a secret's, what joins it to its value, and the value's opening quote. */
const NAMED = new RegExp(
  String.raw`(${ENDING})((?:${QUOTE})?${ASIDE}${ASSIGNS}|${QUOTE},[\s+-]{0,80}|[ >])(\\{0,7}["'\x60])?`,
  "gi",
);
const RANDOM_START = /^[\w+/=.-]{16}/;
const LONGEST_VALUE = 8192;
/** Where an unquoted value ends, by what the pair stands in. */
const UNQUOTED = {
  query: /[^\s&#"'<>\\)]{1,8192}/y,
  connection: /\{[^}\n]{1,256}\}|[^;"\n\\]{1,256}(?=;)|[^\s;"'\\]{1,8192}/y,
  line: /[^\n\r"'\\]{1,8192}/y,
  element: /[^<\n]{1,8192}(?=<\/)/y,
  /** A line of a `.env`, YAML or properties file, whose value may hold any character. */
  wholeLine: /(?:(?:[a-z]{4} ){3}[a-z]{4}|(?:[^\s"'\\]|\\(?![nr"])){1,256}(?<![,;([{]))(?=[ \t]*(?:$|\\[nr]| #))/my,
  word: /(?:(?:bearer|basic|token|bot|apikey) +)?[^\s,;"'`<\\]{1,8192}/iy,
};
/** What source code has after `token =` or `password:`: a name, a type, a call. */
const CODE =
  /^(?:[A-Za-z][a-z]*(?:[A-Z][a-z]+)*|[a-z_]+|[A-Z_]+|[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_]+)+)[!?.:)}\]]*$|^[&*!]?[\w.$?:]*[([{]|^[|>=-]|^\/\^|^[\w$#.]*(?:Keys?|Token|Credentials?|Authentication|Provider)\W*$/;

/** `NAME=value`, `"name": "value"`, `Name: value`, `--name value` and `<name>value</name>`. */
export function findNamed(text: string, origin: Origin, add: Add): void {
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match; match = NAMED.exec(text)) {
    const [whole, ending = "", joint = "", quote] = match;
    const nameAt = nameStart(text, match.index);
    const name = text.slice(nameAt, match.index).replace(/^(?:self|this)\./, "") + ending;
    const pair = { before: text.charAt(nameAt - 1), name, joint, quote, start: match.index + whole.length };
    const isFlag = /^--?[a-z]/i.test(name);
    const isAssigned = /[=:]/.test(joint);
    if (joint === ">" ? pair.before !== "<" : !isAssigned && text[pair.start] === "-") continue;
    // As in `ENV API_KEY …` and `define('API_KEY', …)`, but also in any sentence or list, so the value must speak for itself.
    const isLoose = !isAssigned && !isFlag && joint !== ">";
    if (isLoose && (!isSecretName(name) || !RANDOM_START.test(text.slice(pair.start, pair.start + 16)))) continue;

    const written = quote ? quotedValue(text, pair.start, quote) : unquotedValue(text, pair);
    const end = pair.start + written.length;
    const value = written.replace(/^(?:bearer|basic|token|bot|apikey) +/i, "");
    const isSure = origin === "config" || isInQuery(pair) || (isFlag && isPasswordName(name));
    const isSignature = isInQuery(pair) && /(?:^|-)sig(?:nature)?$/i.test(name) && value.length >= 8;
    const isSetting = isSure || isFlag || /^[A-Z_\d]+$/.test(name);
    const reach = isSignature ? "everywhere" : reachByName(name, value, isSetting ? "config" : "data");
    const isSecret =
      reach && (!isLoose || looksRandom(value)) && (isSure || !isOrdinaryText(pair, value, text.charAt(end)));
    if (isSecret) add(end - value.length, value, origin === "data" && isWord(value) ? "in-place" : reach);
    // A short value may hold a pair of its own. Reading a long one again and again would be quadratic.
    if (isSecret || (!quote && written.length > 256)) NAMED.lastIndex = end;
  }
}

function isInQuery({ before, joint }: Pair): boolean {
  return joint === "=" && (before === "?" || before === "&");
}

function nameStart(text: string, ending: number): number {
  let at = ending;
  while (ending - at < 64 && /[\w.-]/.test(text.charAt(at - 1))) at--;
  return at;
}

function quotedValue(text: string, start: number, quote: string): string {
  const rest = text.slice(start, start + LONGEST_VALUE);
  let end = rest.indexOf(quote);
  while (end > 0 && rest[end - 1] === "\\" && rest[end - 2] !== "\\") end = rest.indexOf(quote, end + 1);
  // A text may have been cut inside the value.
  const value = end === -1 ? (/^[^\s"'`]*$/.exec(rest)?.[0] ?? "") : rest.slice(0, end);
  return value.includes("\n") ? "" : value;
}

function unquotedValue(text: string, pair: Pair): string {
  const { before, name, joint, start } = pair;
  let pattern = UNQUOTED.word;
  if (joint === ">") pattern = UNQUOTED.element;
  else if (isInQuery(pair)) pattern = UNQUOTED.query;
  else if (joint === "=" && before === ";") pattern = UNQUOTED.connection;
  else if (/cookie$/i.test(name) && joint.startsWith(":")) pattern = UNQUOTED.line;
  else if (/^\s?$/.test(before)) {
    UNQUOTED.wholeLine.lastIndex = start;
    if (UNQUOTED.wholeLine.test(text)) pattern = UNQUOTED.wholeLine;
  }
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0] ?? "";
}

/** Files and messages speak of passwords and tokens far more often than they give one. */
function isOrdinaryText({ before, name, joint, quote }: Pair, value: string, after: string): boolean {
  if (/^https?:\/\/|^<\w+>/.test(value)) return true;
  if (/cookie$/i.test(name)) return !/^[\w.-]+=/.test(value) && !looksRandom(value);
  if (before === ";" && joint === "=") return false;
  // Code closes its brackets.
  if (/[([][^)\]]*\d[^)\]]*$/.test(value) && /^[\r\n\\]?$/.test(after)) return false;
  if (!quote && value === name.split(".").at(-1)) return true;
  if (/\s/.test(value)) return !/(?:phrase|mnemonic)$/i.test(name) && !/^[A-Z_]*PASS[A-Z]*$/.test(name);
  const isLabel = isWord(value) && /^[A-Z]/.test(value) && value.toLowerCase() === name.toLowerCase();
  if (quote || joint === ">") return isLabel || /\$\{|\{\w+\}|^urn:/.test(value);
  if (looksRandom(value) && !value.includes("(")) return false;
  if (joint !== "=") return CODE.test(value) || /^\d{1,5}\W*$/.test(value) || !/[A-Za-z\d].*[A-Za-z\d]/.test(value);
  // A shell or a connection string, unless it is an argument in a call.
  return /^[\w.]*[([]|^\{/.test(value) || (CODE.test(value) && (/[.)]/.test(value) || after === ","));
}
