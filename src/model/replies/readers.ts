/** How each API's replies are read, streamed or whole. */

import { isObject, type JsonObject } from "../../system/json.ts";
import { objectAt } from "../../system/value-at.ts";
import { objectsIn, stringIn } from "../apis/reading.ts";
import type { ApiName } from "../types.ts";
import { type Draft, type DraftCall, noteUsage, type ReadEvent, tokensIn } from "./draft.ts";

const inputIn = (value: unknown): DraftCall["input"] => (isObject(value) ? value : stringIn(value));

/** https://platform.claude.com/docs/en/build-with-claude/streaming */
const anthropic: ReadEvent = (draft, event) => {
  function addBlock({ type, text, id, name, input }: JsonObject, key: unknown): void {
    if (type === "text") draft.text += stringIn(text);
    if (type === "tool_use")
      draft.calls.set(key, { kind: "function", id: stringIn(id), name: stringIn(name), input: inputIn(input) });
  }
  const message = event.type === "message_start" ? objectAt(event.message) : event;
  const delta = objectAt(event.delta);
  objectsIn(message.content).forEach(addBlock);
  if (event.type === "content_block_start") addBlock(objectAt(event.content_block), event.index);
  if (delta.type === "text_delta") draft.text += stringIn(delta.text);
  const call = delta.partial_json ? draft.calls.get(event.index) : undefined;
  if (call) call.input = stringIn(call.input) + stringIn(delta.partial_json);
  const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens } = objectAt(message.usage);
  noteUsage(
    draft,
    tokensIn(input_tokens, cache_creation_input_tokens, cache_read_input_tokens),
    tokensIn(output_tokens),
  );
  const reason = delta.stop_reason ?? message.stop_reason;
  if (reason === "max_tokens" || reason === "refusal") draft.stoppedBy = reason;
  if (reason || event.type === "message_stop" || event.type === "message") draft.isDone = true;
};

/** https://developers.openai.com/api/reference/resources/chat/subresources/completions/streaming-events */
const chat: ReadEvent = (draft, event) => {
  for (const { index = 0, message, delta, finish_reason } of objectsIn(event.choices)) {
    const { content, refusal, tool_calls } = objectAt(delta ?? message);
    const texts = [content, refusal, ...objectsIn(content).map(({ text }) => text)];
    if (index === 0) draft.text += texts.map(stringIn).join("");
    for (const [at, piece] of objectsIn(tool_calls).entries()) addPiece(draft, `${index} ${piece.index ?? at}`, piece);
    if (finish_reason === "length" || finish_reason === "content_filter") draft.stoppedBy = finish_reason;
    if (finish_reason || (message && !delta)) draft.isDone = true;
  }
  const { prompt_tokens, completion_tokens } = objectAt(event.usage);
  noteUsage(draft, tokensIn(prompt_tokens), tokensIn(completion_tokens));
};

function addPiece({ calls }: Draft, place: string, piece: JsonObject): void {
  const { name, arguments: args, input = args } = objectAt(piece.function ?? piece.custom);
  const id = stringIn(piece.id);
  const [key, last] = [...calls].findLast(([key]) => String(key).startsWith(`${place} `)) ?? [];
  // Some servers give every call the index 0, and some repeat the id or the name with each piece.
  if (!last || (name && id && last.id && id !== last.id)) {
    calls.set(`${place} ${calls.size}`, { kind: "function", id, name: stringIn(name), input: inputIn(input) });
    return;
  }
  calls.set(key, {
    ...last,
    name: name === last.name ? last.name : last.name + stringIn(name),
    input: isObject(input) ? input : input ? stringIn(last.input) + stringIn(input) : last.input,
  });
}

/** https://developers.openai.com/api/reference/resources/responses/streaming-events */
const responses: ReadEvent = (draft, event) => {
  function addItem({ type, id, call_id = id, name, namespace, arguments: args, input, execution }: JsonObject): void {
    if (!stringIn(type).endsWith("_call") || execution === "server") return;
    const kind =
      type === "tool_search_call" ? "search" : type === "custom_tool_call" && name === "exec" ? "code" : "function";
    const call: DraftCall = {
      kind,
      id: stringIn(call_id),
      name: stringIn(name ?? type),
      input: inputIn(args ?? input),
    };
    draft.calls.set(call_id, { ...call, ...(typeof namespace === "string" && { namespace }) });
  }
  if (isObject(event.item)) addItem(event.item);
  if (event.type === "response.output_text.delta") draft.text += stringIn(event.delta);
  const { status, output, usage, error, incomplete_details } = objectAt(event.response ?? event);
  if (status === "failed") draft.error = stringIn(objectAt(error).message) || "the response failed";
  const isWhole = event.type === "response.completed" || (event.type === undefined && Array.isArray(output));
  if (status !== "incomplete" && status !== "completed" && !isWhole) return;
  objectsIn(output).forEach(addItem);
  const parts = objectsIn(output).flatMap(({ type, content }) => (type === "message" ? objectsIn(content) : []));
  if (parts.length > 0) draft.text = parts.map(({ text, refusal }) => stringIn(text ?? refusal)).join("\n");
  noteUsage(draft, tokensIn(objectAt(usage).input_tokens), tokensIn(objectAt(usage).output_tokens));
  if (status === "incomplete") draft.stoppedBy = stringIn(objectAt(incomplete_details).reason) || status;
  draft.isDone = true;
};

/** https://ai.google.dev/api/generate-content#v1beta.GenerateContentResponse */
const gemini: ReadEvent = (draft, event) => {
  for (const { content, finishReason } of objectsIn(event.candidates)) {
    for (const { text, thought, functionCall } of objectsIn(objectAt(content).parts)) {
      if (!thought) draft.text += stringIn(text);
      if (!isObject(functionCall)) continue;
      const { id, name, args } = functionCall;
      draft.calls.set(draft.calls.size, {
        kind: "function",
        id: stringIn(id),
        name: stringIn(name),
        input: objectAt(args),
      });
    }
    if (finishReason && finishReason !== "STOP") draft.stoppedBy = stringIn(finishReason);
    if (finishReason) draft.isDone = true;
  }
  const { blockReason } = objectAt(event.promptFeedback);
  if (blockReason) draft.error = `the prompt was blocked (${stringIn(blockReason)})`;
  const { promptTokenCount, candidatesTokenCount, thoughtsTokenCount } = objectAt(event.usageMetadata);
  noteUsage(draft, tokensIn(promptTokenCount), tokensIn(candidatesTokenCount, thoughtsTokenCount));
};

export const READERS: Record<ApiName, ReadEvent> = { anthropic, chat, responses, gemini };
