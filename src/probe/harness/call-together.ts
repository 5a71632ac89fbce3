import { callsAtOnce, callTo } from "../../model/calls.ts";
import type { Conversation } from "../../model/conversation.ts";
import { placeOfCall } from "../../model/server.ts";
import type { ModelTool, SeenResult } from "../../model/types.ts";
import type { JsonObject } from "../../system/json.ts";

/** Makes several calls in one turn, and gives the text that the model is told for each, or "" for none. */
export async function callTogether(
  { latest, send, sendAll }: Pick<Conversation, "latest" | "send" | "sendAll">,
  tool: ModelTool,
  args: readonly JsonObject[],
): Promise<string[]> {
  if (tool.via === "code") {
    const { text = "" } = (await send(callsAtOnce(tool, args))) ?? {};
    return args.map((_, at) => text.split(`<<${at}>>`)[1]?.split("<<")[0] ?? "");
  }
  const before = latest().results.length;
  await sendAll(args.map((each) => callTo(tool, each)));
  const results = latest().results.slice(before);
  // A client may leave the ids out, or make its own. Then the order is what pairs them.
  const placeOf = ({ id }: SeenResult, at: number): number => placeOfCall(id) ?? at;
  return args.map((_, place) => results.find((result, at) => placeOf(result, at) === place)?.text ?? "");
}
