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
import { searchTools, type ToolRanking } from "./tool-index.ts";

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

/** How many characters of the keywords go into the instructions, which most clients put in every request. */
const INSTRUCTED = 175;

const ADVICE = "search again in other words, or tell the user that no tool seems to do this.";
const WEAK_NOTE = `These tools seem only loosely related to the query. If none of them does the task, ${ADVICE}`;
const EMPTY_NOTE = `No tool matches the query. Either ${ADVICE}`;
const UNAVAILABLE_NOTE = "No tool matches the query well, but the right one may be among those that are unavailable.";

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

  async function search(tools: readonly Tool[], args: JsonObject, { emit }: CallContext): Promise<ToolRanking> {
    checkArguments({ name, inputSchema }, args);
    const query = String(args.query);
    if (Buffer.byteLength(query) > LIMITS.queryBytes) {
      const message = `is longer than the limit of ${limitText(LIMITS.queryBytes)}`;
      throw new InvalidArgumentsError(name, [{ kind: "other", path: ["query"], message }]);
    }
    const { hits, weak, rankedBy } = await (options.search ?? searchTools)(forModel(tools), query, options.topK);
    const results = hits.map(({ tool, score }) => ({ name: tool.definition.name, score: Number(score.toFixed(4)) }));
    emit("search", { query, results, ...(weak && { weak }), ...(rankedBy && { ranked_by: rankedBy }) });
    return { hits, weak };
  }

  const summary = perListing((all) => {
    const tools = forModel(all);
    const reach = describeReach(tools);
    const needsWords = hidesTools && options.searchToolDescription === undefined && tools.length > 0;
    return { reach, keywords: needsWords ? keywordsOf(tools, reach) : "" };
  });

  /** Codex's own search finds each of a server's tools by the words of its instructions, and so `call_tool` too. */
  function instructionsFor(toolset: Toolset): string | undefined {
    const theirs = toolset.instructions?.() ?? options.instructions;
    const { keywords } = summary(toolset.list());
    if (keywords === "") return theirs;
    const best = `${keywords} `.slice(0, INSTRUCTED + 1).replace(/ \S*$/, "");
    // Ours come first, since clients cut long instructions.
    return [`Search for tools: ${best}`].concat(theirs || []).join("\n\n");
  }

  return {
    over: perListing((tools) => {
      const { reach, keywords } = summary(tools);
      const description =
        options.searchToolDescription ??
        `Searches ${reach}. Use it before deciding that no tool fits a task. ` +
          `Returns the best matches with their schemas. ${howToCall}`;
      const definition = {
        name,
        description,
        inputSchema,
        ...(!bareSearch && { annotations: READ_ONLY }),
        // Claude Code's own search reads this and not the instructions. It costs the model nothing.
        ...(keywords !== "" && { _meta: { "anthropic/searchHint": keywords } }),
      };
      return { definition };
    }),
    addTo: (toolset, onHits) => ({
      ...toolset,
      ...(hidesTools && { instructions: () => instructionsFor(toolset) }),
      async call(called, args, context) {
        if (called !== name) return toolset.call(called, args, context);
        if (toolset.front) await toolset.front.started();
        const ranking = await search(toolset.list(), args, context);
        const hits = ranking.hits.map(({ tool }) => tool);
        await onHits?.(hits);
        const unavailable = (!bareSearch && toolset.front?.absent()) || [];
        const note = unavailable.length > 0 ? UNAVAILABLE_NOTE : hits.length > 0 ? WEAK_NOTE : EMPTY_NOTE;
        return jsonResult({
          tools: hits.map(asHit),
          ...(ranking.weak && { weak: true, note }),
          ...(unavailable.length > 0 && { unavailable }),
        });
      },
    }),
  };
}

/** A listing with our own tools first. A tool of the same name as one of them could not be called, so it is left out. */
export function inFront(ours: readonly Tool[], others: readonly Tool[]): readonly Tool[] {
  const taken = ours.map(({ definition }) => definition.name);
  return ours.concat(others.filter(({ definition }) => !taken.includes(definition.name)));
}
