import { stringifyJson } from "../system/exact-number.ts";
import type { JsonObject } from "../system/json.ts";
import { hashOf } from "../system/random.ts";
import { UnknownToolError } from "../toolset/errors.ts";
import { findTool } from "../toolset/listing.ts";
import { jsonResult } from "../toolset/results.ts";
import type { Source, Tool, ToolResult, Toolset } from "../toolset/types.ts";
import { checkArguments } from "../toolset/validate.ts";
import { BUILT_IN_TOOLS } from "./built-in.ts";
import { generateTools } from "./generated/generate.ts";

const NOTE = "This is a canned reply from a fake tool. Nothing was read or changed.";

/** The first `size` tools of the catalog: the 108 built-in ones, then generated ones. */
export function catalogTools(size: number = BUILT_IN_TOOLS.length): readonly Tool[] {
  const more = size - BUILT_IN_TOOLS.length;
  return more > 0 ? BUILT_IN_TOOLS.concat(generateTools(more)) : BUILT_IN_TOOLS.slice(0, size);
}

/** What every catalog tool answers. The same call always gets the same id. */
export function cannedResult({ definition, target }: Tool, args: JsonObject, calledAs = definition.name): ToolResult {
  const id = hashOf(definition.name + stringifyJson(args))
    .toString(16)
    .padStart(8, "0");
  return jsonResult({
    ok: true,
    tool: calledAs,
    domain: target,
    arguments: args,
    result: { id: `${target}_${id}`, status: "ok" },
    note: NOTE,
  });
}

export function catalogSource(size?: number): Source {
  const tools = catalogTools(size);
  const toolset: Toolset = {
    answersEmptyLists: true,
    list: () => tools,
    async call(name, args, context) {
      const tool = findTool(tools, name);
      if (!tool) throw new UnknownToolError(name);
      checkArguments(tool.definition, args);
      return cannedResult(tool, args, context.calledAs);
    },
  };
  return { size: () => tools.length, open: () => toolset };
}
