/** What the meta-schema of JSON Schema 2020-12 asks of each keyword: https://json-schema.org/draft/2020-12/schema */
import { isNumber, isWholeNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { HOLD_LIST, HOLD_MAP, HOLD_ONE } from "./subschemas.ts";

const IS_OF_TYPE = {
  array: Array.isArray,
  boolean: (value: unknown) => typeof value === "boolean",
  integer: isWholeNumber,
  number: isNumber,
  object: isObject,
  string: (value: unknown) => typeof value === "string",
};

interface Shape {
  types: readonly (keyof typeof IS_OF_TYPE)[];
  /** What the value must be, in words. */
  wanted: string;
  /** A further test, of a value that has one of the types. */
  fits?(value: unknown): boolean;
  /** The shape of each item or field. */
  each?: Shape;
}

export interface Misfit {
  keys: string[];
  value: unknown;
  wanted: string;
  /** The JSON types that would do, when the value has none of them. */
  types?: readonly string[];
}

const TYPE_NAMES = new Set<unknown>([...Object.keys(IS_OF_TYPE), "null"]);
const isUnique = (value: unknown): boolean => !Array.isArray(value) || new Set(value).size === value.length;
const isFilled = (value: unknown): boolean => !Array.isArray(value) || value.length > 0;

const SCHEMA: Shape = { types: ["object", "boolean"], wanted: "a schema" };
const STRING: Shape = { types: ["string"], wanted: "a string" };
const NAMES: Shape = { types: ["array"], wanted: "a list of names with no repeats", fits: isUnique, each: STRING };
const FLAG: Shape = { types: ["boolean"], wanted: "true or false" };
const mapOf = (each: Shape): Shape => ({ types: ["object"], wanted: "an object", each });

const KEYWORDS: [Iterable<string>, Shape][] = [
  [HOLD_ONE, SCHEMA],
  [HOLD_LIST, { types: ["array"], wanted: "a list of one schema or more", fits: isFilled, each: SCHEMA }],
  [HOLD_MAP, mapOf(SCHEMA)],
  [["$schema", "$ref", "$dynamicRef", "$recursiveRef", "$comment", "title", "description"], STRING],
  [["pattern", "format", "contentEncoding", "contentMediaType"], STRING],
  [["$id"], { ...STRING, wanted: "a URI with no fragment", fits: (id) => /^[^#]*#?$/.test(String(id)) }],
  [
    ["$anchor", "$dynamicAnchor", "$recursiveAnchor"],
    { ...STRING, wanted: "a plain name", fits: (name) => /^[A-Za-z_][-\w.]*$/.test(String(name)) },
  ],
  [["$vocabulary"], mapOf(FLAG)],
  [["uniqueItems", "deprecated", "readOnly", "writeOnly"], FLAG],
  [["enum", "examples"], { types: ["array"], wanted: "a list" }],
  [["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], { types: ["number"], wanted: "a number" }],
  [["multipleOf"], { types: ["number"], wanted: "a number over 0", fits: (value) => Number(value) > 0 }],
  [
    ["Length", "Items", "Contains", "Properties"].flatMap((noun) => [`min${noun}`, `max${noun}`]),
    { types: ["integer"], wanted: "a whole number from 0 up", fits: (value) => Number(value) >= 0 },
  ],
  [["required"], NAMES],
  [["dependentRequired"], mapOf(NAMES)],
  [
    ["dependencies"],
    mapOf({
      types: ["object", "boolean", "array"],
      wanted: "a schema or a list of names",
      fits: (value) => !Array.isArray(value) || (isUnique(value) && value.every(IS_OF_TYPE.string)),
    }),
  ],
  [
    ["type"],
    {
      types: ["string", "array"],
      wanted: "the name of a JSON type, or a list of them",
      fits: (type) => isFilled(type) && isUnique(type) && [type].flat().every((name) => TYPE_NAMES.has(name)),
    },
  ],
];

const SHAPES = new Map(KEYWORDS.flatMap(([keywords, shape]) => [...keywords].map((keyword) => [keyword, shape])));

/** The keywords of one schema that the meta-schema refuses. The schemas inside it are not looked into. */
export function misfitsIn(schema: JsonObject): Misfit[] {
  const misfits: Misfit[] = [];
  function check(value: unknown, { types, wanted, fits, each }: Shape, keys: string[]): void {
    if (value === undefined) return;
    if (!types.some((type) => IS_OF_TYPE[type](value))) misfits.push({ keys, value, wanted, types });
    else if (fits && !fits(value)) misfits.push({ keys, value, wanted });
    else if (each) for (const [key, inner] of Object.entries(Object(value))) check(inner, each, [...keys, key]);
  }
  for (const [keyword, value] of Object.entries(schema)) {
    const shape = SHAPES.get(keyword);
    if (shape) check(value, shape, [keyword]);
  }
  return misfits;
}

export const META_SCHEMA_FIX =
  "Write the keyword as JSON Schema 2020-12 has it: a tuple is prefixItems, exclusiveMinimum is a number, and required is a list on the parent.";
