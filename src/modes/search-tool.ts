import { isObject, type JsonObject } from "../system/json.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { InvalidArgumentsError } from "../toolset/errors.ts";
import { perListing } from "../toolset/listing.ts";
import { jsonResult } from "../toolset/results.ts";
import type { CallContext, Tool, Toolset } from "../toolset/types.ts";
import { checkArguments } from "../toolset/validate.ts";
import { keywordsOf } from "./keywords.ts";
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

export interface SearchUse {
  /** Whether the mode leaves tools out of its listing. */
  hidesTools?: boolean;
  /** Tells the model what to do with a tool that it has found. */
  howToCall?: string;
  /** Names the tool to call for one hit. */
  callWith?(tool: Tool): string | undefined;
}

export function searchTool(options: ModeOptions, use: SearchUse = {}): SearchTool {
  const { hidesTools, howToCall = "Then call one by its name.", callWith } = use;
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

  const summary = perListing((all) => {
    const tools = forModel(all);
    const reach = describeReach(tools);
    return { reach, keywords: hidesTools && tools.length > 0 ? ` Keywords: ${keywordsOf(tools, reach)}` : "" };
  });

  /** Codex's own search finds each of a server's tools by the words of its instructions, and so `call_tool` too. */
  function instructionsFor(toolset: Toolset): string | undefined {
    const theirs = toolset.instructions?.() ?? options.instructions;
    if (options.searchToolDescription !== undefined) return theirs;
    const tools = toolset.list();
    const { reach, keywords } = summary(tools);
    // An empty listing may only be waiting for its servers, and instructions are sent once.
    const ours = `${name} searches ${tools.length > 0 ? reach : "this server's tools"}. ${howToCall}${keywords}`;
    // Ours come first, since clients cut long instructions.
    return theirs ? `${ours}\n\n${theirs}` : ours;
  }

  return {
    over: perListing((tools) => {
      const description =
        options.searchToolDescription ??
        `Searches ${summary(tools).reach}. Use it before deciding that no tool fits a task. ` +
          `Returns the best matches with their input schemas. ${howToCall}${summary(tools).keywords}`;
      return { definition: { name, description, inputSchema, ...(!bareSearch && { annotations: READ_ONLY }) } };
    }),
    addTo: (toolset, onHits) => ({
      ...toolset,
      ...(hidesTools && { instructions: () => instructionsFor(toolset) }),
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
