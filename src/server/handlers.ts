import {
  type InputRequiredResult,
  isInputRequiredResult,
  type ListToolsResult,
  ResourceNotFoundError,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Emit } from "../events/schema.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { clip } from "../system/words.ts";
import {
  INVALID_PARAMS,
  InvalidArgumentsError,
  METHOD_NOT_FOUND,
  MissedToolError,
  RpcError,
  UnknownToolError,
} from "../toolset/errors.ts";
import { findTool } from "../toolset/listing.ts";
import { MODERN_PROTOCOL } from "../toolset/protocols.ts";
import { errorResult, mayOutputNull } from "../toolset/results.ts";
import type { CallContext, Tool, ToolResult } from "../toolset/types.ts";
import { withCallContext } from "./call-context.ts";
import type { Outbox } from "./carry/outbox.ts";
import { eraListing } from "./era-listing.ts";
import { pageOf, readCursor } from "./paging.ts";
import type { Exchange } from "./rpc/exchange.ts";
import type { ClientState } from "./service.ts";

const MOST_WALKED = 8;
const EMPTY_LISTS = new Map([
  ["resources/list", "resources"],
  ["resources/templates/list", "resourceTemplates"],
  ["prompts/list", "prompts"],
]);

/** Binds the SDK's request handlers to a client's toolset. */
export function addHandlers(
  server: Server,
  client: ClientState,
  findExchange: (id: unknown) => Exchange | undefined,
  emit: Emit,
  outbox: Outbox,
): void {
  const { service } = client;
  const declared = server.getCapabilities();

  /** Runs a request once the toolset is ready. */
  async function handle<Result>(
    context: ServerContext,
    run: (call: CallContext, exchange: Exchange) => Promise<Result>,
  ): ReturnType<typeof withCallContext<Result>> {
    if (client.toolset.ready) await client.toolset.ready();
    const turn = findExchange(context.mcpReq.id)?.channel.turn?.();
    if (turn) await turn;
    const exchange = findExchange(context.mcpReq.id);
    if (!exchange) throw new Error("The request was cancelled");
    exchange.onStart?.();
    try {
      const carrier = client.toolset.front && outbox.carrier(() => findExchange(context.mcpReq.id)?.channel);
      return await withCallContext(client, emit, context, exchange.request, carrier, (call) => run(call, exchange));
    } catch (error) {
      if (error instanceof RpcError) exchange.error = error;
      throw error;
    }
  }

  async function page<Item>(
    kind: string,
    cursor: string | undefined,
    list: () => readonly Item[] | undefined,
  ): Promise<[Item[], { nextCursor?: string }]> {
    await client.toolset.ready?.();
    const { items, nextCursor } = pageOf(kind, list() ?? [], service.pageSize, cursor);
    return [items, nextCursor === undefined ? {} : { nextCursor }];
  }

  /** A cursor knows its listing by its size in bytes, which is the same on every replica. */
  function listingFor(cursor: string | undefined): readonly Tool[] {
    const now = client.toolset.list();
    if (cursor !== undefined) {
      return (
        client.walked.find((tools) =>
          readCursor("tools/list", eraListing(tools, isModern(server)).whole.bytes, cursor),
        ) ?? now
      );
    }
    if (client.walked[0] !== now) client.walked = [now, ...client.walked].slice(0, MOST_WALKED);
    return now;
  }

  server.setRequestHandler("tools/list", async ({ params }, { mcpReq }) => {
    if (client.toolset.ready) await client.toolset.ready();
    const { definitions, whole } = eraListing(listingFor(params?.cursor), isModern(server));
    const { items, walk, nextCursor } = pageOf(
      "tools/list",
      definitions,
      service.pageSize,
      params?.cursor,
      whole.bytes,
    );
    const exchange = findExchange(mcpReq.id);
    if (exchange) exchange.page = { walk, whole };
    // Definitions go out as written, even those that the SDK's type would not allow.
    return { tools: items as ListToolsResult["tools"], ...(nextCursor !== undefined && { nextCursor }) };
  });

  async function runTool(call: CallContext, exchange: Exchange): Promise<ToolResult> {
    const { toolset } = client;
    const name = String(exchange.request.params?.name);
    const args = argumentsIn(exchange);
    try {
      return await toolset.call(name, args, call);
    } catch (error) {
      const missed = error instanceof MissedToolError;
      if (missed || error instanceof UnknownToolError) {
        const reason = toolset.front?.whyMissing(toolset.unwrap?.(name, args)?.name ?? name);
        if (reason) return errorResult(reason);
        exchange.outcome = "unknown_tool";
      }
      if (error instanceof InvalidArgumentsError) exchange.outcome = "invalid_arguments";
      if (missed || error instanceof InvalidArgumentsError) return errorResult(error.message);
      throw error;
    }
  }

  /** The result may be that of a run that an earlier request began, so it is noted here and not in the run. */
  async function callTool(context: ServerContext): Promise<ToolResult | InputRequiredResult> {
    const result = await handle(context, runTool);
    const exchange = findExchange(context.mcpReq.id);
    if (!exchange || isInputRequiredResult(result)) return result;
    const listed = findTool(client.toolset.list(), String(exchange.request.params?.name));
    exchange.result = fitToEra(server, result, listed?.definition.outputSchema);
    return exchange.result;
  }

  // The SDK parses a handler's result, which drops unknown keys and refuses unknown blocks, but sends what middleware
  // returns as it is. So a call runs in middleware, and reaches the handler only for the SDK to word the error of a
  // malformed one, or to conduct the rounds of one that asks the client.
  server.use("tools/call", async (request, context, next) => {
    const { id, params = {} } = request;
    const exchange = findExchange(id);
    const isWellFormed =
      typeof params.name === "string" && (params.arguments === undefined || isObject(params.arguments));
    if (exchange && isWellFormed && context.mcpReq.requestState() === undefined) {
      const result = await callTool(context);
      if (!isInputRequiredResult(result)) return result;
      exchange.questions = result;
    }
    const viaSdk = next(request, context);
    await viaSdk.catch(() => {});
    return exchange?.result ?? viaSdk;
  });

  server.setRequestHandler("tools/call", (_, context) => {
    const exchange = findExchange(context.mcpReq.id);
    const questions = exchange?.questions;
    if (exchange) exchange.questions = undefined;
    return questions ?? callTool(context);
  });

  if (client.toolset.answersEmptyLists) {
    // A handler of its own would need the capability, which makes some clients give their model more tools.
    server.fallbackRequestHandler = async ({ method }) => {
      const key = EMPTY_LISTS.get(method);
      if (!key) throw new RpcError(METHOD_NOT_FOUND, "Method not found");
      return { [key]: [] };
    };
  }

  if (declared.resources) {
    server.setRequestHandler("resources/list", async ({ method, params }) => {
      const [resources, next] = await page(method, params?.cursor, () => client.toolset.resources?.list());
      return { resources, ...next };
    });
    server.setRequestHandler("resources/templates/list", async ({ method, params }) => {
      const [resourceTemplates, next] = await page(method, params?.cursor, () => client.toolset.resources?.templates());
      return { resourceTemplates, ...next };
    });
    server.setRequestHandler("resources/read", ({ params: { uri } }, context) =>
      handle(context, async (call) => {
        const result = await client.toolset.resources?.read(uri, call);
        if (result) return result;
        // The handshake revisions have a code of their own for this; 2026-07-28 uses -32602.
        // https://modelcontextprotocol.io/specification/2025-11-25/server/resources#error-handling
        const { code, message, data } = new ResourceNotFoundError(uri);
        throw new RpcError(isModern(server) ? code : -32002, message, data);
      }),
    );
  }

  if (declared.resources?.subscribe) {
    server.setRequestHandler("resources/subscribe", async ({ params: { uri } }, { mcpReq }) => {
      const subscribed = client.subscriptions.get(uri) ?? Promise.resolve(client.toolset.front?.subscribe(uri));
      client.subscriptions.set(uri, subscribed);
      await subscribed.catch((error: unknown) => {
        client.subscriptions.delete(uri);
        const exchange = findExchange(mcpReq.id);
        if (exchange && error instanceof RpcError) exchange.error = error;
        throw error;
      });
      return {};
    });
    server.setRequestHandler("resources/unsubscribe", async ({ params: { uri } }) => {
      const subscribed = client.subscriptions.get(uri);
      client.subscriptions.delete(uri);
      await (await subscribed?.catch(() => undefined))?.();
      return {};
    });
  }

  if (client.toolset.front) {
    server.setRequestHandler("logging/setLevel", async ({ params }) => {
      await client.toolset.front?.setLogLevel(params.level);
      return {};
    });
    server.setNotificationHandler("notifications/roots/list_changed", () => client.toolset.front?.rootsChanged());
  }

  if (declared.prompts) {
    server.setRequestHandler("prompts/list", async ({ method, params }) => {
      const [prompts, next] = await page(method, params?.cursor, () => client.toolset.prompts?.list());
      return { prompts, ...next };
    });
    server.setRequestHandler("prompts/get", ({ params }, context) =>
      handle(context, async (call, exchange) => {
        const raw = Object.entries(argumentsIn(exchange));
        const args = Object.fromEntries(raw.map(([key, value]) => [key, String(value)]));
        const result = await client.toolset.prompts?.get(params.name, args, call);
        if (!result) throw new RpcError(INVALID_PARAMS, `Unknown prompt: ${clip(params.name, 300)}`);
        return result;
      }),
    );
  }

  if (declared.completions) {
    server.setRequestHandler("completion/complete", async ({ params }, context) => {
      const result = await handle(context, async (call) => ({
        completion: await client.toolset.complete?.(params, call),
      }));
      return { completion: (!isInputRequiredResult(result) && result.completion) || { values: [] } };
    });
  }
}

export function isModern(server: Server): boolean {
  return server.getNegotiatedProtocolVersion() === MODERN_PROTOCOL;
}

/** As they arrived. The SDK's copy has rounded large numbers and lost an argument named `__proto__`. */
function argumentsIn({ request }: Exchange): JsonObject {
  const args = request.params?.arguments;
  return isObject(args) ? args : {};
}

/** A result with only what the client's revision requires: a `content` list, and structured data in the form listed. */
function fitToEra(server: Server, result: ToolResult, outputSchema: JsonObject | undefined): ToolResult {
  const whole = result.content === undefined ? { ...result, content: [] } : result;
  const isData = result.structuredContent !== null || mayOutputNull(outputSchema);
  const isReadable = Array.isArray(whole.content) && whole.content.every(isObject);
  return isData && isReadable ? server.projectCallToolResult(whole, outputSchema) : whole;
}
