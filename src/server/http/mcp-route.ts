import { isJsonContentType } from "@modelcontextprotocol/server";
import { claimedProtocol, isRequest } from "../../connect/message.ts";
import { INVALID_REQUEST, METHOD_NOT_FOUND } from "../../toolset/errors.ts";
import { MODERN_PROTOCOL } from "../../toolset/protocols.ts";
import { Refusal } from "../rpc/envelope.ts";
import { messagesIn } from "./body.ts";
import { classify } from "./modern-checks.ts";
import { refuse, sessionNotFound, TRANSPORT_ERROR } from "./responses.ts";
import type { Inbound, Site } from "./site.ts";
import type { Stateless } from "./stateless.ts";
import { openStreamable } from "./streamable.ts";

/** https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#protocol-version-header */
const ASSUMED_PROTOCOL = "2025-03-26";

/** Sends a request for `/mcp` to the era and the session that it belongs to. */
export function serveMcp(site: Site, stateless: Stateless, inbound: Inbound): Response | Promise<Response> {
  const { service, options, sessions } = site;
  const { headers } = inbound.request;
  const messages = messagesIn(inbound.body);
  const protocol = headers.get("mcp-protocol-version") ?? ASSUMED_PROTOCOL;
  const offersHandshake = service.handshakeProtocols.length > 0;
  const mayBeModern = protocol >= "2026" || messages.some((message) => claimedProtocol(message) !== undefined);
  if (!offersHandshake || (mayBeModern && service.protocols.includes(MODERN_PROTOCOL))) {
    const era = classify(inbound);
    if (!offersHandshake || era.kind !== "legacy")
      return wrongContentType(site, inbound) ?? stateless.modern(inbound, era);
  }

  const first = messages.find(isRequest);
  const opens = messages.some((message) => isRequest(message) && message.method === "initialize");
  if (first?.method === "server/discover")
    return refuse(404, new Refusal(METHOD_NOT_FOUND, "Method not found", first.id));
  if (options.agentcore && first && !opens && !service.protocols.includes(protocol)) {
    return refuse(400, new Refusal(INVALID_REQUEST, `Unsupported MCP protocol version: ${protocol}`, first.id));
  }
  if (options.stateless && inbound.request.method !== "POST") {
    inbound.trace.explained = true; // Clients ask for a stream as a matter of course, and 405 is the proper no.
    return refuse(405, "This server keeps no sessions, so it takes only POST.", { allow: "POST" });
  }
  if (options.stateless) return handshakeRefusal(site, inbound, opens) ?? stateless.handshake(inbound, opens);

  const sessionId = headers.get("mcp-session-id");
  if (sessionId !== null) {
    const client = sessions.use(sessionId);
    if (client?.transport !== "streamable" || client.user !== inbound.user) return sessionNotFound();
    inbound.trace.emit = client.emit;
    if (opens) return refuse(400, new Refusal(INVALID_REQUEST, "Invalid Request: Server already initialized"));
    return handshakeRefusal(site, inbound, opens) ?? client.handle(inbound);
  }
  if (opens) return handshakeRefusal(site, inbound, opens) ?? openStreamable(site, inbound);
  const reason = "Bad Request: Mcp-Session-Id header is required. Send initialize first.";
  return refuse(400, new Refusal(TRANSPORT_ERROR, reason, first?.id));
}

/** AWS's own examples send no `Accept` header, so its gateway, and our profile of it, look at neither type. */
function wrongContentType({ options }: Site, { request }: Inbound): Response | undefined {
  if (options.agentcore || request.method !== "POST" || isJsonContentType(request.headers.get("content-type"))) return;
  return refuse(415, "Unsupported Media Type: Content-Type must be application/json");
}

/**
 * Refuses a handshake-era request whose headers break the specification, in the words of the SDK's own transport.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#streamable-http
 */
function handshakeRefusal(site: Site, inbound: Inbound, opens: boolean): Response | undefined {
  const { method, headers } = inbound.request;
  const accepts = (type: string): boolean => site.options.agentcore || Boolean(headers.get("accept")?.includes(type));
  if (method === "POST" && !(accepts("application/json") && accepts("text/event-stream"))) {
    return refuse(406, "Not Acceptable: Client must accept both application/json and text/event-stream");
  }
  if (method === "GET" && !accepts("text/event-stream")) {
    return refuse(406, "Not Acceptable: Client must accept text/event-stream");
  }
  return wrongContentType(site, inbound) ?? (opens ? crowdedOpening(inbound) : wrongProtocol(site, inbound));
}

function crowdedOpening({ body }: Inbound): Response | undefined {
  if (messagesIn(body).length === 1) return undefined;
  return refuse(400, new Refusal(INVALID_REQUEST, "Invalid Request: Only one initialization request is allowed"));
}

function wrongProtocol({ service }: Site, { request }: Inbound): Response | undefined {
  const protocol = request.headers.get("mcp-protocol-version");
  const offered = service.handshakeProtocols;
  if (protocol === null || offered.includes(protocol)) return undefined;
  return refuse(
    400,
    `Bad Request: Unsupported protocol version: ${protocol} (supported versions: ${offered.join(", ")})`,
  );
}
