/** Compares what a schema says in words and annotations, which belong to a parameter whatever its type. */
import type { Stated } from "./cases.ts";
import { plainText } from "./description.ts";
import { isAnnotation, saysNothing } from "./keywords.ts";
import type { Place } from "./place.ts";
import { quoted } from "./rules.ts";
import { pointer, pointerKeys, type SchemaNode } from "./schema-node.ts";
import { canonicalJson } from "./values.ts";

export function descriptionsIn(nodes: Iterable<SchemaNode>): string[] {
  const texts: string[] = [];
  for (const { keywords } of nodes) if (typeof keywords.description === "string") texts.push(keywords.description);
  return texts;
}

export function compareWording(place: Place, sent: Set<SchemaNode>, shown: Set<SchemaNode>): void {
  compareTexts(place, sent, shown);
  const [ours, theirs] = [annotationsIn(sent), annotationsIn(shown)];
  compareStated(place, ours, theirs, false);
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
  for (const node of sent) {
    const { description, title } = node.keywords;
    if (typeof description === "string" && !isKept(description)) {
      const path = pointer(node.path, "description");
      const start = plainText(description).slice(0, 12);
      const instead =
        fresh.slice(0, 50).find((text) => plainText(text.slice(0, 50)).startsWith(start)) ??
        (written.size === 1 && fresh[0]);
      isChanged ||= Boolean(instead);
      if (instead) place.report({ rule: "parameter-description-changed", path, says: `became ${quoted(instead)}` });
      else place.report({ rule: lossRule(place, node), path, says: `is lost: ${quoted(description)}` });
    }
    if (typeof title === "string" && isTelling(title, node, written.size > 0) && !isKept(title)) {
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

/**
 * Generators give everything a title, made from its name or its class. One tells the model something only as the label
 * of a constant, or as all that is said of a parameter, and then only if it is more than the name again.
 */
function isTelling(title: string, { keywords, path }: SchemaNode, isDescribed: boolean): boolean {
  if (keywords.description !== undefined || keywords.properties !== undefined) return false;
  const [holder, name = ""] = pointerKeys(path.slice(-300)).slice(-2);
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  if (letters(name) === letters(title)) return false;
  if (keywords.const !== undefined) return letters(canonicalJson(keywords.const)) !== letters(title);
  return holder === "properties" && !isDescribed;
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
  const [ours, theirs] = [new Set(sent.map(text)), new Set(shown.map(text))];
  const fresh = new Map(shown.filter((each) => !ours.has(text(each))).map((each) => [each.keyword, each]));
  for (const stated of sent) {
    if (theirs.has(text(stated))) continue;
    const { keyword, value, node } = stated;
    const path = pointer(node.path, keyword);
    const instead = fresh.get(keyword);
    fresh.delete(keyword);
    if (instead) {
      const says = `was ${quoted(value)} and became ${quoted(instead.value)}`;
      place.report({ rule: areLimits ? "constraint-changed" : "annotation-changed", path, says });
    } else if (!isRepeated(text(stated), place.words())) {
      const rule = areLimits ? "constraint-lost" : keyword === "default" ? "default-lost" : "annotation-lost";
      const fix = `Add \`${keyword}: ${quoted(value)}\` to the parameter's description${areLimits ? ", and check it in the server" : ""}.`;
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
