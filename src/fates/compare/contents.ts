/** Compares what two schemas ask of one kind of value: its limits, its parameters and its parts. */
import { isObject } from "../../system/json.ts";
import { clip, count } from "../../system/words.ts";
import { type Case, isBlank, readCases } from "./cases.ts";
import type { Place } from "./place.ts";
import { quoted } from "./rules.ts";
import { pointer, type SchemaNode } from "./schema-node.ts";
import { compareStated } from "./wording.ts";

const EXTRA = "additionalProperties";

/** `group` has several cases when the client made one of several alternatives. */
export function compareContents(place: Place, group: readonly Case[], shown: Case): void {
  const shape = ({ properties, required }: Case): string =>
    `${[...properties.keys()].sort()} ${[...required.keys()].sort()}`;
  const isMerged = group.length > 1 && new Set(group.map(shape)).size > 1;
  if (isMerged) {
    const says = `has ${count(group.length)} alternatives, which are merged into one object`;
    place.report({ rule: "alternatives-merged", path: place.path, says });
  }
  for (const sent of group) {
    if (!place.spend(1 + shown.limits.length + shown.required.size + shown.slots.size + shown.nodes.length)) return;
    compareStated(place, sent.limits, shown.limits, true);
    compareWholeness(place, sent, shown);
    compareParameters(place, sent, shown, isMerged);
    compareClosure(place, sent, shown);
    compareSlots(place, sent, shown);
  }
  const known =
    group.length === 1 ? group[0]?.properties : new Set(group.flatMap(({ properties }) => [...properties.keys()]));
  for (const name of shown.properties.keys()) {
    if (known?.has(name) || shown.required.has(name)) continue;
    const path = pointer(`${place.path}/properties`, name);
    place.report({ rule: "parameter-added", path, within: place.path, says: "is added by the client" });
  }
}

function compareWholeness(place: Place, { integer }: Case, shown: Case): void {
  if (!integer && shown.integer) {
    place.report({ rule: "type-narrowed", path: place.path, says: "was number and became integer" });
  } else if (integer && !shown.integer && shown.kind === "number" && !/\binteger|whole number/i.test(place.words())) {
    place.report({ rule: "integer-lost", path: `${integer.node.path}/type`, says: "was integer and became number" });
  }
}

function compareParameters(place: Place, sent: Case, shown: Case, isMerged: boolean): void {
  for (const [name, nodes] of sent.properties) {
    const path = nodes[0]?.path ?? place.path;
    const others = shown.properties.get(name);
    if (others) place.descend({ sent: nodes, shown: others, path, role: "parameter" });
    else place.report({ rule: "parameter-lost", path, says: "is lost" });
  }
  for (const [name, node] of sent.required) {
    const isLostWhole = sent.properties.has(name) && !shown.properties.has(name);
    if (shown.required.has(name) || isLostWhole || isMerged) continue;
    place.report({ rule: "required-lost", path: `${node.path}/required`, says: `loses ${quoted(name)}` });
  }
  for (const name of shown.required.keys()) {
    if (sent.required.has(name)) continue;
    const within = sent.properties.get(name)?.[0]?.path;
    const path = within ?? pointer(`${place.path}/properties`, name);
    place.report({ rule: "required-added", path, within: within ?? place.path, says: "becomes required" });
  }
}

function closing({ slots }: Case): SchemaNode | undefined {
  return slots.get(EXTRA)?.find(({ value }) => value === false);
}

function compareClosure(place: Place, sent: Case, shown: Case): void {
  const { path, role, report } = place;
  const [closed, isClosed] = [closing(sent), closing(shown) !== undefined];
  if (closed && !isClosed && !(place.isTypeScript && !shown.slots.has(EXTRA))) {
    const fix = "Have the server refuse unknown arguments with a message that names the known ones.";
    report({ rule: "constraint-lost", path: closed.path, says: "is lost: false", fix });
  }
  if (!isClosed) return;
  const excluded = excludedNames(sent, shown);
  const before = new Set(closed && excluded.length > 0 ? excludedNames(sent, sent) : undefined);
  const newly = excluded.filter((name) => !before.has(name));
  const gains = "gains additionalProperties: false";
  if (newly.length > 0) {
    const says = `${gains}, which forbids its own ${clip(newly.slice(0, 20).map(quoted).join(", "), 80)}`;
    report({ rule: "arguments-excluded", path, says });
  } else if (closed) return;
  else if (sent.slots.has(EXTRA) || (role !== "root" && sent.properties.size === 0)) {
    report({ rule: "extra-arguments-forbidden", path, says: `${gains}, though it takes keys that it does not list` });
  } else report({ rule: "object-closed", path, says: gains });
}

/** `additionalProperties` sees only the `properties` beside it, and none in a union or behind a `$ref`. */
function excludedNames({ properties, required }: Case, { nodes }: Case): string[] {
  const lists = nodes
    .filter(({ keywords }) => keywords[EXTRA] === false && !keywords.patternProperties)
    .map(({ keywords }) => (isObject(keywords.properties) ? keywords.properties : {}));
  const excluded = new Set<string>();
  for (const listed of lists) {
    for (const names of [properties, required]) {
      for (const name of names.keys()) if (!Object.hasOwn(listed, name)) excluded.add(name);
    }
  }
  return [...excluded];
}

function compareSlots(place: Place, sent: Case, shown: Case): void {
  if (sent.slots.size + shown.slots.size === 0) return;
  for (const slot of new Set([...sent.slots.keys(), ...shown.slots.keys()])) {
    if (slot === EXTRA && (closing(sent) || closing(shown))) continue;
    const [ours = [], theirs = []] = [sent.slots.get(slot), shown.slots.get(slot)];
    const [first] = ours;
    const isValue = slot === "items" || slot === EXTRA;
    if (isValue || (first && theirs.length > 0)) {
      const path = first?.path ?? `${place.path}/${slot}`;
      place.descend({ sent: ours, shown: theirs, path, role: "part", within: first ? undefined : place.path });
    } else if (isIdle(slot, first ? ours : theirs, place)) continue;
    else if (first)
      place.report({ rule: "constraint-lost", path: first.path, says: `is lost: ${quoted(first.value)}` });
    else {
      const says = `gains ${quoted(slot).slice(1, -1)}: ${quoted(theirs[0]?.value)}`;
      place.report({ rule: "constraint-added", path: place.path, says });
    }
  }
}

/** Whether a subschema rules nothing out, as Zod's `propertyNames: {"type": "string"}`. */
function isIdle(slot: string, nodes: readonly SchemaNode[], { spend }: Place): boolean {
  const { cases } = readCases(nodes, spend);
  if (slot === "not") return cases.length === 0;
  const isAnyName = (each: Case): boolean => each.kind === "string" && !each.values && each.limits.length === 0;
  return slot !== "contains" && cases.some((each) => isBlank(each) || (slot === "propertyNames" && isAnyName(each)));
}
