import { perListing } from "../toolset/listing.ts";
import type { Mode } from "./mode.ts";
import { inFront, searchTool } from "./search-tool.ts";

/** Lists only the search tool, and what is pinned. Every other tool stays callable. */
export const searchOnly: Mode = (options) => {
  const search = searchTool(options, { hidesTools: true });
  const listing = perListing((tools) => inFront([search.over(tools)], options.pinned(tools)));
  return (toolset) => ({ ...search.addTo(toolset), list: () => listing(toolset.list()) });
};
