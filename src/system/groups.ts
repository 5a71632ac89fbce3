/** The items that share a key, in order of first appearance. Node 20 has no `Map.groupBy`. */
export function groups<T>(items: readonly T[], keyOf: (item: T) => string): [T, ...T[]][] {
  return [...keyed(items, keyOf).values()];
}

/** The same, by their keys. */
export function keyed<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const byKey = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = byKey.get(keyOf(item));
    if (group) group.push(item);
    else byKey.set(keyOf(item), [item]);
  }
  return byKey;
}
