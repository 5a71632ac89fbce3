import { claimedProtocol, type RpcRequest } from "../connect/message.ts";
import type { JsonObject } from "../system/json.ts";
import { INVALID_PARAMS, METHOD_NOT_FOUND } from "../toolset/errors.ts";
import type { EraListed, Eras } from "../toolset/listed-server.ts";
import { MODERN_PROTOCOL } from "../toolset/protocols.ts";
import { findReply, type Middleware, toFrame } from "./rpc/exchange.ts";

const REPLAYED = new Set(["initialize", "server/discover", "tools/list"]);

/**
 * Puts a real server's own opening and pages in place of the SDK's, flaws and all. The SDK still sees each request
 * first, so it settles the revision and refuses what it must.
 */
export function replayListing({ handshake, modern }: Eras): Middleware {
  return (next) => (exchange, respond) => {
    const { request } = exchange;
    const era = claimedProtocol(request) === MODERN_PROTOCOL ? modern : handshake;
    if (!era || !REPLAYED.has(request.method)) return next(exchange, respond);
    if (request.method === "tools/list") exchange.paramOverrides = { cursor: undefined };
    next(exchange, (frames) => {
      const reply = findReply(frames, request)?.message;
      if (!reply || !("result" in reply)) return respond(frames);
      exchange.page = undefined;
      respond([toFrame({ jsonrpc: "2.0", id: request.id, ...answer(era, request, reply.result) })]);
    });
  };
}

function answer(
  { opening, pages }: EraListed,
  { method, params }: RpcRequest,
  { protocolVersion }: JsonObject,
): { result: JsonObject } | { error: { code: number; message: string } } {
  if (method !== "tools/list") return { result: { ...opening, ...(method === "initialize" && { protocolVersion }) } };
  if (pages.length === 0) return { error: { code: METHOD_NOT_FOUND, message: "Method not found" } };
  const before = params?.cursor ? pages.findIndex(({ nextCursor }) => nextCursor === params.cursor) : undefined;
  const page = before === -1 ? undefined : pages[(before ?? -1) + 1];
  return page ? { result: page } : { error: { code: INVALID_PARAMS, message: "Invalid cursor" } };
}
