import { isForModel } from "../clients/rules/visibility.ts";
import { nearMisses } from "../system/suggest.ts";
import { clip } from "../system/words.ts";
import { InvalidArgumentsError, MissedToolError } from "../toolset/errors.ts";
import { findTool, perListing, positionsOf } from "../toolset/listing.ts";
import { CALL_READ_TOOL, CALL_TOOL } from "../toolset/names.ts";
import type { Tool, Toolset } from "../toolset/types.ts";
import { FORWARDING_SCHEMA, forwardedArguments } from "./forwarded-arguments.ts";
import { checkForwarded } from "./loose-arguments.ts";
import { forModel, isReadOnly } from "./marks.ts";
import type { Mode, ModeOptions } from "./mode.ts";
import { inFront, searchTool } from "./search-tool.ts";
import { searchTools } from "./tool-index.ts";

const SUGGESTIONS = 3;

/** Lists the search tool and `call_tool`, which runs a tool by name. It works with any client. */
export const dispatch: Mode = (options) => {
  const { searchToolName, splitCalls, isDirect } = options;
  const forwarders = forwardingTools(options);
  const isForwarder = (name: string): boolean => name === CALL_TOOL || (splitCalls && name === CALL_READ_TOOL);

  /** The listed tool to call for this one, where that is not simply `call_tool`. */
  function callWith(tool: Tool): string | undefined {
    if (isDirect(tool)) return tool.definition.name;
    if (splitCalls) return isReadOnly(tool) ? CALL_READ_TOOL : CALL_TOOL;
    return undefined;
  }

  /** Why a forwarder must not run a tool. The client's rules see only the forwarder's name. */
  function refusal(forwarder: string, tool: Tool): string | undefined {
    const { name } = tool.definition;
    if (isDirect(tool)) return `${name} is a tool of its own, and ${forwarder} does not run it. Call it directly.`;
    if (forwarder === CALL_TOOL || isReadOnly(tool)) return undefined;
    return `${name} is not marked read-only, so ${forwarder} does not run it. Use ${CALL_TOOL}.`;
  }

  const howToCall = `Then run one with ${splitCalls ? `${CALL_READ_TOOL} or ${CALL_TOOL}, as its callWith says` : CALL_TOOL}.`;
  const search = searchTool(options, { hidesTools: true, howToCall, callWith });
  const listing = perListing((tools) => inFront([search.over(tools), ...forwarders], options.pinned(tools)));

  return (toolset) => {
    const searchable = search.addTo(toolset);
    return {
      ...searchable,
      list: () => listing(toolset.list()),
      unwrap: (name, args) =>
        isForwarder(name) && typeof args.name === "string" ? { name: args.name, args: args.arguments } : undefined,
      async call(name, args, context) {
        if (!isForwarder(name)) return searchable.call(name, args, context);
        if (toolset.front && !findTool(toolset.list(), String(args.name))) await toolset.front.started();
        const tools = toolset.list();
        const named = typeof args.name === "string" ? findTool(tools, args.name) : undefined;
        const tool = named && isForModel(named.definition) ? named : undefined;
        const isSearch = !tool && args.name === searchToolName;
        const message = tool && refusal(name, tool);
        if (message) throw new InvalidArgumentsError(name, [{ kind: "other", path: ["name"], message }]);
        const realArgs = forwardedArguments(name, args, (isSearch ? search.over(tools) : tool)?.definition);
        if (isSearch) return searchable.call(searchToolName, realArgs, context);
        if (!tool) throw await missed(toolset, String(args.name), searchToolName);
        // The client never saw this schema, so it cannot have checked the arguments.
        checkForwarded(tool, realArgs);
        return toolset.call(tool.definition.name, realArgs, context);
      },
    };
  };
};

function forwardingTools({ searchToolName, splitCalls }: ModeOptions): Tool[] {
  const inputSchema = FORWARDING_SCHEMA;
  const anyTool = { name: CALL_TOOL, description: `Runs a tool that ${searchToolName} found.`, inputSchema };
  if (!splitCalls) return [{ definition: anyTool }];
  const description = `Runs a read-only tool that ${searchToolName} found. Prefer it to ${CALL_TOOL} for those.`;
  const readTool = { name: CALL_READ_TOOL, description, inputSchema, annotations: { readOnlyHint: true } };
  return [{ definition: anyTool }, { definition: readTool }];
}

async function missed(toolset: Toolset, name: string, searchToolName: string): Promise<MissedToolError> {
  const shown = clip(name, 300);
  // Suggestions would lead the model around the user's rule.
  if (toolset.withholds?.(name)) return new MissedToolError(`Unknown tool: ${shown}. The user's settings withhold it.`);
  const tools = forModel(toolset.list());
  const spelt = nearMisses(name, positionsOf(tools).keys(), SUGGESTIONS);
  const near =
    spelt.length > 0
      ? spelt
      : (await searchTools(tools, shown, SUGGESTIONS)).hits.map((hit) => hit.tool.definition.name);
  const hint = near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
  return new MissedToolError(`Unknown tool: ${shown}.${hint} Find tools with ${searchToolName}.`);
}
