import type { JsonObject } from "../../system/json.ts";
import type { ModelApi, ModelTool, Outgoing, Reduced, SeenResult } from "../types.ts";
import { openAiError } from "./chat.ts";
import {
  argumentsText,
  countBlocks,
  countTurns,
  objectsIn,
  stringIn,
  textIn,
  toolIn,
  unreadIn,
  withTools,
} from "./reading.ts";

/** OpenAI's Responses API. */
export const responses: ModelApi = {
  name: "responses",
  path: /\/responses$/,
  counting: { path: /\/responses\/input_tokens$/, key: "input_tokens" },

  read(body) {
    if (typeof body.input !== "string" && !Array.isArray(body.input)) return undefined;
    const items = typeof body.input === "string" ? [{ role: "user", content: body.input }] : objectsIn(body.input);
    const toolsWithType = (type: string): JsonObject[] =>
      items.flatMap((item) => (item.type === type ? objectsIn(item.tools) : []));
    const declared = [...objectsIn(body.tools), ...toolsWithType("additional_tools")];
    const offered = flatten(declared);
    const tools = [
      ...offered.filter((tool) => tool.defer_loading !== true).map((tool) => modelTool(tool, "prompt")),
      ...flatten(toolsWithType("tool_search_output")).map((tool) => modelTool(tool, "search")),
    ];
    const text = [body.instructions, ...items.map(({ content }) => content)].map(textIn).join("\n");
    const loaded = new Set(tools.map(({ name }) => name));
    const heldBack = offered.map(({ name }) => stringIn(name)).filter((name) => !loaded.has(name));
    return {
      model: stringIn(body.model),
      stream: body.stream === true,
      turn:
        earlierTurns(body.previous_response_id) +
        countTurns(items, isFromModel, ({ call_id }) => (call_id ? [call_id] : [])),
      tools: [...new Map(tools.map((tool) => [`${tool.namespace} ${tool.name}`, tool])).values()],
      deferred: [...heldBack, ...deferredNamespaces(text)],
      finder: detectFinder(declared, tools),
      results: items.flatMap((item, at) =>
        stringIn(item.type).endsWith("_output") ? [readResult(item, items[at + 1])] : [],
      ),
      text,
    };
  },

  whole: response,

  events(answer) {
    const events = [
      { type: "response.created", response: { ...response(answer), status: "in_progress", output: [], usage: null } },
      ...outputItems(answer).flatMap(itemEvents),
      { type: "response.completed", response: response(answer) },
    ];
    return events.map((event, sequence_number) => ({ ...event, sequence_number }));
  },

  error: openAiError,

  keepTools(body, isKept) {
    const kept = (tools: unknown, namespace?: string): JsonObject[] =>
      objectsIn(tools).flatMap((tool): JsonObject[] => {
        if (tool.type !== "namespace")
          return tool.type === "tool_search" || isKept({ name: stringIn(tool.name ?? tool.type), namespace })
            ? [tool]
            : [];
        const inner = kept(tool.tools, stringIn(tool.name));
        return inner.length > 0 ? [{ ...tool, tools: inner }] : [];
      });
    const input = Array.isArray(body.input)
      ? objectsIn(body.input).map((item) => (Array.isArray(item.tools) ? { ...item, tools: kept(item.tools) } : item))
      : body.input;
    return withTools({ ...body, input }, kept(body.tools));
  },
};

/** An image lies inside the output, or in a user message straight after it. */
function readResult({ call_id, output }: JsonObject, next: JsonObject | undefined): SeenResult {
  const blocks = [...objectsIn(output), ...objectsIn(next?.role === "user" && next.content)];
  return {
    id: stringIn(call_id),
    text: textIn(output),
    images: countBlocks(blocks, "input_image"),
    isError: false,
    ...unreadIn(blocks, "input_image"),
  };
}

function flatten(tools: readonly JsonObject[]): JsonObject[] {
  return tools
    .flatMap((tool): JsonObject[] =>
      tool.type === "namespace" ? objectsIn(tool.tools).map((inner) => ({ ...inner, namespace: tool.name })) : [tool],
    )
    .filter(({ name }) => typeof name === "string");
}

function modelTool(tool: JsonObject, via: ModelTool["via"]): ModelTool {
  return {
    ...toolIn(tool, tool.parameters, via),
    ...(typeof tool.namespace === "string" && { namespace: tool.namespace }),
  };
}

function detectFinder(declared: readonly JsonObject[], tools: readonly ModelTool[]): Reduced["finder"] {
  if (tools.some(({ name, description }) => name === "exec" && description.includes("ALL_TOOLS"))) return "code";
  return declared.some(({ type }) => type === "tool_search") ? "tool_search" : undefined;
}

/** Codex does not name its deferred tools. It lists only their namespaces, in a message. */
function deferredNamespaces(text: string): string[] {
  const list = text.split("Deferred tool namespaces:\n")[1]?.split("</tools>")[0] ?? "";
  return [...list.matchAll(/^- ([\w.-]+)/gm)].map(([, name = ""]) => name);
}

function isFromModel({ role, type }: JsonObject): boolean {
  return role === "assistant" || type === "reasoning" || stringIn(type).endsWith("_call");
}

/** A client may leave the history with the API, so each response's id says how many turns lie behind it. */
function earlierTurns(previousId: unknown): number {
  return Number(/^resp_(\d{1,9})_/.exec(stringIn(previousId))?.[1] ?? 0);
}

function response(answer: Outgoing): JsonObject {
  const { input, output } = answer.usage;
  return {
    id: `resp_${answer.turn + 1}_${answer.id}`,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    status: "completed",
    model: answer.model,
    output: outputItems(answer),
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    },
  };
}

function outputItems({ id, text, calls }: Outgoing): JsonObject[] {
  const content = [{ type: "output_text", text, annotations: [] }];
  const items = calls.map(({ id: call_id, ...call }): JsonObject => {
    if (call.kind === "code")
      return { type: "custom_tool_call", id: `ctc_${call_id}`, call_id, name: "exec", input: call.source };
    if (call.kind === "search") {
      return {
        type: "tool_search_call",
        id: `tsc_${call_id}`,
        call_id,
        execution: "client",
        arguments: call.arguments,
      };
    }
    const { name, namespace } = call;
    return {
      type: "function_call",
      id: `fc_${call_id}`,
      call_id,
      name,
      namespace,
      arguments: argumentsText(call),
    };
  });
  if (text !== undefined) items.unshift({ type: "message", id: `msg_${id}`, role: "assistant", content });
  return items.map((item) => ({ ...item, status: "completed" }));
}

function itemEvents(item: JsonObject, output_index: number): JsonObject[] {
  const place = { item_id: item.id, output_index };
  const around = (empty: JsonObject, ...between: JsonObject[]): JsonObject[] => [
    { type: "response.output_item.added", output_index, item: { ...item, ...empty, status: "in_progress" } },
    ...between.map((event) => ({ ...event, ...place })),
    { type: "response.output_item.done", output_index, item },
  ];
  if (item.type === "function_call") {
    return around(
      { arguments: "" },
      { type: "response.function_call_arguments.delta", delta: item.arguments },
      { type: "response.function_call_arguments.done", name: item.name, arguments: item.arguments },
    );
  }
  const [part] = objectsIn(item.content);
  if (!part) return around({});
  return around(
    { content: [] },
    { type: "response.content_part.added", content_index: 0, part: { ...part, text: "" } },
    { type: "response.output_text.delta", content_index: 0, delta: part.text },
    { type: "response.output_text.done", content_index: 0, text: part.text },
    { type: "response.content_part.done", content_index: 0, part },
  );
}
