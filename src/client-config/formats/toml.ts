import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { DataPath } from "../../data/issues.ts";
import { TOO_DEEP } from "../../data/syntax.ts";
import { isObject, type JsonObject, own } from "../../system/json.ts";
import { valueAt } from "../../system/value-at.ts";
import type { Format } from "./format.ts";
import { withoutMembers } from "./members.ts";
import { beforeLineEnd, beforeSpaces, detectLineEnd, endOfLine, type Splice, spliced } from "./splice.ts";
import { tomlCause } from "./toml-causes.ts";

/** A table or a key and value, with its whole path from the top. */
interface Part {
  path: DataPath;
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

/** A server may be a table with sub-tables anywhere in the file, dotted keys, or an inline table. We write tables. */
export const toml: Format = {
  parse(text) {
    try {
      const program = parseProgram(text);
      // The library would set an object's prototype for this key.
      const unsafe = program.tokens.find((token) => ("string" in token ? token.string : token.value) === "__proto__");
      if (unsafe) return { errors: [{ offset: unsafe.range[0], message: "__proto__ cannot be read. Rename it." }] };
      return { value: getStaticTOMLValue(program) };
    } catch (error) {
      if (error instanceof RangeError) return { errors: [{ offset: 0, message: TOO_DEEP }] };
      if (!(error instanceof ParseError)) throw error;
      const message = `${error.message.replace(/\.$/, "")}.${tomlCause(text, error.index, error.message)}`;
      return { errors: [{ offset: error.index, message }] };
    }
  },
  locator(text) {
    const offsets = new Map<string, number>();
    for (const { path, node } of listParts(parseProgram(text))) {
      for (const key of path.map((_, at) => JSON.stringify(path.slice(0, at + 1)))) {
        if (!offsets.has(key)) offsets.set(key, node.range[0]);
      }
    }
    return (path) => {
      for (let length = path.length; length > 0; length--) {
        const offset = offsets.get(JSON.stringify(path.slice(0, length)));
        if (offset !== undefined) return offset;
      }
      return 0;
    };
  },
  set: (text, container, name, entry) => put(text, container, name, entry),
  copy(text, container, name, from) {
    const program = parseProgram(from);
    const servers = valueAt(getStaticTOMLValue(program), container);
    const parts = outermost(listParts(program), [...container, name]);
    if (!isObject(servers) || parts.length === 0) return text;
    const written = parts.every(({ node }) => node.type === "TOMLTable")
      ? parts.map(({ node }) => from.slice(node.range[0], endOfLine(from, node.range[1])))
      : undefined;
    return put(text, container, name, own(servers, name), written?.join(detectLineEnd(text).repeat(2)));
  },
  remove(text, container, names) {
    const program = parseProgram(text);
    const parts = listParts(program);
    const going = new Set(names.flatMap((name) => outermost(parts, [...container, name])).map(({ node }) => node));
    const inline = inlineContainer(parts, container);
    if (!inline)
      return spliced(
        text,
        [...going].map((node) => lineRange(text, node)),
      );
    return spliced(
      text,
      withoutMembers(text, inline.range[0], inlineMembers(program, inline), ({ node }) => going.has(node)),
    );
  },
  // We never write a header for the container, so it disappears with its last server.
  removeContainer: (text) => text,
};

function parseProgram(text: string): AST.TOMLProgram {
  return parseTOML(text, { tomlVersion: "1.1" });
}

/** Every table and key, parents first. */
function listParts(program: AST.TOMLProgram): Part[] {
  const walk = (node: Part["node"], above: DataPath): Part[] => {
    const path = node.type === "TOMLTable" ? node.resolvedKey : [...above, ...getStaticTOMLValue(node.key)];
    const holder = node.type === "TOMLTable" ? node : node.value;
    return [{ path, node }, ...("body" in holder ? holder.body.flatMap((inner) => walk(inner, path)) : [])];
  };
  return program.body[0].body.flatMap((node) => walk(node, []));
}

function startsWith(path: DataPath, prefix: DataPath): boolean {
  return prefix.every((step, at) => path[at] === step);
}

/** The parts that make up the value at a path, without those that lie inside another. */
function outermost(parts: readonly Part[], path: DataPath): Part[] {
  let end = 0;
  return parts.filter((part) => {
    if (!startsWith(part.path, path) || part.node.range[0] < end) return false;
    end = part.node.range[1];
    return true;
  });
}

/** The container, if it is written as `name = { … }`: no table can add to that. */
function inlineContainer(parts: readonly Part[], container: readonly string[]): AST.TOMLInlineTable | undefined {
  const node = parts.find(({ path }) => path.length === container.length && startsWith(path, container))?.node;
  return node?.type === "TOMLKeyValue" && node.value.type === "TOMLInlineTable" ? node.value : undefined;
}

function inlineMembers(program: AST.TOMLProgram, table: AST.TOMLInlineTable) {
  return table.body.map((node) => {
    const next = program.tokens.find(({ range }) => range[0] >= node.range[1]);
    return { node, from: node.range[0], to: node.range[1], comma: next?.value === "," ? next.range[0] : undefined };
  });
}

/** `tables` is the server's original text. It is used instead of a new rendering wherever a table is allowed. */
function put(text: string, container: readonly string[], name: string, entry: unknown, tables?: string): string {
  const lineEnd = detectLineEnd(text);
  const parts = listParts(parseProgram(text));
  const written = tables ?? (isObject(entry) ? tableLines([...container, name], entry).join(lineEnd) : undefined);
  const [first, ...rest] = outermost(parts, [...container, name]).map(({ node }) => node);
  if (written !== undefined && first?.type === "TOMLTable") {
    const replaced = { from: first.range[0], to: endOfLine(text, first.range[1]), text: written };
    return spliced(text, [replaced, ...rest.map((node) => lineRange(text, node))]);
  }
  if (first) return put(toml.remove(text, container, [name]), container, name, entry, tables);

  const inline = inlineContainer(parts, container);
  if (inline) {
    const at = inline.body.at(-1)?.range[1] ?? inline.range[0] + 1;
    return spliced(text, [
      { from: at, to: at, text: `${inline.body.length > 0 ? ", " : " "}${pairText(name, entry)}` },
    ]);
  }
  if (written === undefined) return withPlainValue(text, parts, container, pairText(name, entry));
  if (text === "") return written + lineEnd;
  return text.endsWith("\n") ? text + lineEnd + written + lineEnd : text + lineEnd + lineEnd + written;
}

/** A value that is no table goes under the container's own header, or else under a dotted key at the top. */
function withPlainValue(text: string, parts: readonly Part[], container: readonly string[], pair: string): string {
  const header = parts.find(({ path }) => path.length === container.length && startsWith(path, container))?.node;
  if (!header) return `${container.map(keyText).join(".")}.${pair}${detectLineEnd(text)}${text}`;
  const at = endOfLine(text, header.range[1]);
  return spliced(text, [{ from: at, to: at, text: detectLineEnd(text) + pair }]);
}

/** The whole lines of a part, and the blank line that sets a table off. */
function lineRange(text: string, node: Part["node"]): Splice {
  const start = beforeSpaces(text, node.range[0]);
  const to = endOfLine(text, node.range[1]);
  if (start === 0) return { from: 0, to: Math.min(text.length, to + (text[to] === "\r" ? 2 : 1)) };
  const from = beforeLineEnd(text, start);
  return { from: node.type === "TOMLTable" ? beforeLineEnd(text, from) : from, to };
}

/** A table of tables, such as Codex's `tools`, gets a header for each: were it inline, the user could not add one below. */
function tableLines(path: readonly string[], entry: JsonObject): string[] {
  const tablesIn = (value: unknown): [string, JsonObject][] => {
    const members = isObject(value) ? Object.entries(value) : [];
    const tables = members.filter(
      (member): member is [string, JsonObject] => isObject(member[1]) && !(member[1] instanceof Date),
    );
    return tables.length === members.length ? tables : [];
  };
  const members = Object.entries(entry);
  return [
    `[${path.map(keyText).join(".")}]`,
    ...members.filter(([, value]) => tablesIn(value).length === 0).map(([key, value]) => pairText(key, value)),
    ...members.flatMap(([key, value]) =>
      tablesIn(value).flatMap(([name, table]) => ["", ...tableLines([...path, key, name], table)]),
    ),
  ];
}

function pairText(key: string, value: unknown): string {
  return `${keyText(key)} = ${valueText(value)}`;
}

function keyText(key: string): string {
  return /^[\w-]+$/.test(key) ? key : valueText(key);
}

function valueText(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (!isObject(value)) return String(value).replace("Infinity", "inf").replace("NaN", "nan");
  const pairs = Object.entries(value).map(([key, inner]) => pairText(key, inner));
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}
