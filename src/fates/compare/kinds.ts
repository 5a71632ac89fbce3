import { clip, series } from "../../system/words.ts";
import { type Case, isBlank, type Stated } from "./cases.ts";
import { compareContents } from "./contents.ts";
import { KEYWORDS, KINDS } from "./keywords.ts";
import { pairCases } from "./pair-cases.ts";
import type { Place } from "./place.ts";
import { pointer } from "./schema-node.ts";

export function compareCases(place: Place, sent: readonly Case[], shown: readonly Case[]): void {
  const { path, role, report } = place;
  if (role === "root") {
    // Arguments are an object, whether or not the schema says so.
    if (shown.length > 0 && shown.every(isBlank) && sent.some(({ properties }) => properties.size > 0)) {
      report({ rule: "schema-lost", path, says: "is lost whole: the model sees no parameters" });
      return;
    }
    [sent, shown] = [asObjects(sent), asObjects(shown)];
  }
  if (sent.some(isBlank) && shown.some(isBlank)) {
    // Any value fits both, but the other alternatives still tell the model what is meant.
    [sent, shown] = [sent.filter((each) => !isBlank(each)), shown.filter((each) => !isBlank(each))];
    if (sent.length === 0 || shown.length === 0) return;
  }
  if (shown.some(isBlank) && !sent.some(({ kind }) => kind === "any")) {
    report({ rule: "type-lost", path, says: `was ${kindNames(sent)} and became any value` });
    return;
  }
  if (sent.some(isBlank) && !shown.some(({ kind }) => kind === "any")) {
    const isWhole = KINDS.every((kind) => shown.some((each) => each.kind === kind));
    if (!isWhole) report({ rule: "type-narrowed", path, says: `was any value and became ${kindNames(shown)}` });
    return;
  }

  const [only] = sent;
  if (only && sent.length === 1 && shown.length === 1 && only.kind === shown[0]?.kind) {
    compareKind(place, sent, shown);
    return;
  }
  const [ours, theirs] = [byKind(sent), byKind(shown)];
  const untyped = ours.get("any");
  if (untyped && !theirs.has("any")) {
    // `{"minimum": 1}` is meant as a number, so a client that says so changes nothing.
    ours.delete("any");
    for (const each of untyped) {
      const implied = impliedKinds(each);
      const kinds = implied.length > 0 ? implied : [...theirs.keys()];
      if (implied.length === 0) report({ rule: "type-narrowed", path, says: `became ${kindNames(shown)}` });
      for (const kind of kinds) listOf(ours, kind).push(each);
    }
  }
  const isRetyped = ours.size !== theirs.size || [...ours.keys()].some((kind) => !theirs.has(kind));
  if (isRetyped) {
    const says = `was ${kindNames(sent)} and became ${kindNames(shown)}`;
    report({ rule: theirs.has("any") && !untyped ? "type-lost" : "type-changed", path, says });
  }
  for (const [kind, cases] of ours) {
    const others = theirs.get(kind) ?? theirs.get("any");
    if (others && kind !== "null") compareKind(place, cases, others);
  }
}

function asObjects(cases: readonly Case[]): readonly Case[] {
  if (cases.every(({ kind }) => kind === "object")) return cases;
  return cases.filter(({ kind }) => kind === "any" || kind === "object").map((each) => ({ ...each, kind: "object" }));
}

function byKind(cases: readonly Case[]): Map<Case["kind"], Case[]> {
  const groups = new Map<Case["kind"], Case[]>();
  for (const each of cases) listOf(groups, each.kind).push(each);
  return groups;
}

function listOf(groups: Map<Case["kind"], Case[]>, kind: Case["kind"]): Case[] {
  const list = groups.get(kind) ?? [];
  groups.set(kind, list);
  return list;
}

function kindNames(cases: readonly Case[]): string {
  const names = cases.map(({ kind, integer }) => (integer ? "integer" : kind === "any" ? "any value" : kind));
  return series([...new Set(names)], "or") || "impossible to satisfy";
}

function impliedKinds({ nodes }: Case): Case["kind"][] {
  const keywords = nodes.flatMap((node) => Object.keys(node.keywords));
  const kinds = new Set(keywords.flatMap((keyword) => KEYWORDS.get(keyword)?.kind ?? []));
  return kinds.size === 0 && keywords.includes("format") ? ["string"] : [...kinds];
}

function compareKind(place: Place, sent: readonly Case[], shown: readonly Case[]): void {
  const [ours, theirs] = [sent.filter(({ values }) => !values), shown.filter(({ values }) => !values)];
  if (ours.length < sent.length || theirs.length < shown.length) compareValues(place, sent, shown);
  if (ours.length === 0 || theirs.length === 0) return;

  if (theirs[0] && theirs.length === 1) {
    compareContents(place, ours, theirs[0]);
    return;
  }
  const partners = pairCases(ours, theirs, place.spend);
  const groups = new Map<Case, Case[]>(theirs.map((each) => [each, []]));
  for (const [at, each] of ours.entries()) groups.get(partners[at] ?? each)?.push(each);
  const spare = [...groups].flatMap(([partner, group]) => (group.length === 0 ? partner : []));
  // An alternative that only the client has must say no more and no less than the nearest that was sent.
  const nearest = spare.length > 0 ? pairCases(spare, ours, place.spend) : [];
  for (const [at, partner] of spare.entries()) groups.set(partner, nearest[at] ? [nearest[at]] : []);
  for (const [partner, group] of groups) compareContents(place, group, partner);
}

function compareValues(place: Place, sent: readonly Case[], shown: readonly Case[]): void {
  const listed = (cases: readonly Case[]): Map<string, Stated> =>
    new Map(cases.flatMap(({ values }) => [...(values ?? [])]));
  const isOpen = (cases: readonly Case[], values: Map<string, Stated>): boolean =>
    cases.some((each) => !each.values) || (values.has("true") && values.has("false"));
  const [ours, theirs] = [listed(sent), listed(shown)];
  const [wasOpen, isNowOpen] = [isOpen(sent, ours), isOpen(shown, theirs)];

  const gone = [...ours].filter(([key]) => !theirs.has(key));
  const fresh = [...theirs.keys()].filter((key) => !ours.has(key));
  const list = (keys: string[]): string => clip(keys.slice(0, 20).join(", "), 80);
  const first = gone[0]?.[1] ?? ours.values().next().value;
  const path = first ? pointer(first.node.path, first.keyword) : place.path;
  const goneText = list(gone.map(([key]) => key));

  if (wasOpen && !isNowOpen) {
    place.report({ rule: "constraint-added", path: place.path, says: `is narrowed to ${list([...theirs.keys()])}` });
  } else if (isNowOpen) {
    if (gone.length > 0 && !(wasOpen && sent[0]?.kind === "boolean")) {
      place.report({ rule: "enum-lost", path, says: `is lost: ${goneText}` });
    } else if (!wasOpen) place.report({ rule: "enum-lost", path, says: "no longer limits the value" });
  } else if (gone.length + fresh.length > 0) {
    const parts = [gone.length > 0 ? `loses ${goneText}` : [], fresh.length > 0 ? `gains ${list(fresh)}` : []];
    place.report({ rule: "enum-changed", path, says: parts.flat().join(" and ") });
  }
}
