import { isObject, type JsonObject } from "../system/json.ts";
import type { RpcError } from "../toolset/errors.ts";

/** What a real server said to a request. */
export type UpstreamReply = { result: JsonObject } | { error: { code: number; message: string; data?: unknown } };

export function errorReply({ code, message, data }: RpcError): UpstreamReply {
  return { error: { code, message, ...(data !== undefined && { data }) } };
}

/** A result without what only its own hop meant: the 2026-07-28 envelope, and the server's name in `_meta`. */
export function withoutEnvelope(result: JsonObject): JsonObject {
  if (!("resultType" in result || "ttlMs" in result || "cacheScope" in result || "_meta" in result)) return result;
  const { resultType: _type, ttlMs: _ttl, cacheScope: _scope, ...rest } = result;
  if (!isObject(rest._meta) || !("io.modelcontextprotocol/serverInfo" in rest._meta)) return rest;
  const { _meta, ...bare } = rest;
  const { "io.modelcontextprotocol/serverInfo": _server, ...meta } = rest._meta;
  return Object.keys(meta).length > 0 ? { ...bare, _meta: meta } : bare;
}
