import { type InputRequest, isSpecType, specTypeSchemas } from "@modelcontextprotocol/server";
import * as z from "zod";
import { pathText } from "../../data/issues.ts";
import { isObject, type JsonObject, withDoubles } from "../../system/json.ts";
import { anyObject, atLeastOne, atMostOne, prepared } from "./fields.ts";

const KINDS = ["elicit", "sample", "roots"];
const DEFAULT_MAX_TOKENS = 100;

/** Questions for the client by the names of their answers, or a list of such rounds. The output is always the list. */
export function askSchema() {
  const params = z.union([z.string(), anyObject()]).optional();
  const question = prepared(
    z
      .strictObject({
        elicit: params.describe(
          "The params of elicitation/create, or only its message. The answer has action and content.",
        ),
        sample: params.describe(
          "The params of sampling/createMessage, or only the user's text. maxTokens is 100 by default. The answer has content and model.",
        ),
        roots: z.literal(true).optional().describe("Ask for roots/list. The answer has roots."),
      })
      .check(atLeastOne(...KINDS), atMostOne(...KINDS)),
  ).transform(({ elicit, sample }, context): InputRequest => {
    if (elicit === undefined && sample === undefined) return { method: "roots/list" };
    // The SDK checks and sends these requests, and its schemas take only plain numbers.
    const request = withDoubles(elicit === undefined ? sampling(sample ?? "") : elicitation(elicit));
    if (isSpecType.ElicitRequest(request) || isSpecType.CreateMessageRequest(request)) return request;
    const schema = specTypeSchemas[elicit === undefined ? "CreateMessageRequestParams" : formOrUrl(request.params)];
    const [issue] = schema["~standard"].validate(request.params).issues ?? [];
    const where = pathText((issue?.path ?? []).map((step) => (typeof step === "object" ? step.key : step)));
    context.addIssue(`is not a valid ${request.method} request. Look at ${where || "its params"}: ${issue?.message}.`);
    return z.NEVER;
  });
  const round = z.record(z.string(), question);
  return z
    .union([round, z.array(round)])
    .transform((rounds) => (Array.isArray(rounds) ? rounds : [rounds]))
    .describe("Questions for the client. Each answer is a template value under its key. A list asks in rounds.");
}

function formOrUrl({ mode }: JsonObject): "ElicitRequestURLParams" | "ElicitRequestFormParams" {
  return mode === "url" ? "ElicitRequestURLParams" : "ElicitRequestFormParams";
}

function elicitation(given: string | JsonObject): { method: string; params: JsonObject } {
  const params: JsonObject = typeof given === "string" ? { message: given } : { ...given };
  if (params.mode !== "url") {
    const schema = params.requestedSchema ?? {};
    params.requestedSchema = isObject(schema) ? { type: "object", properties: {}, ...schema } : schema;
  }
  return { method: "elicitation/create", params };
}

function sampling(given: string | JsonObject): { method: string; params: JsonObject } {
  const params: JsonObject = typeof given === "string" ? { messages: [given] } : { ...given };
  if (Array.isArray(params.messages)) {
    params.messages = params.messages.map((text) =>
      typeof text === "string" ? { role: "user", content: { type: "text", text } } : text,
    );
  }
  return { method: "sampling/createMessage", params: { maxTokens: DEFAULT_MAX_TOKENS, ...params } };
}
