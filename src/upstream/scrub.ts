import { hideSecrets, REDACTED } from "../events/redact.ts";
import { exactly, keyFor, type Matcher } from "../match/match.ts";
import { isNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject } from "../system/json.ts";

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
export function scrubDefinition(definition: JsonObject): JsonObject {
  const scrub = (value: unknown, key: string): unknown => {
    if (REFERENCES.has(key) && !isObject(value)) return value;
    return typeof value === "string" ? scrubWord(value) : mapInside(value, scrub);
  };
  const scrubbed = mapFields(definition, scrub);
  return "uri" in definition || "uriTemplate" in definition || !("name" in definition)
    ? scrubbed
    : { ...scrubbed, name: definition.name };
}

/** A result or an error without known secrets, also where they stand inside base64. */
export function scrubAnswer(answer: JsonObject): JsonObject {
  return mapFields(answer, function scrub(value, key): unknown {
    if (typeof value === "string") return key === "blob" || key === "data" ? scrubBase64(value) : scrubWord(value);
    return FREE_FORM.has(key) ? scrubNumbers(hideSecrets(value)) : mapInside(value, scrub);
  });
}

/** The matcher of a recorded call: these arguments and no others, but anything where they were redacted. */
export function matcherFor(redactedArgs: JsonObject): Matcher {
  const args = mapFields(hideSecrets(redactedArgs), scrubNumbers);
  const matcher = exactly(args, (value) => typeof value === "string" && value.includes(REDACTED));
  return "$eq" in matcher ? matcher : mapFields(matcher, (part, key) => narrow(part, argumentAt(args, key)));
}

/** Where only a part of a text was secret, as the folder of a path may be, the rest must still match. */
function narrow(matcher: unknown, value: unknown): unknown {
  if (typeof value === "string" && value.includes(REDACTED) && value !== REDACTED) {
    const parts = value.split(REDACTED).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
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

function scrubWord(text: string): string {
  return VOCABULARY.has(text) ? text : hideSecrets(text);
}

function scrubBase64(text: string): string {
  const bytes = Buffer.from(text, "base64");
  if (bytes.toString("base64") !== text) return hideSecrets(text);
  const plain = bytes.toString("latin1");
  const hidden = hideSecrets(plain);
  // A secret that is itself base64 would leave text that no longer decodes.
  if (hidden === plain && hideSecrets(text) !== text) return Buffer.from(REDACTED).toString("base64");
  return hidden === plain ? text : Buffer.from(hidden, "latin1").toString("base64");
}

function scrubNumbers(value: unknown): unknown {
  if (!isNumber(value)) return mapInside(value, scrubNumbers);
  return hideSecrets(String(value)) === REDACTED ? REDACTED : value;
}

function mapInside(value: unknown, change: (inner: unknown, key: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => change(item, ""));
  return isObject(value) ? mapFields(value, change) : value;
}

function mapFields(object: JsonObject, change: (inner: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, inner]) => [key, change(inner, key)]));
}
