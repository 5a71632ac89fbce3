import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { ModelApi, ModelTool, Outgoing, SeenResult } from "../types.ts";
import { asFunction, countTurns, objectsIn, stringIn, textIn, toolIn, unreadIn, withTools } from "./reading.ts";

const GENERATE = /\/models\/([^/:]+):(streamG|g)enerateContent$/;

const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

/** Google's Gemini API. */
export const gemini: ModelApi = {
  name: "gemini",
  path: GENERATE,
  counting: { path: /\/models\/[^/:]+:countTokens$/, key: "totalTokens" },

  read(body, path) {
    if (!Array.isArray(body.contents)) return undefined;
    const contents = objectsIn(body.contents);
    const system = body.systemInstruction ?? body.system_instruction;
    return {
      model: GENERATE.exec(path)?.[1] ?? "",
      stream: path.endsWith(":streamGenerateContent"),
      turn: countTurns(contents, ({ role }) => role === "model", callIds),
      tools: objectsIn(body.tools)
        .flatMap((group) => objectsIn(group.functionDeclarations ?? group.function_declarations))
        .map(geminiTool),
      deferred: [],
      results: resultsIn(contents.flatMap(({ role, parts }) => (role === "model" ? [undefined] : objectsIn(parts)))),
      text: [...objectsIn([system]), ...contents].map(({ parts }) => textIn(parts)).join("\n"),
    };
  },

  whole: candidate,
  events: (answer) => [candidate(answer)],
  error: ({ status, message }) => ({ error: { code: status, message, status: STATUSES[status] ?? "INTERNAL" } }),

  keepTools(body, isKept) {
    const groups = objectsIn(body.tools).flatMap((group) =>
      Object.entries(group).flatMap(([key, value]): JsonObject[] => {
        if (!/^function_?declarations$/i.test(key)) return isKept({ name: key }) ? [{ [key]: value }] : [];
        const kept = objectsIn(value).filter(({ name }) => isKept({ name: stringIn(name) }));
        return kept.length > 0 ? [{ [key]: kept }] : [];
      }),
    );
    return withTools(body, groups, "toolConfig", "tool_config");
  },
};

export function geminiTool(tool: JsonObject): ModelTool {
  const schema = tool.parametersJsonSchema ?? tool.parameters_json_schema;
  if (schema || !isObject(tool.parameters)) return toolIn(tool, schema);
  return { ...toolIn(tool, tool.parameters), openApi: true };
}

function callIds({ parts }: JsonObject): unknown[] {
  return objectsIn(objectsIn(parts).map((part) => part.functionCall ?? part.function_call)).map(({ id }) => id);
}

/** An image lies inside its function response, or in a part that follows it. `undefined` stands for the model's turn. */
function resultsIn(parts: readonly (JsonObject | undefined)[]): SeenResult[] {
  const replies: { reply: JsonObject; attached: JsonObject[] }[] = [];
  let attached: JsonObject[] = [];
  for (const part of parts) {
    const reply = part?.functionResponse ?? part?.function_response;
    if (isObject(reply)) {
      attached = objectsIn(reply.parts);
      replies.push({ reply, attached });
    } else if (part) attached.push(part);
    else attached = [];
  }
  return replies.map(({ reply, attached }) => {
    const response = isObject(reply.response) ? reply.response : {};
    const values = Object.values(response);
    return {
      id: stringIn(reply.id),
      text: values.length === 1 && typeof values[0] === "string" ? values[0] : stringifyJson(response),
      images: attached.filter(isImage).length,
      isError: response.error !== undefined,
      // A part has no type but its key.
      ...unreadIn(attached.filter((part) => !isImage(part)).map((part) => ({ ...part, type: Object.keys(part)[0] }))),
    };
  });
}

function isImage(part: JsonObject): boolean {
  const data = part.inlineData ?? part.inline_data;
  return isObject(data) && stringIn(data.mimeType ?? data.mime_type).startsWith("image/");
}

function candidate({ id, model, text, calls, usage: { input, output } }: Outgoing): JsonObject {
  const parts = [
    ...(text === undefined ? [] : [{ text }]),
    ...calls.map((call) => ({ functionCall: asFunction(call) })),
  ];
  return {
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
    modelVersion: model,
    responseId: id,
  };
}
