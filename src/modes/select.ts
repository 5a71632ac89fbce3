import { UnknownToolError } from "../toolset/errors.ts";
import { findTool, perListing } from "../toolset/listing.ts";
import { gatewayName, globMatcher, withoutTarget } from "../toolset/names.ts";
import type { Tool, Toolset } from "../toolset/types.ts";

/** Whether one of the globs fits a tool's own name, its name in `gateway` mode, or the name that its real server gave it. */
export function toolMatcher(globs: readonly string[], defaultTarget: string): (tool: Tool) => boolean {
  const fits = globMatcher(globs);
  return (tool) => {
    const { name } = tool.definition;
    return [name, gatewayName(tool, defaultTarget), withoutTarget(name) ?? name].some(fits);
  };
}

/** Middleware under which a tool that is not permitted can be neither listed, found nor called. */
export function permitOnly(isPermitted: (tool: Tool) => boolean): (toolset: Toolset) => Toolset {
  const permitted = perListing((tools): readonly Tool[] => tools.filter(isPermitted));
  return (toolset) => ({
    ...toolset,
    list: () => permitted(toolset.list()),
    async call(name, args, context) {
      if (!findTool(permitted(toolset.list()), name)) throw new UnknownToolError(name);
      return toolset.call(name, args, context);
    },
  });
}
