/** How to name, find and call a tool in whichever way a client offers. */
import { stringifyJson } from "../system/exact-number.ts";
import type { JsonObject } from "../system/json.ts";
import { byListedName } from "../toolset/front-names.ts";
import { SEPARATOR } from "../toolset/names.ts";
import { BRIDGE } from "./search-tools.ts";
import type { Call, ModelRequest, ModelTool } from "./types.ts";

/** Code mode hands back control after 30 s unless it is told to wait. */
const WAIT = '// @exec: {"yield_time_ms": 600000}';

/** A tool's name with its namespace, as code mode spells it. */
export function fullName({ name, namespace }: Pick<ModelTool, "name" | "namespace">): string {
  return namespace ? `${namespace}__${name}` : name;
}

/** A name with `_` in place of its punctuation, which is how most clients rewrite it. */
export function levelled(name: string): string {
  return name.replace(/[^A-Za-z0-9]/g, "_");
}

/** Finds a server's tool among a client's: by the same name, else by the shortest name that adds a prefix to it. */
export function named<T>(items: readonly T[], nameOf: (item: T) => string, name: string): T | undefined {
  const ending = `_${levelled(name)}`;
  return (
    items.find((item) => nameOf(item) === name) ??
    items
      .filter((item) => `_${levelled(nameOf(item))}`.endsWith(ending))
      .sort((a, b) => nameOf(a).length - nameOf(b).length)[0]
  );
}

export function callTo(tool: Pick<ModelTool, "name" | "namespace" | "via">, args: JsonObject): Call {
  if (tool.via === "code") return codeCall(JSON.stringify(tool.name), args);
  if (tool.via === "bridge")
    return { kind: "function", name: BRIDGE.call, arguments: { name: tool.name, arguments: args } };
  return { kind: "function", name: tool.name, namespace: tool.namespace, arguments: args };
}

/** The calls of one turn. Those of code mode share a script, which goes on past any that fails. */
export function callsTo(calls: readonly { tool: ModelTool; args?: JsonObject }[]): Call[] {
  const inCode = calls.filter(({ tool }) => tool.via === "code");
  const direct = calls.filter(({ tool }) => tool.via !== "code");
  const list = JSON.stringify(stringifyJson(inCode.map(({ tool, args = {} }) => [tool.name, args])));
  const source = `${WAIT}\nfor (const [name, args] of JSON.parse(${list})) try { await tools[name](args); } catch {}`;
  const script: Call[] = inCode.length > 0 ? [{ kind: "code", source }] : [];
  return [...direct.map(({ tool, args = {} }) => callTo(tool, args)), ...script];
}

/** A code-mode script that starts all its calls at once, and outputs each result after its place, as in `<<0>>`. */
export function callsAtOnce(tool: ModelTool, args: readonly JsonObject[]): Call {
  const calls = `JSON.parse(${JSON.stringify(stringifyJson(args))}).map((args) => tools[${JSON.stringify(tool.name)}](args))`;
  const output = '(result, at) => text("<<" + at + ">>" + JSON.stringify(result.value ?? String(result.reason)))';
  return { kind: "code", source: `${WAIT}\n(await Promise.allSettled(${calls})).forEach(${output});` };
}

/** The shortened name under which our front lists `key___tool` or `tool`, if the client has it. Its hash rules out a mix-up. */
function listedForm(known: readonly string[], name: string): string | undefined {
  const at = name.indexOf(SEPARATOR);
  // A key may itself hold `_`, so it is not known where the client's prefix ends.
  const heads = new Set(known.filter((each) => each.includes(SEPARATOR)).map((each) => each.split(SEPARATOR)[0] ?? ""));
  const keys = [...heads].flatMap((head) => head.split("_").map((_, from, parts) => parts.slice(from).join("_")));
  const items =
    at === -1
      ? keys.map((prefix) => ({ prefix, name }))
      : [{ prefix: name.slice(0, at), name: name.slice(at + SEPARATOR.length) }];
  return [...byListedName(items).keys()].find((listed) => named(known, String, listed));
}

/** A call to a tool by the name that its server gave it. A name that the client does not know goes out as it is. */
export function callByName({ tools, deferred, finder }: ModelRequest, given: string, args: JsonObject): Call {
  const known = [...tools.map(fullName), ...deferred];
  const name = named(known, String, given) ? given : (listedForm(known, given) ?? given);
  const tool = named(tools, fullName, name);
  if (tool) return callTo(tool, args);
  const held = named(deferred, String, name);
  if (finder !== "code")
    return callTo({ name: held ?? name, via: held && finder === BRIDGE.call ? "bridge" : "prompt" }, args);
  const found = `${namesEnding(name)}.sort((a, b) => a.length - b.length)[0]`;
  return codeCall(`${found} ?? ${JSON.stringify(name)}`, args);
}

/** A call to the client's own tool search, or `undefined` when it has none. */
export function searchCall({ finder }: ModelRequest, query: string, limit: number): Call | undefined {
  if (finder === "ToolSearch") return { kind: "function", name: finder, arguments: { query, max_results: limit } };
  if (finder === "tool_search") return { kind: "search", arguments: { query, limit } };
  if (finder === "tool_search_tool") {
    // A regular expression of at most 200 characters, which here matches any of the words.
    const words = query
      .trim()
      .replace(/[^\p{L}\p{N}\s_-]/gu, ".")
      .split(/\s+/);
    const pattern = words.join("|").slice(0, 200).replace(/\|$/, "");
    return { kind: "function", name: finder, arguments: { pattern, limit: Math.min(limit, 10_000) } };
  }
  if (finder === BRIDGE.call)
    return { kind: "function", name: BRIDGE.search, arguments: { query, max_results: Math.min(limit, BRIDGE.most) } };
  return finder && { kind: "code", source: `text(JSON.stringify(${toolsWithWords(query)}.slice(0, ${limit})));` };
}

/** A code-mode expression that gives the tools which mention every word of a query. */
export function toolsWithWords(query: string): string {
  const words = JSON.stringify(query.toLowerCase().split(/\s+/));
  return `ALL_TOOLS.filter((tool) => ${words}.every((word) => (tool.name + " " + tool.description).toLowerCase().includes(word)))`;
}

function namesEnding(name: string): string {
  return `ALL_TOOLS.map((tool) => tool.name).filter((name) => ("_" + name).endsWith("_${levelled(name)}"))`;
}

/** A code-mode script that calls one tool and outputs its whole result: images as images, and the rest as JSON. */
function codeCall(nameExpression: string, args: JsonObject): Call {
  const source = [
    WAIT,
    `const result = await tools[${nameExpression}](JSON.parse(${JSON.stringify(stringifyJson(args))}));`,
    'for (const block of result?.content ?? []) if (block.type === "image") image(block);',
    "text(result);",
  ];
  return { kind: "code", source: source.join("\n") };
}
