/** How tools are named behind a gateway. */
import type { Tool } from "./types.ts";

/** Stands between a target and a tool's name, as in an AgentCore Gateway: `orders___get_order`. */
export const SEPARATOR = "___";

export const DEFAULT_SEARCH_TOOL = "x_amz_bedrock_agentcore_search";

/** The tools of `dispatch` mode that run another one. */
export const CALL_TOOL = "call_tool";
export const CALL_READ_TOOL = "call_read_tool";

/** A tool's `target___tool` name. One that has the separator already stays as it is. */
export function gatewayName({ definition: { name }, target, shortName }: Tool, defaultTarget: string): string {
  if (name.includes(SEPARATOR)) return name;
  // A target may be a server's display name, with characters that clients refuse in a tool name.
  return (target ?? defaultTarget).replace(/[^A-Za-z0-9_-]+/g, "-") + SEPARATOR + (shortName ?? name);
}

/** The `tool` of `target___tool`, or `undefined` for a name with no target. */
export function withoutTarget(name: string): string | undefined {
  const at = name.indexOf(SEPARATOR);
  return at === -1 ? undefined : name.slice(at + SEPARATOR.length);
}
