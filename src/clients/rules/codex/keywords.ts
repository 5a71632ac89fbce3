/** The keywords that Codex keeps of an input schema. It drops a tool in which one of them has the wrong type. */

import { isNumber } from "../../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../../system/json.ts";
import { pointerTo } from "../../../system/pointer.ts";
import type { Difference } from "../../../toolset/treatment.ts";
import { type Place, placeText } from "../place.ts";
import { isKnownType, mapValues } from "./schema.ts";

/** Gives what is kept of a value, and adds to `flaws` what is wrong with it. */
type Reader = (value: unknown, place: Place, flaws: Difference[]) => unknown;

function flaw(rule: string, place: Place, problem: string, fix: string): Difference {
  const message = `${placeText(place)} ${problem}, so the tool is skipped`;
  return { change: "dropped", rule, path: pointerTo(place), message, fix };
}

function wrong(place: Place, wanted: string, fix = `Make it ${wanted}.`): Difference {
  return flaw("invalid-keyword", place, `is not ${wanted}`, fix);
}

const plain =
  (fits: (value: unknown) => boolean, wanted: string, fix?: string): Reader =>
  (value, place, flaws) => {
    if (!fits(value)) flaws.push(wrong(place, wanted, fix));
    return value;
  };

const schema: Reader = (value, place, flaws) => {
  if (isObject(value)) return readKeywords(value, place, flaws);
  flaws.push(wrong(place, "a schema object"));
  return {};
};

const items: Reader = (value, place, flaws) => {
  if (!Array.isArray(value)) return schema(value, place, flaws);
  const fix = "Give items one schema that fits every item. A tuple's own schemas go in prefixItems.";
  flaws.push(flaw("tuple-items", place, "is a list of schemas", fix));
  return {};
};

/** Its parser holds this one keyword in a buffer that has no room for a whole number of 65 to 128 bits. */
const additionalProperties: Reader = (value, place, flaws) => {
  if (typeof value === "boolean") return value;
  const before = flaws.length;
  const kept = schema(value, place, flaws);
  if (flaws.length === before && holdsWideInteger(value)) {
    flaws.push(flaw("wide-integer", place, "holds a whole number of more than 64 bits", "Leave that number out."));
  }
  return kept;
};

function holdsWideInteger(value: unknown): boolean {
  if (isObject(value) || Array.isArray(value)) return Object.values(value).some(holdsWideInteger);
  if (!isNumber(value) || !/^-?\d{19,39}$/.test(String(value))) return false;
  const whole = BigInt(String(value));
  return (whole >= 2n ** 64n && whole < 2n ** 128n) || (whole < -(2n ** 63n) && whole >= -(2n ** 127n));
}

const schemaList: Reader = (value, place, flaws) =>
  Array.isArray(value)
    ? value.map((inner, at) => schema(inner, [...place, at], flaws))
    : flaws.push(wrong(place, "a list of schemas"));

const schemaTable: Reader = (value, place, flaws) =>
  isObject(value)
    ? mapValues(value, (inner, name) => schema(inner, [...place, name], flaws))
    : flaws.push(wrong(place, "an object"));

const isText = (value: unknown): boolean => typeof value === "string";
const isCount = (value: unknown): boolean =>
  isNumber(value) && /^\d+$/.test(String(value)) && BigInt(String(value)) < 2n ** 64n;

const READERS = new Map<string, Reader>(
  Object.entries({
    $ref: plain(isText, "a string"),
    type: plain(isKnownType, "a type of JSON Schema"),
    description: plain(isText, "a string"),
    encrypted: plain((value) => typeof value === "boolean", "true or false", "Remove it. It is a keyword of OpenAI's."),
    enum: plain(Array.isArray, "a list"),
    minItems: plain(isCount, "a whole number of 0 or more"),
    required: plain(
      (value) => Array.isArray(value) && value.every(isText),
      "a list of names",
      "List the names of required properties in the required of the object that holds them.",
    ),
    additionalProperties,
    items,
    properties: schemaTable,
    $defs: schemaTable,
    definitions: schemaTable,
    anyOf: schemaList,
    oneOf: schemaList,
    allOf: schemaList,
  } satisfies Record<string, Reader>),
);

function readKeywords(sent: JsonObject, place: Place, flaws: Difference[]): JsonObject {
  const kept: JsonObject = {};
  for (const [keyword, value] of Object.entries(sent)) {
    const read = READERS.get(keyword);
    if (read && value !== null && value !== undefined) kept[keyword] = read(value, [...place, keyword], flaws);
  }
  return kept;
}

/** Codex looks for `"encrypted": true` in the schema as it was sent, and only through `properties` and `items`. */
export function encryptedParts(sent: unknown, place: Place): Difference[] {
  if (!isObject(sent)) return [];
  const fix = "Remove it. Codex takes it for OpenAI's mark of an encrypted parameter.";
  if (sent.encrypted === true) return [flaw("encrypted-parameter", [...place, "encrypted"], "is true", fix)];
  const named = Object.entries(isObject(sent.properties) ? sent.properties : {});
  return [
    ...named.flatMap(([name, inner]) => encryptedParts(inner, [...place, "properties", name])),
    ...encryptedParts(sent.items, [...place, "items"]),
  ];
}

/** What is kept of a normalised schema, which is of use only if there are no flaws. */
export function keptKeywords(root: JsonObject): { kept: JsonObject; flaws: Difference[] } {
  const flaws: Difference[] = [];
  const kept = readKeywords(root, ["inputSchema"], flaws);
  if (kept.type === "null") {
    flaws.push(flaw("root-type", ["inputSchema", "type"], 'is "null"', 'Describe an object, with "type": "object".'));
  }
  return { kept, flaws };
}
