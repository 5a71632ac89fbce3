/** What a request tells the model of its latest calls, however the client keeps its history. */
import { turnsUpTo } from "./call-ids.ts";
import type { Call, ModelRequest, SeenResult } from "./types.ts";

/** The `id` of a result that is an ordinary message. It may answer several calls. */
export const IN_TEXT = "(text)";

/** The results that `before` did not have. A client may have dropped older ones meanwhile. */
export function newResults(before: ModelRequest, { results }: ModelRequest): SeenResult[] {
  const old = before.results;
  const answering = results.filter(({ id }) => turnsUpTo(id) > before.turn);
  if (answering.length > 0) return answering;
  if (results.length > old.length) return results.slice(old.length);
  return results.length === old.length && results.at(-1)?.id === old.at(-1)?.id ? [] : results.slice(-1);
}

/**
 * Some agents, such as those of smolagents, send no tool message. They retell the call in text and add its result,
 * or add only an error. Other text that a client adds names no call of ours.
 */
export function resultInText(
  before: ModelRequest,
  { results, text, turn }: ModelRequest,
  calls: readonly Call[],
): SeenResult | undefined {
  if (results.length > 0 || !text.startsWith(before.text)) return undefined;
  const added = text.slice(before.text.length);
  const namesCall = calls.some((call) => call.kind === "function" && added.includes(call.name));
  if (!namesCall && !(turn === before.turn && /^Error\b/m.test(added))) return undefined;
  // The model's own arguments must not pass for a result.
  const lines = added.split("\n").filter((line) => !(turnsUpTo(line) > 0 && line.includes("arguments")));
  return { id: IN_TEXT, text: lines.join("\n").trim(), images: 0, isError: false };
}
