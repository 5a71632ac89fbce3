import { placeOfCall } from "../../model/call-ids.ts";
import { callsAtOnce, callTo } from "../../model/calls.ts";
import type { Conversation } from "../../model/conversation.ts";
import { IN_TEXT } from "../../model/new-results.ts";
import type { ModelTool, SeenResult } from "../../model/types.ts";
import type { JsonObject } from "../../system/json.ts";
import { CannotJudge } from "../scenario.ts";

/** Makes several calls in one turn, and gives the text that the model is told for each, or "" for none. */
export async function callTogether(
  { send, sendTogether }: Pick<Conversation, "send" | "sendTogether">,
  tool: ModelTool,
  args: readonly JsonObject[],
): Promise<string[]> {
  if (tool.via === "code") {
    const { text = "" } = (await send(callsAtOnce(tool, args))) ?? {};
    return args.map((_, at) => text.split(`<<${at}>>`)[1]?.split("<<")[0] ?? "");
  }
  const results = await sendTogether(args.map((each) => callTo(tool, each)));
  if (results[0]?.id === IN_TEXT) throw new CannotJudge("the results come as one text, which pairs none with its call");
  return inCallOrder(results, args.length).map((result) => result?.text ?? "");
}

/** A client may leave the ids out, or make its own. Then the order is what pairs results with calls. */
export function inCallOrder(results: readonly SeenResult[], calls: number): (SeenResult | undefined)[] {
  return Array.from({ length: calls }, (_, place) => results.find(({ id }, at) => (placeOfCall(id) ?? at) === place));
}
