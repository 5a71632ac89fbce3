import { createScanner, type Node, parseTree } from "jsonc-parser";
import { jsonc } from "../../data/jsonc.ts";
import type { Format } from "./format.ts";
import { type Member, withoutMembers } from "./members.ts";
import { beforeSpaces, detectLineEnd, type Splice, spliced } from "./splice.ts";

interface Property extends Member {
  key: string;
}

/** How the lines of a value are laid out. Without one, the value goes on one line. */
interface Layout {
  lineEnd: string;
  /** The indentation of the line on which the value starts. */
  margin: string;
  step: string;
}

type Render = (layout: Layout | undefined) => string;

/** How a text that is no JSON at all begins. The parser would name only its first odd token. */
const OTHER_TEXTS: [RegExp, string][] = [
  [/^\s*```/, "It starts with a Markdown fence. Remove the lines with ```."],
  [/^\s*"[^"\n]*"\s*:/, "This is only a part of a config. Put { and } around it."],
  [/^\s*(#.*\r?\n\s*)?(\[[A-Za-z_][\w.-]*\][ \t]*\r?\n|\w+ *=)/, "This is TOML, and the file must be JSON."],
  [/^\s*(#.*\r?\n\s*)?\w+:\s/, "This is YAML, and the file must be JSON."],
];

/** JSON, with or without comments and trailing commas. */
export const json: Format = {
  parse(text) {
    const parsed = jsonc.parse(text);
    const [, message] = ("errors" in parsed && OTHER_TEXTS.find(([start]) => start.test(text.slice(0, 4096)))) || [];
    if (message) return { errors: [{ offset: text.search(/\S/), message }] };
    return "value" in parsed && parsed.value === undefined ? { value: {} } : parsed;
  },
  locator: jsonc.locator,
  set: withValue,
  copy(text, container, name, from) {
    const value = findAt(parseRoot(from), [...container, name]);
    return value ? put(text, container, name, () => from.slice(value.offset, endOffset(value))) : text;
  },
  remove(text, container, names) {
    const servers = findAt(parseRoot(text), container);
    return servers ? withoutKeys(text, servers, names) : text;
  },
  removeContainer(text, container) {
    const [parent, key = ""] = [findAt(parseRoot(text), container.slice(0, -1)), container.at(-1)];
    const servers = findChild(parent, key);
    const isEmpty = servers && /^[{[]\s*[}\]]$/.test(text.slice(servers.offset, endOffset(servers)));
    // If the key appears twice, removing the last one would make the first one take effect.
    const isSingle = parent?.children?.filter((property) => propertyKey(property) === key).length === 1;
    return parent && isEmpty && isSingle ? withoutKeys(text, parent, [key]) : text;
  },
};

export function withValue(text: string, path: readonly string[], key: string, value: unknown): string {
  return put(text, path, key, (layout) => stringify(value, layout));
}

/** Adds a text to the end of the list at `path`, which is made if need be. */
export function withItem(text: string, path: readonly string[], item: string): string {
  const root = parseRoot(text);
  const list = findAt(root, path);
  if (!root || !list) return put(text, path.slice(0, -1), path.at(-1) ?? "", (layout) => stringify([item], layout));
  return spliced(
    text,
    append(text, root, list, undefined, () => JSON.stringify(item)),
  );
}

export function withoutItem(text: string, path: readonly string[], item: string): string {
  const list = findAt(parseRoot(text), path);
  return list?.type === "array" ? withoutKeys(text, list, [item]) : text;
}

export function parseRoot(text: string): Node | undefined {
  return parseTree(text, [], { allowTrailingComma: true });
}

export function propertyKey(property: Node): string {
  return String(property.children?.[0]?.value);
}

/** Of two properties with one key the last counts, as in `JSON.parse`. */
function findChild(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.findLast((property) => propertyKey(property) === key)?.children?.[1];
}

function findAt(root: Node | undefined, path: readonly string[]): Node | undefined {
  return path.reduce(findChild, root);
}

function endOffset(node: Node): number {
  return node.offset + node.length;
}

function put(text: string, container: readonly string[], name: string, render: Render): string {
  const root = parseRoot(text);
  if (!root) {
    const lineEnd = detectLineEnd(text);
    const start = text === "" || /[\r\n]$/.test(text) ? text : text + lineEnd;
    return put(`${start}{}${lineEnd}`, container, name, render);
  }
  const servers = findAt(root, container);
  if (!servers) {
    const withContainer = put(text, container.slice(0, -1), container.at(-1) ?? "", () => "{}");
    return put(withContainer, container, name, render);
  }
  const old = findChild(servers, name);
  if (!old) return spliced(text, append(text, root, servers, name, render));
  return spliced(text, [{ from: old.offset, to: endOffset(old), text: render(layoutIn(text, root, servers)) }]);
}

/** Adds a last property, or with no key a last item, after any comments that close the object, laid out like the properties before it. */
function append(text: string, root: Node, object: Node, key: string | undefined, render: Render): Splice[] {
  const layout = layoutIn(text, root, object);
  const last = listProperties(text, object).at(-1);
  const close = endOffset(object) - 1;
  const contentEnd = object.offset + text.slice(object.offset, close).trimEnd().length;
  const lineBreak = text.slice(contentEnd, close).search(/[\r\n]/);
  const at = contentEnd + Math.max(0, lineBreak);

  const before = layout ? layout.lineEnd + layout.margin : "";
  const property = (key === undefined ? "" : `${JSON.stringify(key)}:${layout ? " " : ""}`) + render(layout);
  const closing = layout && !last && lineBreak === -1 ? layout.lineEnd + marginAt(text, object.offset) : "";
  const added = { from: at, to: at, text: before + property + (last?.comma === undefined ? "" : ",") + closing };
  return last && last.comma === undefined ? [{ from: last.to, to: last.to, text: "," }, added] : [added];
}

function withoutKeys(text: string, object: Node, keys: readonly string[]): string {
  const splices = withoutMembers(text, object.offset, listProperties(text, object), ({ key }) => keys.includes(key));
  if (splices.length === 0) return text;
  const result = spliced(text, splices);
  const inside = { from: object.offset + 1, to: endOffset(object) - 1 - (text.length - result.length) };
  return result.slice(inside.from, inside.to).trim() === "" ? spliced(result, [inside]) : result;
}

/** The items of a list count as properties that are their own keys. */
function listProperties(text: string, object: Node): Property[] {
  const scanner = createScanner(text, true);
  return (object.children ?? []).flatMap((property) => {
    const value = object.type === "array" ? property : property.children?.[1];
    if (!value) return [];
    scanner.setPosition(endOffset(value));
    scanner.scan();
    const comma = text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
    const key = object.type === "array" ? String(value.value) : propertyKey(property);
    return [{ key, from: property.offset, to: endOffset(value), comma }];
  });
}

/** An object that is written on one line stays on one line. An empty one follows the file. */
function layoutIn(text: string, root: Node, object: Node): Layout | undefined {
  const spansLines = (node: Node): boolean => /[\r\n]/.test(text.slice(node.offset, endOffset(node)));
  const isEmpty = (node: Node): boolean => !node.children?.length;
  if (!spansLines(object) && !(isEmpty(object) && (isEmpty(root) || spansLines(root)))) return undefined;
  const step = ownMargin(text, root.children?.[0]) || "  ";
  const margin = ownMargin(text, object.children?.at(-1)) ?? marginAt(text, object.offset) + step;
  return { lineEnd: detectLineEnd(text), margin, step };
}

/** The indentation of a node that starts its line. */
function ownMargin(text: string, node: Node | undefined): string | undefined {
  if (!node) return undefined;
  const start = beforeSpaces(text, node.offset);
  return /[\r\n]/.test(text.charAt(start - 1)) ? text.slice(start, node.offset) : undefined;
}

function marginAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

function stringify(value: unknown, layout: Layout | undefined): string {
  if (!layout) return JSON.stringify(value);
  return JSON.stringify(value, null, layout.step).replaceAll("\n", layout.lineEnd + layout.margin);
}
