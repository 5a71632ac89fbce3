import type { Entry } from "../config.ts";

/** The tools, prompts or resources that one client has now. Responses can add and remove them. */
export interface LiveList<Item extends Entry<unknown, unknown>> {
  /** The same array until the list changes. */
  list(): readonly Item["listed"][];
  find(key: string): Item | undefined;
  change(added?: readonly string[], removed?: readonly string[]): void;
}

/** Returns a function that makes a client's list. All clients share one array until their own list changes. */
export function liveListMaker<Item extends Entry<unknown, unknown>>(items: readonly Item[]): () => LiveList<Item> {
  const initial = items.filter(({ script }) => !script.absent).map(({ listed }) => listed);
  let byKey: Map<string, Item> | undefined;
  const declared = (key: string): Item | undefined => {
    byKey ??= new Map(items.map((item) => [item.key, item]));
    return byKey.get(key);
  };

  return () => {
    let listing = initial;
    const changed = new Map<string, boolean>();
    const isThere = ({ key, script }: Item): boolean => changed.get(key) ?? !script.absent;
    return {
      list: () => listing,
      find(key) {
        const item = declared(key);
        return item && isThere(item) ? item : undefined;
      },
      change(added = [], removed = []) {
        const wanted = new Map([
          ...removed.map((key) => [key, false] as const),
          ...added.map((key) => [key, true] as const),
        ]);
        let differs = false;
        for (const [key, there] of wanted) {
          const item = declared(key);
          if (!item || isThere(item) === there) continue;
          changed.set(key, there);
          differs = true;
        }
        if (differs) listing = items.filter(isThere).map(({ listed }) => listed);
      },
    };
  };
}
