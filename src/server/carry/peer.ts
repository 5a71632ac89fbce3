import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  isSpecType,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
} from "@modelcontextprotocol/server";
import { claimedProtocol, type RpcMessage, type RpcRequest } from "../../connect/message.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { CallCarrier, Peer } from "../../toolset/carrier.ts";

/** Tasks and extensions are not carried, so a real server does not hear of them. */
const CARRIED = ["roots", "elicitation", "sampling"];
const OWN_HOP = new Set<string>([
  ...["progressToken", "io.modelcontextprotocol/related-task"],
  ...[PROTOCOL_VERSION_META_KEY, CLIENT_INFO_META_KEY, CLIENT_CAPABILITIES_META_KEY, LOG_LEVEL_META_KEY],
]);

/** What a message says of the client that sent it. A handshake client with no session has no way to answer a question. */
export function peerIn(message: RpcMessage, isStateless: boolean): Peer {
  const isModern = claimedProtocol(message) !== undefined;
  const { method, params } = "method" in message ? message : { method: undefined, params: undefined };
  const opensSession = method === "initialize" && !isStateless;
  const declared = isModern ? params?._meta?.[CLIENT_CAPABILITIES_META_KEY] : opensSession && params?.capabilities;
  const capabilities: JsonObject = {};
  for (const key of CARRIED) if (isObject(declared) && isObject(declared[key])) capabilities[key] = declared[key];
  return { capabilities, isModern, isAnonymous: isStateless };
}

export function wishesIn(request: RpcRequest): Pick<CallCarrier, "meta" | "logLevel"> {
  const given = request.params?._meta;
  if (!isObject(given)) return { meta: undefined, logLevel: undefined };
  const kept = Object.entries(given).filter(([key]) => !OWN_HOP.has(key));
  const level = given[LOG_LEVEL_META_KEY];
  const logLevel = level !== undefined && isSpecType.LoggingLevel(level) ? level : "off";
  return {
    meta: kept.length > 0 ? Object.fromEntries(kept) : undefined,
    logLevel: claimedProtocol(request) === undefined ? undefined : logLevel,
  };
}
