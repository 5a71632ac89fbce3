/** The two things that VS Code does with an input schema: it checks it as draft-07, and its chat then tidies it. */
import { isNumber, isWholeNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject, own } from "../../system/json.ts";
import { LIMITS } from "../../system/limits.ts";
import type { Place } from "./place.ts";

const HOLD_ONE = ["items", "additionalProperties", "contains", "not", "if", "then", "else"];
const HOLD_LIST = ["allOf", "anyOf", "oneOf"];
const HOLD_MAP = ["properties", "patternProperties"];
/** The chat looks inside these. Draft-07 has three more, and neither `$defs` nor `prefixItems`. */
const SEEN_BY_CHAT = new Set([...HOLD_ONE, ...HOLD_LIST, ...HOLD_MAP, "dependencies"]);
const SEEN_BY_CHECK = new Set([...SEEN_BY_CHAT, "additionalItems", "propertyNames", "definitions"]);
const MAPS = new Set([...HOLD_MAP, "dependencies", "definitions"]);
const NOT_AT_ROOT = new Set([...HOLD_LIST, "not", "if", "then", "else"]);
const TYPES = new Set<unknown>(["string", "number", "integer", "boolean", "null", "object", "array"]);

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const isSchema: Test = (value) => isObject(value) || typeof value === "boolean";
const isSchemaList: Test = (value) => Array.isArray(value) && value.length > 0 && value.every(isSchema);
const isSetOf = (value: unknown, fits: Test, least: number): boolean =>
  Array.isArray(value) && value.length >= least && value.every(fits) && new Set(value).size === value.length;
const isType: Test = (value) => TYPES.has(value);

const ROWS: [keywords: string[], wanted: string, fits: Test][] = [
  [["$id", "$schema", "$ref", "$comment", "title", "description", "pattern", "format"], "a string", isText],
  [["readOnly", "uniqueItems"], "true or false", (value) => typeof value === "boolean"],
  [["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], "a number", isNumber],
  [["multipleOf"], "a number over 0", (value) => isNumber(value) && Number(value) > 0],
  [
    ["Length", "Items", "Properties"].flatMap((noun) => [`min${noun}`, `max${noun}`]),
    "a whole number of 0 or more",
    (value) => isWholeNumber(value) && Number(value) >= 0,
  ],
  [["examples"], "a list", Array.isArray],
  [["enum"], "a list of one value or more, with no repeats", (value) => isSetOf(value, () => true, 1)],
  [["required"], "a list of names with no repeats", (value) => isSetOf(value, isText, 0)],
  [["type"], "a type of JSON Schema, or a list of them", (value) => isType(value) || isSetOf(value, isType, 1)],
  [[...HOLD_ONE, "additionalItems", "propertyNames"], "a schema", isSchema],
  [["items"], "a schema", (value) => isSchema(value) || isSchemaList(value)],
  [HOLD_LIST, "a list of one schema or more", isSchemaList],
  [
    [...HOLD_MAP, "definitions"],
    "an object of schemas",
    (value) => isObject(value) && Object.values(value).every(isSchema),
  ],
];
const DEMANDS = new Map(ROWS.flatMap(([keywords, wanted, fits]) => keywords.map((key) => [key, { wanted, fits }])));

/** Each keyword that the meta-schema of draft-07 refuses. */
export function draft7Misfits(root: JsonObject): { place: Place; wanted: string }[] {
  const misfits: { place: Place; wanted: string }[] = [];
  rebuilt(root, ["inputSchema"], SEEN_BY_CHECK, (schema, place) => {
    for (const [keyword, value] of Object.entries(schema)) {
      const demand = DEMANDS.get(keyword);
      if (demand && !demand.fits(value)) misfits.push({ place: [...place, keyword], wanted: demand.wanted });
    }
  });
  return misfits;
}

/** The schema that the chat sends, and the arrays with no `items`, for which it sends nothing at all. */
export function forChat(root: JsonObject): { schema: JsonObject; bareArrays: Place[] } {
  const bareArrays: Place[] = [];
  if (root.type !== "object") return { schema: { type: "object", properties: {} }, bareArrays };
  const schema = rebuilt(root, ["inputSchema"], SEEN_BY_CHAT, (copy, place) => {
    const { type, items, properties, required } = copy;
    if (type === "array" && !items) bareArrays.push(place);
    if (type === "object" && isObject(properties) && Array.isArray(required)) {
      copy.required = required.filter((name) => typeof name === "string" && own(properties, name) !== undefined);
    }
  });
  for (const keyword of NOT_AT_ROOT) delete schema[keyword];
  return { schema, bareArrays };
}

/** A copy in which `visit` has met, and may have changed, each schema under the given keywords. */
function rebuilt(
  schema: JsonObject,
  place: Place,
  keywords: ReadonlySet<string>,
  visit: (copy: JsonObject, place: Place) => void,
): JsonObject {
  if (place.length > LIMITS.nesting) return schema;
  const copy = { ...schema };
  visit(copy, place);
  const inner = (value: unknown, ...keys: Place): unknown =>
    isObject(value) ? rebuilt(value, [...place, ...keys], keywords, visit) : value;
  for (const [keyword, value] of Object.entries(schema)) {
    if (!keywords.has(keyword)) continue;
    if (Array.isArray(value)) copy[keyword] = value.map((item, at) => inner(item, keyword, at));
    else if (isObject(value) && MAPS.has(keyword)) {
      copy[keyword] = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, keyword, key)]));
    } else copy[keyword] = inner(value, keyword);
  }
  return copy;
}
