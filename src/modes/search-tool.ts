import { isObject, type JsonObject } from "../system/json.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { InvalidArgumentsError } from "../toolset/errors.ts";
import { perListing } from "../toolset/listing.ts";
import { jsonResult } from "../toolset/results.ts";
import type { CallContext, Tool, Toolset } from "../toolset/types.ts";
import { checkArguments } from "../toolset/validate.ts";
import { forModel } from "./marks.ts";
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

/** Without it `codex exec` cancels every search, and other clients ask each time. */
const READ_ONLY = { readOnlyHint: true };

/**
 * `howToCall` ends the description, and tells the model what to do with a tool that it has found.
 * `callWith` names the tool to call for one hit.
 */
export function searchTool(
  options: ModeOptions,
  howToCall = "Then call one by its name.",
  callWith?: (tool: Tool) => string | undefined,
): SearchTool {
  const { searchToolName: name, searchToolSchema: inputSchema = SCHEMA, bareSearch } = options;

  function asHit(tool: Tool): JsonObject {
    const { name, description = "", inputSchema, annotations } = tool.definition;
    const caller = callWith?.(tool);
    return {
      name,
      description,
      inputSchema,
      ...(!bareSearch && isObject(annotations) && { annotations }),
      ...(caller && { callWith: caller }),
    };
  }

  async function search(tools: readonly Tool[], args: JsonObject, { emit }: CallContext): Promise<Tool[]> {
    checkArguments({ name, inputSchema }, args);
    const query = String(args.query);
    if (Buffer.byteLength(query) > LIMITS.queryBytes) {
      const message = `is longer than the limit of ${limitText(LIMITS.queryBytes)}`;
      throw new InvalidArgumentsError(name, [{ kind: "other", path: ["query"], message }]);
    }
    const hits = await searchTools(forModel(tools), query, options.topK);
    const results = hits.map(({ tool, score }) => ({ name: tool.definition.name, score: Number(score.toFixed(4)) }));
    emit("search", { query, results });
    return hits.map(({ tool }) => tool);
  }

  return {
    over: perListing((tools) => {
      const description =
        options.searchToolDescription ??
        `Searches ${describeReach(forModel(tools))}. Use it before deciding that no tool fits a task. ` +
          `Returns the best matches with their input schemas. ${howToCall}`;
      return { definition: { name, description, inputSchema, ...(!bareSearch && { annotations: READ_ONLY }) } };
    }),
    addTo: (toolset, onHits) => ({
      ...toolset,
      async call(called, args, context) {
        if (called !== name) return toolset.call(called, args, context);
        const hits = await search(toolset.list(), args, context);
        await onHits?.(hits);
        return jsonResult({ tools: hits.map(asHit) });
      },
    }),
  };
}

/** A listing with our own tools first. A tool of the same name as one of them could not be called, so it is left out. */
export function inFront(ours: readonly Tool[], others: readonly Tool[]): readonly Tool[] {
  const taken = ours.map(({ definition }) => definition.name);
  return ours.concat(others.filter(({ definition }) => !taken.includes(definition.name)));
}
