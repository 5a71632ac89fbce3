/** The part that the clients which we cannot run have in common. Where no source says otherwise, a tool passes as it is. */
import { isObject } from "../../system/json.ts";
import type { ListedTool } from "../../toolset/listed-server.ts";
import type { Difference, ModelTool, Treatment } from "../../toolset/treatment.ts";
import { isForModel } from "./visibility.ts";

const NAMELESS: Difference = {
  change: "dropped",
  rule: "missing-field",
  path: "/name",
  message: "name is not a string, so nothing can call it",
  fix: "Give it a name.",
  basis: "https://modelcontextprotocol.io/specification/2025-11-25/schema#tool",
};

/** A tool with what is reported of it. `_meta.ui.visibility` is taken to be obeyed. */
export function asReported(tool: ListedTool, reported: Difference[], shown = asSent(tool)): Treatment {
  const differences = typeof tool.definition.name === "string" ? reported : [NAMELESS];
  const losses = differences.filter(({ change }) => change === "dropped");
  if (losses.length > 0 || !isForModel(tool.definition)) return { tool, differences: losses };
  return { tool, shown, differences };
}

export function asSent({ name, definition: { description, inputSchema } }: ListedTool): ModelTool {
  return {
    name,
    description: typeof description === "string" ? description : "",
    ...(isObject(inputSchema) && { schema: inputSchema }),
    via: "prompt",
  };
}
