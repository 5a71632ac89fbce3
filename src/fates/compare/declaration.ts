/** Reads the TypeScript that code mode shows in place of a schema back into JSON Schema. */
import { type JsonObject, parseJson, quotedJson } from "../../system/json.ts";
import { LIMITS } from "../../system/limits.ts";

const OPENING = "declare const tools: {";
const HEADING = /\n*(exec tool declaration:\n)?(```ts\n)?$/;
const WORD = /[\p{ID_Continue}$.+-]+/uy;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/y;
const TYPES = new Set(["string", "number", "boolean", "null"]);

/** A description in code mode, as its prose and the schema of its declaration. An unreadable type gives no schema. */
export function splitDeclaration(text: string): { description: string; schema?: JsonObject } | undefined {
  // The prose and the comments may quote a declaration, but no comment has one at the start of a line.
  const start = text.lastIndexOf(`\n${OPENING}`) + 1;
  if (!text.startsWith(OPENING, start)) return undefined;
  const near = Math.max(0, start - 40);
  const description = text.slice(0, near) + text.slice(near, start).replace(HEADING, "");
  try {
    return { description, schema: readArguments(text, text.indexOf("(", start) + 1) };
  } catch (error) {
    if (error instanceof SyntaxError) return { description };
    throw error;
  }
}

function readArguments(text: string, start: number): JsonObject {
  let at = start;
  let comments: string[] = [];

  function peek(): string {
    for (;;) {
      while (text.charCodeAt(at) <= 32) at++;
      if (!text.startsWith("//", at)) return text.charAt(at);
      const end = text.indexOf("\n", at);
      if (end === -1) return "";
      comments.push(text.slice(at + 2, end).trim());
      at = end;
    }
  }

  function take(mark: string): boolean {
    if (peek() !== mark) return false;
    at++;
    return true;
  }

  function expect(mark: string): void {
    if (!take(mark)) throw new SyntaxError(`No ${mark} at ${at}`);
  }

  function token(): string {
    const pattern = peek() === '"' ? STRING : WORD;
    pattern.lastIndex = at;
    if (!pattern.test(text)) throw new SyntaxError(`No word at ${at}`);
    const found = text.slice(at, pattern.lastIndex);
    at = pattern.lastIndex;
    return found;
  }

  function joined(mark: string, keyword: string, read: () => JsonObject): JsonObject {
    const first = read();
    if (peek() !== mark) return first;
    const parts = [first];
    while (take(mark)) parts.push(read());
    const isEnum = mark === "|" && parts.every(isLiteral);
    return isEnum ? { enum: parts.map((part) => part.const ?? null) } : { [keyword]: parts };
  }

  function type(depth: number): JsonObject {
    if (depth > LIMITS.nesting) throw new SyntaxError("Nested too deep");
    return joined("|", "anyOf", () => joined("&", "allOf", () => term(depth + 1)));
  }

  function term(depth: number): JsonObject {
    let schema = constant();
    if (!schema && take("(")) schema = closed(")", depth);
    schema ??= take("{") ? object(depth) : take("[") ? tuple(depth) : named(depth);
    for (; text.startsWith("[]", at); at += 2) schema = { type: "array", items: schema };
    return schema;
  }

  /** A constant list or object is written as compact JSON, which no type with brackets is but `{}`. */
  function constant(): JsonObject | undefined {
    if (peek() !== "[" && !text.startsWith('{"', at)) return undefined;
    const start = at;
    for (let open = 0; text.charCodeAt(at) > 32; ) {
      const char = text.charAt(at);
      if (char === '"') token();
      else at++;
      if (char === "[" || char === "{") open++;
      else if ((char === "]" || char === "}") && --open === 0) break;
    }
    const value = quotedJson(text.slice(start, at));
    if (value === undefined) at = start;
    return value === undefined ? undefined : { const: value };
  }

  function closed(mark: string, depth: number): JsonObject {
    const inner = type(depth);
    expect(mark);
    return inner;
  }

  function named(depth: number): JsonObject {
    const word = token();
    if (TYPES.has(word)) return { type: word };
    if (word === "Array" && take("<")) return { type: "array", items: closed(">", depth) };
    if (word === "never") return { not: {} };
    return /^["\d-]|^(true|false)$/.test(word) ? { const: parseJson(word) } : {};
  }

  function tuple(depth: number): JsonObject {
    const items: JsonObject[] = [];
    for (; !take("]"); take(",")) items.push(type(depth));
    return { type: "array", prefixItems: items };
  }

  function object(depth: number): JsonObject {
    const members: [string, JsonObject][] = [];
    const required: string[] = [];
    const schema: JsonObject = { type: "object", required };
    for (comments = []; !take("}"); take(";")) {
      const description = comments.join("\n");
      comments = [];
      if (take("[")) {
        token();
        expect(":");
        closed("]", depth);
        expect(":");
        schema.additionalProperties = type(depth);
        continue;
      }
      const key = token();
      const name = key.startsWith('"') ? String(JSON.parse(key)) : key;
      if (!take("?")) required.push(name);
      expect(":");
      const member = type(depth);
      members.push([name, description === "" ? member : { ...member, description }]);
    }
    return { ...schema, properties: Object.fromEntries(members) };
  }

  if (take(")")) return { type: "object" };
  token();
  take("?");
  expect(":");
  return closed(")", 0);
}

function isLiteral(schema: JsonObject): boolean {
  return "const" in schema || schema.type === "null";
}
