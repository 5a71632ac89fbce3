import type { CompleteRequestParams, CompleteResult } from "@modelcontextprotocol/server";
import { clip } from "../../system/words.ts";
import { INVALID_PARAMS, RpcError } from "../../toolset/errors.ts";
import type { MockState } from "./state.ts";

/** The most values in one reply. https://modelcontextprotocol.io/specification/2025-11-25/server/utilities/completion */
const MOST_VALUES = 100;

/** The declared values that start with what was typed, in any case. */
export function complete(state: MockState, { ref, argument }: CompleteRequestParams): CompleteResult["completion"] {
  const [kind, key, entry] =
    ref.type === "ref/prompt"
      ? ["prompt", ref.name, state.prompts.find(ref.name)]
      : ["resource", ref.uri, state.templates.find(ref.uri) ?? state.resources.find(ref.uri)];
  if (!entry) throw new RpcError(INVALID_PARAMS, `Unknown ${kind}: ${clip(key, 300)}`);
  const offered = new Map(Object.entries(entry.script.complete ?? {})).get(argument.name) ?? [];
  const typed = argument.value.toLowerCase();
  const values = offered.filter((value) => value.toLowerCase().startsWith(typed));
  return { values: values.slice(0, MOST_VALUES), total: values.length, hasMore: values.length > MOST_VALUES };
}
