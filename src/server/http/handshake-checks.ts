import { isJsonContentType } from "@modelcontextprotocol/server";
import { isRequest } from "../../connect/message.ts";
import { INVALID_REQUEST } from "../../toolset/errors.ts";
import { handshakeProtocols } from "../protocols.ts";
import { Refusal } from "../rpc/envelope.ts";
import { messagesIn } from "./body.ts";
import { refuse } from "./responses.ts";
import type { Inbound, Site } from "./site.ts";

export function opensSession({ body }: Inbound): boolean {
  return messagesIn(body).some((message) => isRequest(message) && message.method === "initialize");
}

/** AWS's own examples send no `Accept` header, so its gateway, and our profile of it, look at neither type. */
export function wrongContentType({ options }: Site, { request }: Inbound): Response | undefined {
  if (options.agentcore || request.method !== "POST" || isJsonContentType(request.headers.get("content-type"))) return;
  return refuse(415, "Unsupported Media Type: Content-Type must be application/json");
}

/**
 * Refuses a handshake-era request whose headers break the specification, in the words of the SDK's own transport.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#streamable-http
 */
export function handshakeRefusal(site: Site, inbound: Inbound): Response | undefined {
  const { method, headers } = inbound.request;
  const accepts = (type: string): boolean => site.options.agentcore || Boolean(headers.get("accept")?.includes(type));
  if (method === "POST" && !(accepts("application/json") && accepts("text/event-stream"))) {
    return refuse(406, "Not Acceptable: Client must accept both application/json and text/event-stream");
  }
  if (method === "GET" && !accepts("text/event-stream")) {
    return refuse(406, "Not Acceptable: Client must accept text/event-stream");
  }
  return (
    wrongContentType(site, inbound) ?? (opensSession(inbound) ? crowdedOpening(inbound) : wrongProtocol(site, inbound))
  );
}

function crowdedOpening({ body }: Inbound): Response | undefined {
  if (messagesIn(body).length === 1) return undefined;
  return refuse(400, new Refusal(INVALID_REQUEST, "Invalid Request: Only one initialization request is allowed"));
}

function wrongProtocol({ service }: Site, { request }: Inbound): Response | undefined {
  const protocol = request.headers.get("mcp-protocol-version");
  const offered = handshakeProtocols(service.protocols);
  if (protocol === null || offered.includes(protocol)) return undefined;
  return refuse(
    400,
    `Bad Request: Unsupported protocol version: ${protocol} (supported versions: ${offered.join(", ")})`,
  );
}
