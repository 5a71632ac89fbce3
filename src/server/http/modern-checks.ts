import {
  classifyInboundRequest,
  type InboundClassificationOutcome,
  ProtocolErrorCode,
  UnsupportedProtocolVersionError,
} from "@modelcontextprotocol/server";
import { isRequest } from "../../connect/message.ts";
import { headerMismatch } from "../../connect/mirrored-headers.ts";
import { INVALID_REQUEST } from "../../toolset/errors.ts";
import { findTool } from "../../toolset/listing.ts";
import { MODERN_PROTOCOL } from "../../toolset/protocols.ts";
import type { Toolset } from "../../toolset/types.ts";
import { Refusal } from "../rpc/envelope.ts";
import type { Exchange, Frame } from "../rpc/exchange.ts";
import { messagesIn } from "./body.ts";
import { refuse } from "./responses.ts";
import type { Inbound } from "./site.ts";

const HEADER_MISMATCH = -32020;

/** The SDK's verdict on which era a request belongs to, or on why it belongs to neither. */
export function classify({ request: { method: httpMethod, headers }, body }: Inbound): InboundClassificationOutcome {
  const [protocolVersionHeader, mcpMethodHeader] = ["mcp-protocol-version", "mcp-method"].map(
    (name) => headers.get(name) ?? undefined,
  );
  // It refuses an id or a progress token past 2^53, and neither has any bearing on the era.
  const messages = messagesIn(body).map((message) => {
    const params = "method" in message ? message.params : undefined;
    const safeMeta = params?._meta && { params: { ...params, _meta: { ...params._meta, progressToken: undefined } } };
    return { ...message, ...("id" in message && { id: 0 }), ...safeMeta };
  });
  const safe = Array.isArray(body) ? messages : messages[0];
  return classifyInboundRequest({ httpMethod, protocolVersionHeader, mcpMethodHeader, body: safe });
}

/**
 * Refuses a request that revision 2026-07-28 does not allow.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#server-validation
 */
export function modernRefusal(
  inbound: Inbound,
  era: InboundClassificationOutcome,
  toolset: Toolset,
): Response | undefined {
  const request = Array.isArray(inbound.body) ? undefined : messagesIn(inbound.body).find(isRequest);
  const reject = (code: number, reason: string, data?: unknown, status = 400): Response =>
    refuse(status, new Refusal(code, reason, request?.id, data));
  const unsupported = (requested = "unknown"): Response => {
    const { code, message, data } = new UnsupportedProtocolVersionError({ supported: [MODERN_PROTOCOL], requested });
    return reject(code, message, data);
  };

  if (era.kind === "reject") return reject(era.code, era.message, era.data, era.httpStatus);
  if (era.kind === "legacy") {
    if (era.reason === "http-method") return refuse(405, "Method not allowed.", { allow: "POST" });
    if (era.reason === "notification") return new Response(null, { status: 202 });
    if (request) return unsupported(era.requestedVersion);
    return reject(INVALID_REQUEST, `Bad Request: this endpoint takes no JSON-RPC ${era.reason}`);
  }
  if (era.classification.revision !== MODERN_PROTOCOL) return unsupported(era.classification.revision);
  const name = request?.params?.name;
  const inputSchema = typeof name === "string" ? findTool(toolset.list(), name)?.definition.inputSchema : undefined;
  const mismatch = request && headerMismatch(inbound.request.headers, request, inputSchema);
  if (!mismatch) return undefined;
  // It does not quote the value, which may be a secret.
  const body = `the ${mismatch.header} header ${mismatch.problem}`;
  const data = { mismatch: { header: mismatch.header, body } };
  return reject(HEADER_MISMATCH, `Bad Request: the request headers and body disagree: ${body}`, data);
}

/** On 2026-07-28 some of the protocol's own errors have an HTTP status. An error that a tool gave has none. */
export function modernStatus({ message }: Frame, exchange: Exchange): number | undefined {
  const code = message && "error" in message ? message.error.code : undefined;
  if (code === ProtocolErrorCode.MissingRequiredClientCapability) return 400;
  return code === ProtocolErrorCode.MethodNotFound && !exchange.error ? 404 : undefined;
}
