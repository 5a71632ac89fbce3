import { stringifyJson } from "../../system/exact-number.ts";
import type { JsonObject } from "../../system/json.ts";
import type { ModelApi, Outgoing, SeenResult } from "../types.ts";
import {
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

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** Anthropic's Messages API. */
export const anthropic: ModelApi = {
  name: "anthropic",
  path: /\/messages$/,
  counting: { path: /\/messages\/count_tokens$/, key: "input_tokens" },

  read(body) {
    if (!Array.isArray(body.messages)) return undefined;
    const messages = objectsIn(body.messages);
    const results = messages.flatMap(({ content }) => blocksOf(content, "tool_result"));
    // A definition marked `defer_loading` reaches the model only once a result refers to it.
    const referred = new Set(results.flatMap(({ content }) => objectsIn(content)).map((block) => block.tool_name));
    const declared = objectsIn(body.tools);
    const tools = declared
      .filter((tool) => tool.defer_loading !== true || referred.has(tool.name))
      .map((tool) => toolIn(tool, tool.input_schema, tool.defer_loading === true ? "search" : "prompt"));
    const text = [body.system, ...messages.map(({ content }) => content)].map(textIn).join("\n");
    const deferred = new Set([...announced(text), ...declared.map(({ name }) => stringIn(name))]);
    for (const { name } of tools) deferred.delete(name);
    return {
      model: stringIn(body.model),
      stream: body.stream === true,
      turn: countTurns(
        messages,
        ({ role }) => role === "assistant",
        ({ content }) => blocksOf(content, "tool_use").map(({ id }) => id),
      ),
      tools,
      deferred: [...deferred],
      finder: tools.some(({ name }) => name === "ToolSearch") ? "ToolSearch" : undefined,
      results: messages.flatMap(({ content }) => resultsIn(objectsIn(content))),
      text,
    };
  },

  whole: message,

  events(answer) {
    const { stop_reason, usage, ...rest } = message(answer);
    const start = {
      ...rest,
      content: [],
      stop_reason: null,
      usage: { input_tokens: answer.usage.input, output_tokens: 0 },
    };
    return [
      { type: "message_start", message: start },
      ...blocks(answer).flatMap((block, index) => {
        const [empty, delta] =
          block.type === "text"
            ? [{ text: "" }, { type: "text_delta", text: block.text }]
            : [{ input: {} }, { type: "input_json_delta", partial_json: stringifyJson(block.input) }];
        return [
          { type: "content_block_start", index, content_block: { ...block, ...empty } },
          { type: "content_block_delta", index, delta },
          { type: "content_block_stop", index },
        ];
      }),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
      { type: "message_stop" },
    ];
  },

  error: ({ status, message }) => ({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }),

  keepTools(body, isKept) {
    const isSearch = ({ type }: JsonObject): boolean => stringIn(type).startsWith("tool_search_tool");
    const tools = objectsIn(body.tools).filter((tool) => isSearch(tool) || isKept({ name: stringIn(tool.name) }));
    return withTools(body, tools, "tool_choice");
  },
};

function blocksOf(content: unknown, type: string): JsonObject[] {
  return objectsIn(content).filter((block) => block.type === type);
}

/** An image lies inside its result, or after the last result of the message. */
function resultsIn(content: readonly JsonObject[]): SeenResult[] {
  const last = content.findLastIndex(({ type }) => type === "tool_result");
  return content.flatMap((result, at) => {
    if (result.type !== "tool_result") return [];
    const blocks = [...objectsIn(result.content), ...(at === last ? content.slice(at + 1) : [])];
    return {
      id: stringIn(result.tool_use_id),
      text: textIn(result.content),
      images: countBlocks(blocks, "image"),
      isError: result.is_error === true,
      ...unreadIn(blocks, "image", "tool_reference"),
    };
  });
}

/** Claude Code names its deferred tools in a message, one a line, and later says which have come or gone. */
function announced(text: string): Set<string> {
  const names = new Set<string>();
  let listing: "new" | "gone" | undefined;
  for (const line of text.split("\n")) {
    if (line.includes("The following deferred tools are")) listing = line.includes("no longer") ? "gone" : "new";
    else if (!listing || !/^[\w.-]+$/.test(line)) listing = undefined;
    else if (listing === "new") names.add(line);
    else names.delete(line);
  }
  return names;
}

function message(answer: Outgoing): JsonObject {
  return {
    id: `msg_${answer.id}`,
    type: "message",
    role: "assistant",
    model: answer.model,
    content: blocks(answer),
    stop_reason: answer.calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: answer.usage.input, output_tokens: answer.usage.output },
  };
}

function blocks({ text, calls }: Outgoing): JsonObject[] {
  return [
    ...(text === undefined ? [] : [{ type: "text", text }]),
    ...calls.map(asFunction).map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
  ];
}
