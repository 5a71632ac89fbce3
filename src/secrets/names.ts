import { isBlank, isLabel, isPath, isTicker, isTicketKey, isUuid, isWord, looksRandom } from "./values.ts";

/** Where a value stands. What a user configured is more likely a secret than what a call or a result holds. */
export type Origin = "config" | "data";

/**
 * How far a secret is hidden. One that is also an ordinary word is hidden only `in-place`, where its name or position
 * gives it away, since hiding each `postgres` would garble every result.
 */
export type Reach = "in-place" | "everywhere";

type Kind = "password" | "credential" | "token" | "key" | "bare-key";

const SUFFIX = /(?:_(?:value|string|hash|confirm|confirmation|b64|base64|pem|json|data)|_?\d+)$/;
const KINDS: [RegExp, Kind | undefined][] = [
  [/pass(?:word|wd|phrase|code)s?$|(?:^|_)(?:pass|pwd)$/, "password"],
  [/(?:secret|credential|cookie|mnemonic)s?$|authorization$|(?:^|_)(?:auth|bearer|jwt|pat|creds)$/, "credential"],
  [/(?:api|access|secret|private|license|signing|encryption|master|account|subscription)_?keys?$/, "credential"],
  [/(?:access|refresh|auth|api|bearer|session|secret|security|(?:^|_)id)_?token$/, "credential"],
  // These are places in a list or a stream, and a replay needs them.
  [
    /(?:page|next|continuation|pagination|progress|sync|cursor|resume|resumption|skip|scroll|delta|idempotency)_?token$/,
    undefined,
  ],
  [/token$/, "token"],
  [
    /(?:^|_)(?:project|issue|ticket|epic|space|board|parent|sort|partition|primary|foreign|unique|range|hash|row|start|evaluated|cache|object|s3|file|node|idempotency|dedupe?|public|pub|publishable|group|lookup|index|field|flag|feature|translation|config|setting|search|order|item|hot|modifier)_key$/,
    undefined,
  ],
  [/_key$/, "key"],
  [/^key$|(?:^|_)tokens$/, "bare-key"],
];

const SETTING_NAME =
  /(?:^|_|^pg|^old)(?:user|user_?name|login|email|account|owner|org|organi[sz]ation|team|tenant|project|workspace|repo|repository|branch|channel|site|domain|host|hostname|port|region|zone|database|db|schema|table|bucket|namespace|cluster|context|profile|role|warehouse|id|name|title|level|env|environment|mode|transport|type|format|model|provider|version|lang|language|locale|tz|timezone|encoding|timeout|dir|directory|directories|folder|basename|root|home|pwd|path|paths|file|tools|toolsets|filter|index|prefix|collection|topic|queue|space|label|tag|scopes?|options|accept|agent|term|shell|proxy|(?:project|issue|space)_key)s?$/;
const SETTING_VALUE =
  /^(?:.{0,5}|[\d.:]{1,15}|[\w.+-]+@[a-z\d.-]+\.[a-z]+|(?:[a-z\d-]+\.)+[a-z]{2,6}(?::\d+)?|localhost(?::\d+)?|production|development|staging|verbose|warning|silent|(?:application|text)\/[\w.+-]+)$/is;
/** Passwords that development setups ship with. */
const DEFAULT_PASSWORD =
  /^(?:password|passwd|pass|secret|admin|root|test|testing|guest|user|demo|example|changeme|local|postgres|mysql|mariadb|mongo|redis|neo4j|elastic|oracle|minio|minioadmin|rabbitmq|docker|token|dummy|1234|12345)$/i;

const kinds = new Map<string, Kind | undefined>();

/** `X-Api-Key`, `xApiKey` and `--x-api-key` all give `x_api_key`. */
function wordsOf(name: string): string {
  return name
    .slice(-64)
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3_$2$4")
    .replace(/[^A-Za-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .toLowerCase();
}

function kindOf(name: string): Kind | undefined {
  if (kinds.has(name)) return kinds.get(name);
  const words = wordsOf(name).replace(SUFFIX, "");
  const kind = /^(?:no|is|has|use)_/.test(words) ? undefined : KINDS.find(([pattern]) => pattern.test(words))?.[1];
  if (kinds.size >= 1000) kinds.clear();
  if (name.length <= 64) kinds.set(name, kind);
  return kind;
}

/** Whether the name alone says that it holds a secret: `apiKey` and `GITHUB_TOKEN` do, `max_tokens` and `SORT_KEY` do not. */
export function isSecretName(name: string): boolean {
  const kind = kindOf(name);
  return kind !== undefined && kind !== "key" && kind !== "bare-key";
}

export function isPasswordName(name: string): boolean {
  return kindOf(name) === "password";
}

/** How far a value is hidden for the name that it goes by, if at all. */
export function reachByName(name: string, value: string, origin: Origin): Reach | undefined {
  const kind = kindOf(name);
  if (kind === undefined || isBlank(value)) return undefined;
  // It names the file that holds the secret. `PWD` is the shell's folder.
  if (isPath(value) && (kind !== "password" || /^pwd$/i.test(name))) return undefined;
  if (kind === "password") return reachOfPassword(value);
  if (kind === "token" && origin === "data" && isTicker(value)) return undefined;
  if (kind === "key" || kind === "bare-key") {
    if (value.length < 8 || isTicketKey(value) || isTicker(value)) return undefined;
    const isName = /[\s:]|\.\w{2,5}$/.test(value);
    const isData =
      kind === "bare-key" ? !looksRandom(value) || isName : isName && (!looksRandom(value) || /\s/.test(value));
    if (origin === "data" && isData) return undefined;
  }
  const isOrdinary = origin === "data" && (isWord(value) || isTicker(value) || isTicketKey(value));
  return isOrdinary ? "in-place" : reachOfPassword(value);
}

/** Whether a configured value is, by its name, a secret to hide wherever it is repeated. */
export function isNamedSecret(name: string, value: string): boolean {
  return reachByName(name, value, "config") === "everywhere";
}

/** Whether a value that is hidden for its name may well be ordinary data, such as a coin's name or a component's key. */
export function isDoubtful(name: string, value: string): boolean {
  const kind = kindOf(name);
  const isWeak = kind === "key" || kind === "bare-key" || (kind === "token" && /^[\p{L} -]{1,20}$/u.test(value));
  return isWeak && reachByName(name, value, "data") !== undefined;
}

export function reachOfPassword(password: string): Reach {
  return DEFAULT_PASSWORD.test(password) ? "in-place" : "everywhere";
}

export function isSettingName(name: string): boolean {
  return !isSecretName(name) && SETTING_NAME.test(wordsOf(name));
}

/**
 * Whether a configured value is a secret although its name does not say so. It is, unless its name or its looks show a
 * plain setting. Someone who keeps a value out of the config, in a variable, has a reason: then even a word counts.
 */
export function isUnnamedSecret(name: string, value: string, { isFromVariable = false } = {}): boolean {
  if (isBlank(value) || isPath(value) || SETTING_VALUE.test(value) || /^[a-z][\w+.:-]*:\/\//i.test(value)) return false;
  if (SETTING_NAME.test(wordsOf(name)))
    return /(?:^|_)(?:session_?id|user|login)$/.test(wordsOf(name)) && looksRandom(value);
  if (isUuid(value) || looksRandom(value)) return true;
  return !isTicketKey(value) && reachOfPassword(value) === "everywhere" && (isFromVariable || !isLabel(value));
}
