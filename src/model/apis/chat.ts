import { isObject, type JsonObject } from "../../system/json.ts";
import type { ModelApi, Outgoing, Refusal, SeenResult } from "../types.ts";
import {
  argumentsText,
  asFunction,
  countBlocks,
  countTurns,
  objectsIn,
  stringIn,
  textIn,
  toolIn,
  unreadIn,
  withTools,
} from "./reading.ts";

/** OpenAI's Chat Completions API. */
export const chat: ModelApi = {
  name: "chat",
  path: /\/chat\/completions$/,

  read(body) {
    if (!Array.isArray(body.messages)) return undefined;
    const messages = objectsIn(body.messages);
    return {
      model: stringIn(body.model),
      stream: body.stream === true,
      turn: countTurns(
        messages,
        ({ role }) => role === "assistant",
        ({ tool_calls }) => objectsIn(tool_calls).map(({ id }) => id),
      ),
      tools: objectsIn(body.tools)
        .map((tool) => tool.function ?? tool.custom)
        .filter(isObject)
        .map((tool) => toolIn(tool, tool.parameters)),
      deferred: [],
      results: messages.flatMap((message, at) =>
        message.role === "tool" ? [readResult(message, messages[at + 1])] : [],
      ),
      text: messages
        .filter(({ role }) => role !== "tool")
        .map(({ content }) => textIn(content))
        .join("\n"),
    };
  },

  whole: (answer) => ({
    ...envelope(answer, "chat.completion"),
    choices: [{ index: 0, message: replyMessage(answer), finish_reason: finishReason(answer) }],
    usage: tokenUsage(answer),
  }),

  events(answer) {
    const chunk = envelope(answer, "chat.completion.chunk");
    return [
      { ...chunk, choices: [{ index: 0, delta: replyMessage(answer), finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: finishReason(answer) }], usage: tokenUsage(answer) },
      "[DONE]",
    ];
  },

  error: openAiError,

  keepTools(body, isKept) {
    const nameOf = (tool: JsonObject): string => stringIn(objectsIn([tool.function, tool.custom])[0]?.name);
    const tools = objectsIn(body.tools).filter((tool) => isKept({ name: nameOf(tool) }));
    return withTools(body, tools, "tool_choice", "parallel_tool_calls");
  },
};

export function openAiError({ status, message, param, code }: Refusal): JsonObject {
  return {
    error: {
      message,
      type: status < 500 ? "invalid_request_error" : "server_error",
      param: param ?? null,
      code: code ?? null,
    },
  };
}

/** A tool message holds only text, so clients send its images in a user message straight after it. */
function readResult(message: JsonObject, next: JsonObject | undefined): SeenResult {
  const blocks = [...objectsIn(message.content), ...objectsIn(next?.role === "user" && next.content)];
  return {
    id: stringIn(message.tool_call_id),
    text: textIn(message.content),
    images: countBlocks(blocks, "image_url"),
    isError: false,
    ...unreadIn(blocks, "image_url"),
  };
}

/** Whether a request has an image in a tool message all the same, which OpenAI does not take. */
export function hasImageInToolMessage({ messages }: JsonObject): boolean {
  return objectsIn(messages).some(({ role, content }) => role === "tool" && countBlocks(content, "image_url") > 0);
}

function envelope({ id, model }: Outgoing, object: string): JsonObject {
  return { id: `chatcmpl-${id}`, object, created: Math.floor(Date.now() / 1000), model };
}

function replyMessage({ text, calls }: Outgoing): JsonObject {
  const tool_calls = calls.map((call, index) => {
    const { id, name } = asFunction(call);
    return { index, id, type: "function", function: { name, arguments: argumentsText(call) } };
  });
  return { role: "assistant", content: text ?? null, ...(calls.length > 0 && { tool_calls }) };
}

function finishReason({ calls }: Outgoing): string {
  return calls.length > 0 ? "tool_calls" : "stop";
}

function tokenUsage({ usage: { input, output } }: Outgoing): JsonObject {
  return { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
}
