import { type InputRequest, isSpecType } from "@modelcontextprotocol/server";
import { type JsonObject, own, withDoubles } from "../../system/json.ts";
import { INVALID_PARAMS, RpcError } from "../../toolset/errors.ts";
import type { CallContext } from "../../toolset/types.ts";
import type { Effects } from "../schema/response.ts";
import { AS_WRITTEN, fillerFor } from "./template.ts";

const IS_ANSWER: Record<InputRequest["method"], (answer: unknown) => boolean> = {
  "elicitation/create": (answer) => isSpecType.ElicitResult(answer),
  "sampling/createMessage": (answer) => isSpecType.CreateMessageResultWithTools(answer),
  "roots/list": (answer) => isSpecType.ListRootsResult(answer),
};

/** Asks the client each round of questions, and adds the answers to the values. Later rounds can use them. */
export function withAnswers(
  rounds: Effects["ask"],
  literal: boolean | undefined,
  values: JsonObject,
  context: CallContext,
): JsonObject {
  let known = values;
  for (const round of rounds ?? []) {
    const answers = context.ask((literal ? AS_WRITTEN : fillerFor(known)).text(round));
    for (const [key, { method }] of Object.entries(round)) {
      if (IS_ANSWER[method](withDoubles(own(answers, key)))) continue;
      throw new RpcError(INVALID_PARAMS, `The answer to ${JSON.stringify(key)} is not a result of ${method}`);
    }
    known = { ...known, ...answers };
  }
  return known;
}
