import type { JsonObject } from "../system/json.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { InvalidArgumentsError } from "../toolset/errors.ts";
import { perListing } from "../toolset/listing.ts";
import { jsonResult } from "../toolset/results.ts";
import type { CallContext, Tool, ToolResult, Toolset } from "../toolset/types.ts";
import { checkArguments } from "../toolset/validate.ts";
import type { ModeOptions } from "./mode.ts";
import { describeReach } from "./reach.ts";
import { searchTools } from "./tool-index.ts";

export interface SearchTool {
  /** The search tool's listing entry, with a description of the tools that it searches. */
  over(tools: readonly Tool[]): Tool;
  /** The same toolset, in which the search tool can be called too. `onHits` runs before the client is answered. */
  addTo(toolset: Toolset, onHits?: (hits: readonly Tool[]) => Promise<void>): Toolset;
}

const SCHEMA = {
  type: "object",
  properties: { query: { type: "string", description: "The task, in plain words." } },
  required: ["query"],
};

/** `howToCall` ends the description, and tells the model what to do with a tool that it has found. */
export function searchTool(options: ModeOptions, howToCall = "Then call one by its name."): SearchTool {
  const { searchToolName: name, searchToolSchema: inputSchema = SCHEMA } = options;

  async function search(tools: readonly Tool[], args: JsonObject, { emit }: CallContext): Promise<Tool[]> {
    checkArguments({ name, inputSchema }, args);
    const query = String(args.query);
    if (Buffer.byteLength(query) > LIMITS.queryBytes) {
      const message = `is longer than the limit of ${limitText(LIMITS.queryBytes)}`;
      throw new InvalidArgumentsError(name, [{ kind: "other", path: ["query"], message }]);
    }
    const hits = await searchTools(tools, query, options.topK);
    const results = hits.map(({ tool, score }) => ({ name: tool.definition.name, score: Number(score.toFixed(4)) }));
    emit("search", { query, results });
    return hits.map(({ tool }) => tool);
  }

  return {
    over: perListing((tools) => {
      const description =
        options.searchToolDescription ??
        `Searches ${describeReach(tools)}. Use it before deciding that no tool fits a task. ` +
          `Returns the best matches with their input schemas. ${howToCall}`;
      return { definition: { name, description, inputSchema } };
    }),
    addTo: (toolset, onHits) => ({
      ...toolset,
      async call(called, args, context) {
        if (called !== name) return toolset.call(called, args, context);
        const hits = await search(toolset.list(), args, context);
        await onHits?.(hits);
        return searchResult(hits);
      },
    }),
  };
}

/** A listing with our own tools first. A tool of the same name as one of them could not be called, so it is left out. */
export function inFront(ours: readonly Tool[], others: readonly Tool[]): readonly Tool[] {
  const taken = ours.map(({ definition }) => definition.name);
  return ours.concat(others.filter(({ definition }) => !taken.includes(definition.name)));
}

function searchResult(hits: readonly Tool[]): ToolResult {
  const tools = hits.map(({ definition: { name, description = "", inputSchema } }) => ({
    name,
    description,
    inputSchema,
  }));
  return jsonResult({ tools });
}
