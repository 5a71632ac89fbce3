import { isObject, type JsonObject, own } from "../../system/json.ts";
import { escapeKey, keysOfPointer } from "../../system/pointer.ts";

/** A place in a schema document. One place is always one node, however it was reached. */
export interface SchemaNode {
  readonly id: number;
  readonly value: unknown;
  /** The value if it is an object, and otherwise empty. */
  readonly keywords: JsonObject;
  /** A JSON Pointer into the tool's definition. */
  readonly path: string;
  readonly document: { root?: SchemaNode; nodes: number; anchors?: Map<string, SchemaNode> };
  children?: Map<string, SchemaNode>;
}

const NO_KEYWORDS: JsonObject = {};
export const ROOT = "/inputSchema";
export const DEFINITIONS = ["$defs", "definitions"];

export function rootNode(value: unknown): SchemaNode {
  const document: SchemaNode["document"] = { nodes: 0 };
  document.root = makeNode(value, ROOT, document);
  return document.root;
}

function makeNode(value: unknown, path: string, document: SchemaNode["document"]): SchemaNode {
  return { id: document.nodes++, value, keywords: isObject(value) ? value : NO_KEYWORDS, path, document };
}

export function pointer(path: string, key: string): string {
  return `${path}/${escapeKey(key)}`;
}

export function child(node: SchemaNode, key: string): SchemaNode {
  node.children ??= new Map();
  let found = node.children.get(key);
  if (!found) {
    const value = Array.isArray(node.value) ? node.value[Number(key)] : own(node.keywords, key);
    found = makeNode(value, pointer(node.path, key), node.document);
    node.children.set(key, found);
  }
  return found;
}

/** The members of the list or object under a keyword, each with its key. */
export function members(node: SchemaNode, keyword: string): [string, SchemaNode][] {
  const value = node.keywords[keyword];
  if (!isObject(value) && !Array.isArray(value)) return [];
  const holder = child(node, keyword);
  return Object.keys(value).map((key) => [key, child(holder, key)]);
}

/** What a node's `$ref` points at, if that is in the same document. Nothing is ever fetched. */
export function referent({ keywords: { $ref }, document }: SchemaNode): SchemaNode | undefined {
  const { root } = document;
  if (typeof $ref !== "string" || !root) return undefined;
  const { $id } = root.keywords;
  const local = typeof $id === "string" && $ref.startsWith(`${$id}#`) ? $ref.slice($id.length) : $ref;
  if (local !== "#" && !local.startsWith("#/")) {
    document.anchors ??= anchorsOf(root);
    return document.anchors.get(local);
  }
  const target = keysOfPointer(decoded(local)).reduce(child, root);
  return target.value === undefined ? undefined : target;
}

function decoded(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

function anchorsOf(root: SchemaNode): Map<string, SchemaNode> {
  const anchors = new Map<string, SchemaNode>();
  for (const [, node] of ["properties", ...DEFINITIONS].flatMap((keyword) => members(root, keyword))) {
    const { $anchor, $id } = node.keywords;
    if (typeof $anchor === "string") anchors.set(`#${$anchor}`, node);
    if (typeof $id === "string") anchors.set($id, node);
  }
  return anchors;
}
