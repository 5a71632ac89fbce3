import type { RpcReply } from "../../connect/message.ts";
import { isRequest, type RpcMessage, type RpcRequest } from "../../connect/message.ts";
import type { Emit, Outcome } from "../../events/schema.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject, quotedJson } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { estimatedTokens } from "../../toolset/footprint.ts";
import { findTool } from "../../toolset/listing.ts";
import { errorCode, errorText, foundTokens } from "../../toolset/reply-facts.ts";
import type { Toolset } from "../../toolset/types.ts";
import { advance, NEW_WALK } from "../paging.ts";
import type { PageFacts } from "../rpc/exchange.ts";
import { type Exchange, findReply, type Middleware } from "../rpc/exchange.ts";

export interface TrafficLogOptions {
  emit: Emit;
  debug: boolean;
  /** The revisions on offer. */
  protocols: readonly string[];
  /** The name of the search tool, whose results are measured. */
  searchTool: string;
  /** What is being served. A relay has no toolset, and gives at most `redact`. */
  served: { readonly toolset: Partial<Toolset> };
  /** There is no one client to remember, so `hidden` follows the mode. */
  isStateless?: boolean;
}

/** Remembers what one client has been sent, and turns its traffic into events. */
export interface TrafficLog {
  readonly emit: Emit;
  readonly searchTool: string;
  /** Whether the listing is still being gathered, so that `hidden` cannot be told yet. */
  isLoading(): boolean;
  /** Notes the client that a request comes from, if it is the first to say. `agreed` is the revision in the reply. */
  introduced(request: RpcRequest, agreed?: string): void;
  listed(request: RpcRequest, result: JsonObject, facts?: PageFacts): void;
  /** Logs a call, and gives the name that it was logged under. */
  called(request: RpcRequest): string;
  /** Logs a whole message, at the `debug` level. */
  trace(direction: "in" | "out", message: RpcMessage): void;
  /** Each is told of every page of tools sent. */
  readonly onListed: Set<(complete: boolean) => void>;
}

const META = "io.modelcontextprotocol/";
const HEAVIEST = 5;

export function openTrafficLog(options: TrafficLogOptions): TrafficLog {
  const { emit, debug, protocols, searchTool, served, isStateless } = options;
  let protocolInUse: string | undefined;
  let walk = NEW_WALK;
  let fetched: Set<string> | undefined;
  const onListed: TrafficLog["onListed"] = new Set();

  function isHidden(name: string): boolean {
    if (fetched) return !fetched.has(name);
    const listing = served.toolset.list?.();
    return listing !== undefined && !findTool(listing, name);
  }

  function shown(name: string, args: unknown): unknown {
    const redact = served.toolset.redact;
    if (!redact) return args;
    const quoted = quotedJson(args);
    if (isObject(quoted)) return stringifyJson(redact(name, quoted));
    return isObject(args) ? redact(name, args) : args;
  }

  function redacted(request: RpcRequest): RpcRequest {
    const { params } = request;
    if (!["tools/call", "prompts/get"].includes(request.method) || params?.arguments === undefined) return request;
    return { ...request, params: { ...params, arguments: shown(String(params.name), params.arguments) } };
  }

  return {
    emit,
    searchTool,
    onListed,
    isLoading: () => !fetched && served.toolset.ready !== undefined,

    introduced({ method, params = {} }, agreed) {
      const handshake = method === "initialize";
      if (protocolInUse !== undefined && (!handshake || protocolInUse === agreed)) return;
      const meta: JsonObject = params._meta ?? {};
      const asked = handshake ? params.protocolVersion : meta[`${META}protocolVersion`];
      const protocol = agreed ?? asked;
      if (typeof protocol !== "string" || !(handshake || protocols.includes(protocol))) return;
      const client = handshake ? params.clientInfo : meta[`${META}clientInfo`];
      const capabilities = handshake ? params.capabilities : meta[`${META}clientCapabilities`];
      protocolInUse = protocol;
      emit("initialize", {
        client: textAt(client, "name"),
        client_version: textAt(client, "version"),
        protocol,
        requested_protocol: typeof asked === "string" && asked !== "" && asked !== protocol ? asked : undefined,
        capabilities: isObject(capabilities) ? capabilities : {},
      });
    },

    listed(request, result, facts) {
      const definitions: unknown[] = Array.isArray(result.tools) ? result.tools : [];
      const tools = definitions.map((definition) => textAt(definition, "name") ?? "");
      const complete = typeof result.nextCursor !== "string";
      walk = facts?.walk ?? advance(request.params?.cursor === undefined ? NEW_WALK : walk, definitions);
      if (!isStateless) {
        if (walk.pages === 1 || !fetched) fetched = new Set();
        for (const name of tools) fetched.add(name);
      }
      const whole = facts?.whole ?? (complete ? walk.delivered : undefined);
      emit("list_tools", {
        tool_count: whole?.count,
        bytes: whole?.bytes,
        est_tokens: whole && estimatedTokens(whole),
        page: walk.pages,
        tools,
        heaviest: definitions
          .map((definition, at) => ({ name: tools[at] ?? "", bytes: Buffer.byteLength(stringifyJson(definition)) }))
          .sort((a, b) => b.bytes - a.bytes)
          .slice(0, HEAVIEST),
        delivered_count: walk.delivered.count,
        delivered_bytes: walk.delivered.bytes,
        delivered_est_tokens: estimatedTokens(walk.delivered),
        complete,
      });
      for (const listener of onListed) listener(complete);
    },

    called({ id, params = {} }) {
      const name = typeof params.name === "string" ? params.name : "";
      const real = isObject(params.arguments) ? served.toolset.unwrap?.(name, params.arguments) : undefined;
      const tool = real?.name ?? name;
      const args = real ? real.args : params.arguments;
      emit("call_tool", {
        id,
        tool,
        arguments: args === undefined ? {} : shown(tool, args),
        hidden: isHidden(tool),
        aliases: served.toolset.aliases?.(tool),
        via: real && name,
        resumed: "inputResponses" in params || "requestState" in params || undefined,
      });
      return tool;
    },

    trace(direction, message) {
      if (debug) emit("message", { direction, message: isRequest(message) ? redacted(message) : message });
    },
  };
}

/** Logs each request and its reply. An event is written before the message goes on. */
export function logExchanges(log: TrafficLog): Middleware {
  return (next) => (exchange, respond) => {
    const { request, channel } = exchange;
    if (request.method !== "initialize" && request.method !== "server/discover") log.introduced(request);
    const finishCall = request.method === "tools/call" ? logCall(log, exchange) : undefined;
    next(exchange, (frames) => {
      const reply = findReply(frames, request);
      if (reply && finishCall) {
        const result = "result" in reply.message ? reply.message.result : undefined;
        const outcome = result ? (result.isError === true ? "tool_error" : "ok") : "error";
        finishCall(exchange.outcome ?? outcome, reply.bytes, reply.message);
      } else if (reply) logReply(log, exchange, reply.message);
      // On a shared channel the client is still waiting, and the log will say whether it cancels.
      else if (!channel.isShared) finishCall?.("error");
      for (const { message } of frames) if (message) log.trace("out", message);
      respond(frames);
    });
  };
}

/** Logs `call_tool`, and gives the function that logs its one `tool_result`. */
function logCall(log: TrafficLog, exchange: Exchange): (outcome: Outcome, bytes?: number, reply?: RpcReply) => void {
  const { request, startedAt } = exchange;
  let loggedAs: string | undefined;
  let isFinished = false;
  const start = (): string => (loggedAs ??= log.called(request));
  // Whether the tool is hidden cannot be told before the listing is known.
  if (log.isLoading()) exchange.onStart = start;
  else start();

  function finish(outcome: Outcome, bytes = 0, reply?: RpcReply): void {
    if (isFinished) return;
    isFinished = true;
    const tool = start();
    const result = reply && "result" in reply ? reply.result : undefined;
    const fields = {
      id: request.id,
      tool,
      outcome,
      ms: Math.round((performance.now() - startedAt) * 1000) / 1000,
      bytes,
      input_required: result?.resultType === "input_required" || undefined,
    };
    if (reply && outcome !== "ok") Object.assign(fields, { error: errorText(reply), code: errorCode(reply) });
    else if (result && tool === log.searchTool) Object.assign(fields, { found_est_tokens: foundTokens(result) });
    log.emit("tool_result", fields);
  }
  exchange.onCancel.push(() => finish(exchange.outcome === "error" ? "error" : "cancelled"));
  return finish;
}

function logReply(log: TrafficLog, { request, page }: Exchange, reply: RpcReply): void {
  const { id, method } = request;
  if ("error" in reply) {
    const { code, message } = reply.error;
    log.emit("protocol_error", { id, method: clip(method, 200), code, reason: message });
  } else if (method === "tools/list") log.listed(request, reply.result, page);
  else if (method === "initialize") log.introduced(request, String(reply.result.protocolVersion));
  else if (method === "server/discover") log.introduced(request);
}

function textAt(object: unknown, key: string): string | null {
  const value = isObject(object) ? object[key] : undefined;
  return typeof value === "string" && value !== "" ? value : null;
}
