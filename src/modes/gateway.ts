import { InvalidArgumentsError, UnknownToolError } from "../toolset/errors.ts";
import { perListing, positionOf, positionsOf } from "../toolset/listing.ts";
import { gatewayName } from "../toolset/names.ts";
import type { Tool, Toolset } from "../toolset/types.ts";
import type { Mode } from "./mode.ts";
import { inFront, searchTool } from "./search-tool.ts";

/** As an AgentCore Gateway does: lists the search tool, then every tool as `target___tool`. */
export const gateway: Mode = (options) => {
  const search = searchTool(options);
  const renamed = perListing((tools) => prefixAll(tools, options.defaultTarget));
  const listing = perListing((tools) => inFront([search.over(tools)], renamed(tools)));

  return (toolset) => {
    function sourceName(name: string): string | undefined {
      const tools = toolset.list();
      return tools[positionOf(renamed(tools), name) ?? -1]?.definition.name;
    }
    const prefixed: Toolset = {
      ...toolset,
      list: () => renamed(toolset.list()),
      sourceName: (name) => sourceName(name) ?? name,
      redact: toolset.redact && ((name, args) => toolset.redact?.(sourceName(name) ?? name, args) ?? args),
      async call(name, args, context) {
        const source = sourceName(name);
        if (source === undefined) throw new UnknownToolError(name);
        try {
          return await toolset.call(source, args, { ...context, calledAs: name });
        } catch (error) {
          throw error instanceof InvalidArgumentsError ? new InvalidArgumentsError(name, error.issues) : error;
        }
      },
    };
    return { ...search.addTo(prefixed), list: () => listing(toolset.list()) };
  };
};

function prefixAll(tools: readonly Tool[], defaultTarget: string): readonly Tool[] {
  const own = positionsOf(tools);
  const taken = new Set<string>();
  return tools.map((tool) => {
    const wanted = gatewayName(tool, defaultTarget);
    if (wanted === tool.definition.name) return tool;
    let name = wanted;
    for (let copy = 2; taken.has(name) || own.has(name); copy++) name = `${wanted}_${copy}`;
    taken.add(name);
    return { ...tool, definition: { ...tool.definition, name } };
  });
}
