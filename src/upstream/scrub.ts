import { isUtf8 } from "node:buffer";
import { exactly, isEqual, keyFor, type Matcher } from "../match/match.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { REDACTED } from "../secrets/values.ts";
import { isNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { escapeRegex } from "../system/regex/bounded-regex.ts";
import { PROTOCOL_KEYS } from "./nulls.ts";
import type { UpstreamReply } from "./reply.ts";

type Hide = Redactor["hide"];

/** Words of the protocol and of JSON Schema. A secret that happens to be in one must not make a recording unusable. */
const VOCABULARY = new Set([
  ...["text", "image", "audio", "resource", "resource_link", "user", "assistant"],
  ...["object", "array", "string", "number", "integer", "boolean", "null", "required", "optional", "forbidden"],
]);
/** In a definition, these refer to its own keys or to a standard. */
const REFERENCES = new Set(["required", "$ref", "$schema"]);
/** In an answer, these hold data of the server's own shape, whose keys may be anything. */
const FREE_FORM = new Set(["structuredContent", "_meta", "data"]);

/** A definition without known secrets. Its keys stay, as does the name that a tool or prompt is called by. */
export function scrubDefinition(definition: JsonObject, secrets: Redactor): JsonObject {
  const scrub = (value: unknown, key: string): unknown => {
    if (REFERENCES.has(key) && !isObject(value)) return value;
    if (typeof value !== "string") return mapInside(value, scrub);
    return VOCABULARY.has(value) ? value : secrets.hideKnown(value);
  };
  const scrubbed = mapFields(definition, scrub);
  return "uri" in definition || "uriTemplate" in definition || !("name" in definition)
    ? scrubbed
    : { ...scrubbed, name: definition.name };
}

/** A reply as it may be stored. The secrets that it gives away are hidden from now on, in later calls too. */
export function hideReply(reply: UpstreamReply, secrets: Redactor): UpstreamReply {
  const hidden = scrubReply(reply, secrets, secrets.hide);
  // A result may be any file, so only what cannot be ordinary text is looked for elsewhere.
  if (!isEqual(hidden, reply)) secrets.learn(reply, { onlyRandom: true });
  return hidden;
}

/** A result or an error without secrets, also where they stand inside base64. `hide` is one of the redactor's. */
export function scrubReply(reply: UpstreamReply, secrets: Redactor, hide: Hide): UpstreamReply {
  if ("error" in reply) return { error: hide(reply.error) };
  const result = mapFields(reply.result, function scrub(value, key): unknown {
    if (typeof value === "string") {
      if (key === "blob" || key === "data") return scrubBase64(value, secrets, hide);
      return VOCABULARY.has(value) ? value : hideField(key, value, hide);
    }
    if (FREE_FORM.has(key)) return scrubNumbers(hide(value), secrets);
    const inner = mapInside(value, scrub);
    // A server may add fields of its own, such as the early `toolResult`, in which a name can give a secret away.
    const isOwnShape = key !== "" && !PROTOCOL_KEYS.has(key) && (isObject(value) || Array.isArray(value));
    return isOwnShape ? scrubNumbers(hideField(key, inner, hide), secrets) : inner;
  });
  return { result };
}

/** Arguments without known secrets, be they texts or numbers. */
export function scrubArguments(args: JsonObject, secrets: Redactor): JsonObject {
  return mapFields(secrets.hideKnown(args), (value) => scrubNumbers(value, secrets));
}

/** The matcher of a recorded call: these arguments and no others, but anything where they were redacted. */
export function matcherFor(args: JsonObject): Matcher {
  const matcher = exactly(args, (value) => typeof value === "string" && value.includes(REDACTED));
  return "$eq" in matcher ? matcher : mapFields(matcher, (part, key) => narrow(part, argumentAt(args, key)));
}

/** Where only a part of a text was secret, as the folder of a path may be, the rest must still match. */
function narrow(matcher: unknown, value: unknown): unknown {
  if (typeof value === "string" && value.includes(REDACTED) && value !== REDACTED) {
    const parts = value.split(REDACTED).map(escapeRegex);
    // Lookaheads are atomic, so many secrets in one text cannot make matching slow.
    const middle = parts.slice(1, -1).map((part, at) => `(?=(.*?${part}))\\${at + 1}(?:)`);
    return { $regex: `^${parts[0]}${middle.join("")}.*${parts.at(-1)}$`, $options: "s" };
  }
  if (Array.isArray(matcher) && Array.isArray(value)) return matcher.map((item, at) => narrow(item, value[at]));
  if (!isObject(matcher) || !isObject(value) || "$eq" in matcher) return matcher;
  return mapFields(matcher, (part, key) => narrow(part, argumentAt(value, key)));
}

function argumentAt(args: JsonObject, matcherKey: string): unknown {
  return Object.entries(args).find(([name]) => keyFor(name) === matcherKey)?.[1];
}

/** Hides a value as one that goes by this name. */
function hideField(name: string, value: unknown, hide: Hide): unknown {
  return Object.values(hide({ [name]: value }))[0];
}

function scrubBase64(text: string, { hideKnown }: Redactor, hide: Hide): string {
  const bytes = Buffer.from(text, "base64");
  if (bytes.toString("base64") !== text) return hide(text);
  // In an image, what looks like `key=value` is chance.
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const plain = bytes.toString(encoding);
  const hidden = encoding === "utf8" ? hide(plain) : hideKnown(plain);
  // A secret that is itself base64 would leave text that no longer decodes.
  if (hidden === plain && hideKnown(text) !== text) return Buffer.from(REDACTED).toString("base64");
  return hidden === plain ? text : Buffer.from(hidden, encoding).toString("base64");
}

function scrubNumbers(value: unknown, secrets: Redactor): unknown {
  if (!isNumber(value)) return mapInside(value, (inner) => scrubNumbers(inner, secrets));
  return secrets.hideKnown(String(value)) === REDACTED ? REDACTED : value;
}

function mapInside(value: unknown, change: (inner: unknown, key: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => change(item, ""));
  return isObject(value) ? mapFields(value, change) : value;
}

function mapFields(object: JsonObject, change: (inner: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, inner]) => [key, change(inner, key)]));
}
