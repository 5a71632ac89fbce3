import { sleep } from "../system/time.ts";
import { plural } from "../system/words.ts";
import { findTool, perListing } from "../toolset/listing.ts";
import type { Tool } from "../toolset/types.ts";
import type { Mode } from "./mode.ts";
import { inFront, searchTool } from "./search-tool.ts";

/** The longest wait for the client to list again. Some never do. */
const RELIST_MS = 1000;
/** Gemini CLI needs a moment after it fetches the new listing before it can call the tools in it. */
const SETTLE_MS = 50;

/** Lists the search tool, and adds what each search finds. It needs a client that follows `list_changed`. */
export const dynamic: Mode = (options) => {
  const search = searchTool(options, { hidesTools: true, howToCall: "Matches become tools that you can call." });
  const fixed = perListing((tools) => inFront([search.over(tools)], options.pinned(tools)));

  return (toolset, connection) => {
    /** Oldest first. */
    let found: readonly string[] = [];
    const listingWith = (names: readonly string[]): typeof fixed =>
      perListing((tools) => [...fixed(tools), ...names.flatMap((name) => findTool(tools, name) ?? [])]);
    let listing = fixed;

    async function add(hits: readonly Tool[]): Promise<void> {
      const always = fixed(toolset.list());
      const names = hits
        .map(({ definition }) => definition.name)
        .filter((name) => !findTool(always, name))
        .slice(0, options.maxFound);
      const added = names.filter((name) => !found.includes(name));
      found = [...found.filter((name) => !names.includes(name)), ...names].slice(-options.maxFound);
      if (added.length === 0) return;
      listing = listingWith(found);
      const listed = connection.listedAgain(RELIST_MS);
      await connection.notify({ list: "tools", reason: `a search added ${plural(added.length, "tool")}` });
      await listed;
      await sleep(SETTLE_MS);
    }

    return { ...search.addTo(toolset, add), list: () => listing(toolset.list()) };
  };
};
