import { isObject } from "../system/json.ts";
import { nearMisses } from "../system/suggest.ts";
import { clip } from "../system/words.ts";
import { MissedToolError } from "../toolset/errors.ts";
import { findTool, perListing, positionsOf } from "../toolset/listing.ts";
import type { Tool } from "../toolset/types.ts";
import { checkArguments } from "../toolset/validate.ts";
import type { Mode } from "./mode.ts";
import { inFront, searchTool } from "./search-tool.ts";
import { searchTools } from "./tool-index.ts";

const NAME = "call_tool";
const SUGGESTIONS = 3;

/** Lists the search tool and `call_tool`, which runs any tool by name. It works with any client. */
export const dispatch: Mode = (options) => {
  const search = searchTool(options, `Then run one with ${NAME}.`);
  const forwarder = forwardingTool(options.searchToolName);
  const listing = perListing((tools) => inFront([search.over(tools), forwarder], options.pinned(tools)));

  return (toolset) => {
    const searchable = search.addTo(toolset);
    return {
      ...toolset,
      list: () => listing(toolset.list()),
      unwrap: (name, args) =>
        name === NAME && typeof args.name === "string" ? { name: args.name, args: args.arguments } : undefined,
      async call(name, args, context) {
        if (name !== NAME) return searchable.call(name, args, context);
        checkArguments(forwarder.definition, args);
        const realName = String(args.name);
        const realArgs = isObject(args.arguments) ? args.arguments : {};
        const tool = findTool(toolset.list(), realName);
        if (!tool && realName === options.searchToolName) return searchable.call(realName, realArgs, context);
        if (!tool) throw await missed(toolset.list(), realName, options.searchToolName);
        // The client never saw this schema, so it cannot have checked the arguments.
        checkArguments(tool.definition, realArgs);
        return toolset.call(realName, realArgs, context);
      },
    };
  };
};

function forwardingTool(searchToolName: string): Tool {
  const properties = {
    name: { type: "string", description: "The tool's exact name." },
    // Some clients add `additionalProperties: false` where it is unset, and then no argument would get through.
    arguments: { type: "object", description: "Arguments that fit its inputSchema.", additionalProperties: true },
  };
  const description = `Runs a tool that ${searchToolName} found.`;
  return { definition: { name: NAME, description, inputSchema: { type: "object", properties, required: ["name"] } } };
}

async function missed(tools: readonly Tool[], name: string, searchToolName: string): Promise<MissedToolError> {
  const shown = clip(name, 300);
  const spelt = nearMisses(name, positionsOf(tools).keys(), SUGGESTIONS);
  const near =
    spelt.length > 0 ? spelt : (await searchTools(tools, shown, SUGGESTIONS)).map((hit) => hit.tool.definition.name);
  const hint = near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
  return new MissedToolError(`Unknown tool: ${shown}.${hint} Find tools with ${searchToolName}.`);
}
