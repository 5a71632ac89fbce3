/** Compares what a schema says in words and annotations, which belong to a parameter whatever its type. */
import type { Stated } from "./cases.ts";
import { plainText } from "./description.ts";
import { isAnnotation, saysNothing } from "./keywords.ts";
import type { Place } from "./place.ts";
import { quoted } from "./rules.ts";
import { pointer, type SchemaNode } from "./schema-node.ts";
import { canonicalJson } from "./values.ts";

const REPLACED = "Rename the parameter: the client puts text of its own under this name.";
const ANOTHER_PARAMETER = /^\/inputSchema\/properties\//;

export function descriptionsIn(nodes: Iterable<SchemaNode>): string[] {
  const texts: string[] = [];
  for (const { keywords } of nodes) if (typeof keywords.description === "string") texts.push(keywords.description);
  return texts;
}

export function compareWording(place: Place, sent: Set<SchemaNode>, shown: Set<SchemaNode>): void {
  if (someSpeak(sent) || someSpeak(shown)) compareTexts(place, sent, shown);
  compareStated(place, annotationsIn(sent), annotationsIn(shown), false);
}

function someSpeak(nodes: Set<SchemaNode>): boolean {
  for (const { keywords } of nodes) if (keywords.description !== undefined || keywords.const !== undefined) return true;
  return false;
}

function compareTexts(place: Place, sent: Set<SchemaNode>, shown: Set<SchemaNode>): void {
  const written = new Set(descriptionsIn(sent));
  const seen = new Set(descriptionsIn(shown));
  const fresh = [...seen].filter((text) => !written.has(text) && text.trim() !== "");
  const plain = new Set(fresh.map(plainText));
  const isKept = (text: string): boolean => {
    if (seen.has(text) || !place.spend(text.length >> 8)) return true;
    const wanted = plainText(text);
    return plain.has(wanted) || place.words().includes(wanted);
  };
  let titles: Set<string> | undefined;
  let isChanged = false;
  const hasOwn = [...sent].some(
    ({ path, keywords }) => path === place.path && typeof keywords.description === "string",
  );
  for (const node of sent) {
    // A $ref to another parameter borrows its type. That one's description is judged where it stands.
    if (hasOwn && !node.path.startsWith(place.path) && ANOTHER_PARAMETER.test(node.path)) continue;
    const { description, title } = node.keywords;
    if (typeof description === "string" && !isKept(description)) {
      const path = pointer(node.path, "description");
      const start = plainText(description).slice(0, 12);
      const instead =
        fresh.slice(0, 50).find((text) => plainText(text.slice(0, 50)).startsWith(start)) ??
        (written.size === 1 && fresh[0]);
      isChanged ||= Boolean(instead);
      const fix = instead && !plainText(instead).startsWith(start) ? REPLACED : undefined;
      if (instead)
        place.report({ rule: "parameter-description-changed", path, says: `became ${quoted(instead)}`, fix });
      else place.report({ rule: lossRule(place, node), path, says: `is lost: ${quoted(description)}` });
    }
    if (typeof title === "string" && isLabel(title, node) && !isKept(title)) {
      titles ??= new Set(
        [...shown].map(({ keywords: { title } }) => (typeof title === "string" ? plainText(title) : "")),
      );
      if (titles.has(plainText(title))) continue;
      place.report({ rule: "title-lost", path: pointer(node.path, "title"), says: `is lost: ${quoted(title)}` });
    }
  }
  if (fresh.length === 0 || isChanged) return;
  const known = new Set([...written].map(plainText));
  const added = fresh.find((text) => !known.has(plainText(text)));
  if (added) place.report({ rule: "annotation-added", path: place.path, says: `is described as ${quoted(added)}` });
}

function lossRule({ role, path }: Place, node: SchemaNode) {
  if (role === "root") return "schema-description-lost" as const;
  const isOwn = role === "parameter" && node.path === path;
  return isOwn ? ("parameter-description-lost" as const) : ("nested-description-lost" as const);
}

/** Generators make a title of every name and class. One tells the model something only as the label of a constant. */
function isLabel(title: string, { keywords }: SchemaNode): boolean {
  if (keywords.const === undefined || keywords.description !== undefined) return false;
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return letters(canonicalJson(keywords.const, 200)) !== letters(title);
}

function annotationsIn(nodes: Set<SchemaNode>): Stated[] {
  const found: Stated[] = [];
  for (const node of nodes) {
    for (const keyword of Object.keys(node.keywords)) {
      const value = node.keywords[keyword];
      if (isAnnotation(keyword) && !saysNothing(keyword, value)) found.push({ keyword, value, node });
    }
  }
  return found;
}

/** Compares keywords with plain values. One that the description repeats, as `minimum: 3`, is not lost. */
export function compareStated(place: Place, sent: Stated[], shown: Stated[], areLimits: boolean): void {
  if (sent.length + shown.length === 0) return;
  // An example is read like prose. A default or a pattern is used to the letter.
  const text = ({ keyword, value }: Stated): string => {
    const json = `${keyword}: ${canonicalJson(value)}`;
    place.spend(json.length >> 8);
    return areLimits || keyword === "default" ? json : plainText(json);
  };
  const theirs = new Set<string>();
  const fresh = new Map<string, Stated>();
  const ours = new Set(shown.length > 0 ? sent.map(text) : undefined);
  for (const stated of shown) {
    const statement = text(stated);
    theirs.add(statement);
    if (!ours.has(statement)) fresh.set(stated.keyword, stated);
  }
  for (const stated of sent) {
    const statement = text(stated);
    if (theirs.has(statement)) continue;
    const { keyword, value, node } = stated;
    const path = pointer(node.path, keyword);
    const instead = fresh.get(keyword);
    fresh.delete(keyword);
    if (isRepeated(statement, place.words())) continue;
    const fix = `Add \`${keyword}: ${quoted(value)}\` to the parameter's description${areLimits ? ", and check it in the server" : ""}.`;
    if (instead) {
      const says = `was ${quoted(value)} and became ${quoted(instead.value)}`;
      place.report({ rule: areLimits ? "constraint-changed" : "annotation-changed", path, says, fix });
    } else {
      const rule = areLimits ? "constraint-lost" : keyword === "default" ? "default-lost" : "annotation-lost";
      place.report({ rule, path, says: `is lost: ${quoted(value)}`, fix });
    }
  }
  for (const { keyword, value } of fresh.values()) {
    const rule = areLimits && keyword !== "format" ? "constraint-added" : "annotation-added";
    place.report({ rule, path: place.path, says: `gains ${quoted(keyword).slice(1, -1)}: ${quoted(value)}` });
  }
}

function isRepeated(statement: string, text: string): boolean {
  const wanted = plainText(statement);
  for (let at = text.indexOf(wanted); at !== -1; at = text.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    if (!/\w/.test(text.charAt(at - 1)) && !/^(\w|[.,]\d)/.test(text.slice(end, end + 2))) return true;
  }
  return false;
}
