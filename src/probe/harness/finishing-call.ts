import { callTo } from "../../model/calls.ts";
import type { Call, ModelRequest } from "../../model/types.ts";
import { sampleArguments } from "./sample-arguments.ts";

/** Some agents take no text for an ending, and ask again until one of these is called. */
export const FINISHING_TOOLS: readonly string[] = ["submit_and_exit", "attempt_completion", "final_answer"];

export function finishingCall({ tools }: ModelRequest): Call | undefined {
  const tool = tools.find(({ name }) => FINISHING_TOOLS.includes(name));
  return tool && callTo(tool, sampleArguments(tool.schema) ?? {});
}
