/** A schema as the TypeScript type that Codex writes for it in code mode. */
import { stringifyJson } from "../../../system/exact-number.ts";
import { isObject, type JsonObject, own } from "../../../system/json.ts";
import { keysOfPointer } from "../../../system/pointer.ts";
import { COMPOSITIONS, hasAny, localPointer } from "./schema.ts";
import { byCodePoint, trimmed } from "./text.ts";

export const UNKNOWN = "unknown";
const MOST_BYTES = 16_000;
/** Codex counts the bytes of every piece each time that it builds on it, and gives up past this sum. */
const MOST_WORK = 4 * MOST_BYTES;
const MOST_REFS = 32;
const MOST_REFS_INSIDE_ITSELF = 2;
/** Our own limit, for the stack's sake. Any type this deep, but for a chain of one-member unions, is past Codex's. */
const MOST_DEPTH = 500;

const OF_OBJECTS = ["properties", "additionalProperties", "required"];
const OF_ARRAYS = ["items", "prefixItems"];
const OF_TYPES = ["const", "enum", "type", ...COMPOSITIONS, ...OF_OBJECTS, ...OF_ARRAYS];
const SCALARS = new Set(["string", "number", "boolean", "null"]);

interface Writing {
  root: JsonObject;
  work: number;
  refs: number;
  depth: number;
  /** The pointers that are being written out. */
  open: string[];
  /** Under a nested `$id`, no `$ref` is followed. */
  isUnderId: boolean;
}

export function typeScriptOf(root: JsonObject): string {
  const writing: Writing = { root, work: 0, refs: 0, depth: 0, open: [], isUnderId: false };
  const type = write(root, writing);
  return writing.work > MOST_WORK || Buffer.byteLength(type) > MOST_BYTES ? UNKNOWN : type;
}

function write(schema: unknown, writing: Writing): string {
  if (writing.depth > MOST_DEPTH) writing.work = Number.POSITIVE_INFINITY;
  if (writing.work > MOST_WORK) return "";
  if (!isObject(schema)) return counted(schema === false ? "never" : UNKNOWN, writing);
  const { isUnderId } = writing;
  writing.isUnderId ||= schema !== writing.root && schema.$id !== undefined;
  writing.depth++;
  const type = schema.$ref === undefined ? writeKeywords(schema, writing) : writeRef(schema, writing);
  writing.depth--;
  writing.isUnderId = isUnderId;
  return counted(type, writing);
}

function counted(piece: string, writing: Writing): string {
  writing.work += Buffer.byteLength(piece);
  return writing.work > MOST_WORK ? "" : piece;
}

function writeRef(schema: JsonObject, writing: Writing): string {
  const target = writeTarget(localPointer(schema.$ref), writing);
  const beside = hasAny(schema, OF_TYPES) ? writeKeywords(schema, writing) : UNKNOWN;
  if (target === UNKNOWN) return beside;
  return beside === UNKNOWN ? target : `(${target}) & (${beside})`;
}

function writeTarget(pointer: string | undefined, writing: Writing): string {
  if (pointer === undefined || writing.isUnderId || writing.refs === MOST_REFS) return UNKNOWN;
  if (writing.open.filter((open) => open === pointer).length === MOST_REFS_INSIDE_ITSELF) return UNKNOWN;
  const target = keysOfPointer(pointer).reduce<unknown>((value, key) => {
    if (Array.isArray(value)) return /^(0|[1-9]\d*)$/.test(key) ? value[Number(key)] : undefined;
    return isObject(value) ? own(value, key) : undefined;
  }, writing.root);
  if (target === undefined) return UNKNOWN;
  writing.refs++;
  writing.open.push(pointer);
  const type = write(target, writing);
  writing.open.pop();
  return type;
}

/** The first of these keywords that a schema has decides, and the others are lost. */
function writeKeywords(schema: JsonObject, writing: Writing): string {
  if (schema.const !== undefined) return stringifyJson(schema.const);
  const values = listIn(schema.enum).map((value) => counted(stringifyJson(value), writing));
  if (values.length > 0) return values.join(" | ");
  for (const keyword of COMPOSITIONS) {
    const members = listIn(schema[keyword]).map((member) => write(member, writing));
    if (members.length === 0) continue;
    if (keyword !== "allOf") return members.join(" | ");
    return members.map((member) => (member.includes(" | ") ? `(${member})` : member)).join(" & ");
  }
  const types = [schema.type].flat().filter((type) => typeof type === "string");
  if (types.length > 0) return types.map((type) => writeType(type, schema, writing)).join(" | ");
  if (hasAny(schema, OF_OBJECTS)) return writeObject(schema, writing);
  return hasAny(schema, OF_ARRAYS) ? writeArray(schema, writing) : UNKNOWN;
}

function writeType(type: string, schema: JsonObject, writing: Writing): string {
  if (writing.work > MOST_WORK) return "";
  if (type === "object") return writeObject(schema, writing);
  if (type === "array") return writeArray(schema, writing);
  if (type === "integer") return "number";
  return SCALARS.has(type) ? type : UNKNOWN;
}

function writeArray({ items, prefixItems }: JsonObject, writing: Writing): string {
  if (items !== undefined) return `Array<${write(items, writing)}>`;
  const members = listIn(prefixItems).map((member) => write(member, writing));
  return members.length > 0 ? `[${members.join(", ")}]` : "unknown[]";
}

/** On one line, unless a property has a description. */
function writeObject({ properties, required, additionalProperties }: JsonObject, writing: Writing): string {
  const named = Object.entries(isObject(properties) ? properties : {}).sort(([a], [b]) => byCodePoint(a, b));
  const needed = new Set(listIn(required));
  const isTall = named.some(([, schema]) => descriptionOf(schema) !== "");
  const lines: string[] = [];
  const add = (line: string): void => void lines.push(counted(isTall ? `  ${line}` : line, writing));
  for (const [name, schema] of named) {
    for (const line of descriptionOf(schema).split("\n").map(trimmed)) if (line) add(`// ${line}`);
    const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
    add(`${key}${needed.has(name) ? "" : "?"}: ${write(schema, writing)};`);
  }
  const others = additionalProperties === undefined ? named.length === 0 : additionalProperties;
  if (others !== false) add(`[key: string]: ${others === true ? UNKNOWN : write(others, writing)};`);
  if (isTall) return [counted("{", writing), ...lines, counted("}", writing)].join("\n");
  return lines.length > 0 ? `{ ${lines.join(" ")} }` : "{}";
}

function descriptionOf(schema: unknown): string {
  return isObject(schema) && typeof schema.description === "string" ? schema.description : "";
}

function listIn(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}
