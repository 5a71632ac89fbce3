import type { Tool } from "./types.ts";

/**
 * Keeps what `derive` makes of a listing for as long as that array lives, so all connections share the work.
 *
 * @example
 * const namesOf = perListing((tools) => tools.map((tool) => tool.definition.name));
 */
export function perListing<T>(derive: (tools: readonly Tool[]) => T): (tools: readonly Tool[]) => T {
  const made = new WeakMap<readonly Tool[], { value: T }>();
  return (tools) => {
    let entry = made.get(tools);
    if (!entry) {
      entry = { value: derive(tools) };
      made.set(tools, entry);
    }
    return entry.value;
  };
}

/** Where each name stands in a listing. */
export const positionsOf: (tools: readonly Tool[]) => ReadonlyMap<string, number> = perListing((tools) => {
  const positions = new Map<string, number>();
  tools.forEach(({ definition }, at) => {
    if (!positions.has(definition.name)) positions.set(definition.name, at);
  });
  return positions;
});

const longNamePositions = perListing(
  (tools) => new Map(tools.flatMap(({ longName }, at) => (longName === undefined ? [] : [[longName, at] as const]))),
);

/** Where the tool stands that answers to a name, listed or long. */
export function positionOf(tools: readonly Tool[], name: string): number | undefined {
  return positionsOf(tools).get(name) ?? longNamePositions(tools).get(name);
}

export function findTool(tools: readonly Tool[], name: string): Tool | undefined {
  const at = positionOf(tools, name);
  return at === undefined ? undefined : tools[at];
}
