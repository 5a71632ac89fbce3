import type { JsonObject } from "../system/json.ts";
import type { ApiName, ModelTool } from "../toolset/treatment.ts";

export type { ApiName, ModelTool };

/** What the client told the model about one call. */
export interface SeenResult {
  id: string;
  text: string;
  images: number;
  /** Whether the API's own error flag was set. The two OpenAI APIs have none. */
  isError: boolean;
  /** The types of its blocks that are neither text nor an image in this API, if it has any. */
  unread?: string[];
}

/** A request to any of the four APIs, reduced to one form. */
export interface Reduced {
  model: string;
  stream: boolean;
  /** How many replies of the model lie behind it, with any that the agent has trimmed away. */
  turn: number;
  /** The tools whose definitions the model can read. */
  tools: ModelTool[];
  /** The names of tools, or of whole namespaces, whose definitions are held back. */
  deferred: string[];
  /** How the client lets the model find deferred tools, if it does: code mode, or the tool to call. */
  finder?: "ToolSearch" | "tool_search" | "tool_search_tool" | "tool_call" | "code";
  /** Every tool result in the conversation, oldest first. */
  results: SeenResult[];
  /** The system prompt and the messages, without tool results. */
  text: string;
}

export interface ModelRequest extends Reduced {
  api: ApiName;
  /** The size of the body in UTF-8. */
  bytes: number;
  body: JsonObject;
}

export type Call =
  /** `malformed` is what a model wrote in place of a JSON object. */
  | { kind: "function"; name: string; namespace?: string; arguments: JsonObject; malformed?: string }
  /** The Responses API's `tool_search`. */
  | { kind: "search"; arguments: JsonObject }
  /** JavaScript for the `exec` tool of code mode. */
  | { kind: "code"; source: string };

export interface ModelOutput {
  text?: string;
  calls?: readonly Call[];
  /** The token counts to claim. Clients work out cost, and when to compact, from them. */
  usage?: { input: number; output: number };
}

export interface Refusal {
  status: number;
  message: string;
  /** OpenAI's errors also name the part of the request at fault, and the kind of fault. */
  param?: string;
  code?: string;
}

export type Reply = ModelOutput | { error: Refusal };

/** Gives the model's reply to a request. `signal` aborts when the client hangs up. */
export type Respond = (request: ModelRequest, signal: AbortSignal) => Reply | Promise<Reply>;

/** A reply with its defaults filled in, ready to be encoded for one API. */
export interface Outgoing {
  id: string;
  model: string;
  /** The `turn` of the request that it answers. */
  turn: number;
  text?: string;
  calls: readonly (Call & { id: string })[];
  usage: { input: number; output: number };
}

export interface ModelApi {
  name: ApiName;
  /** The paths that generate, and the one that counts tokens. */
  path: RegExp;
  counting?: { path: RegExp; key: string };
  /** `undefined` when the body holds no conversation. */
  read(body: JsonObject, path: string): Reduced | undefined;
  whole(answer: Outgoing): JsonObject;
  /** The server-sent events of a streamed answer. One with a `type` is sent under that name. */
  events(answer: Outgoing): (JsonObject | string)[];
  error(refusal: Refusal): JsonObject;
  /** A request's body with only the tools whose names pass, and none that the provider runs itself but a tool search. */
  keepTools(body: JsonObject, isKept: (tool: Pick<ModelTool, "name" | "namespace">) => boolean): JsonObject;
}
