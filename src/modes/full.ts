import { findTool } from "../toolset/listing.ts";
import type { Mode } from "./mode.ts";
import { searchTool } from "./search-tool.ts";

/** Lists every tool by its own name. The search tool is unlisted but callable, unless a real tool has its name. */
export const full: Mode = (options) => {
  const search = searchTool(options);
  return (toolset) => {
    const searchable = search.addTo(toolset);
    return {
      ...toolset,
      call: (name, args, context) => (findTool(toolset.list(), name) ? toolset : searchable).call(name, args, context),
    };
  };
};
