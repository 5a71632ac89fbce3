import type { Case, Spend } from "./cases.ts";
import { canonicalJson } from "./values.ts";

/** Past this many pairs, cases that are not alike go by their order. */
const MOST_PAIRS = 2500;

/** For each case of `sent`, the case of `shown` that stands for it. Both lists are of one kind, and neither is empty. */
export function pairCases(sent: readonly Case[], shown: readonly Case[], spend: Spend): (Case | undefined)[] {
  const [ours, theirs] = [sent.map(traitsOf), shown.map(traitsOf)];
  spend([...ours, ...theirs].reduce((sum, { size }) => sum + size, 0));
  // Clients keep the order of a union, and mostly only take things away.
  const isInOrder = ours.length === theirs.length && theirs.every((traits, at) => lacking(traits, ours[at]) === 0);
  if (isInOrder) return [...shown];

  const key = (traits: Set<string>): string => [...traits].sort().join("\n");
  const alike = new Map<string, number[]>();
  for (const [at, traits] of [...theirs.entries()].reverse()) {
    const list = alike.get(key(traits)) ?? [];
    list.push(at);
    alike.set(key(traits), list);
  }
  const places = ours.map((traits) => {
    const list = alike.get(key(traits));
    return list && list.length > 1 ? list.pop() : list?.[0];
  });
  const taken = new Set(places);
  return ours.map((traits, at) => {
    let place = places[at];
    if (place === undefined && ours.length * theirs.length <= MOST_PAIRS) {
      const distances = theirs.map(
        (other, to) => lacking(traits, other) + lacking(other, traits) + (taken.has(to) ? 1000 : 0),
      );
      place = distances.indexOf(Math.min(...distances));
      taken.add(place);
    }
    return shown[place ?? Math.min(at, shown.length - 1)];
  });
}

function lacking(traits: Set<string>, other: Set<string> | undefined): number {
  return [...traits].filter((trait) => !other?.has(trait)).length;
}

/** What tells a case from the others of its union, without going deep. */
function traitsOf({ integer, limits, properties, required, slots }: Case): Set<string> {
  const traits = new Set(integer ? ["integer"] : []);
  for (const { keyword, value } of limits) traits.add(`${keyword} ${canonicalJson(value)}`);
  for (const name of required.keys()) traits.add(`required ${name}`);
  for (const [name, nodes] of [...properties, ...slots]) {
    if (name === "additionalProperties") continue;
    traits.add(`has ${name}`);
    for (const { keywords } of nodes) {
      const only = Array.isArray(keywords.enum) && keywords.enum.length === 1 ? keywords.enum[0] : keywords.const;
      if (only !== undefined) traits.add(`is ${name} ${canonicalJson(only)}`);
      else if (typeof keywords.type === "string" && name === "items") {
        traits.add(`of ${keywords.type.toLowerCase().replace("integer", "number")}`);
      }
    }
  }
  return traits;
}
