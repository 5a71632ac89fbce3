import { claimedProtocol, isRequest } from "../../connect/message.ts";
import { INVALID_REQUEST, METHOD_NOT_FOUND } from "../../toolset/errors.ts";
import { handshakeProtocols, MODERN_PROTOCOL } from "../protocols.ts";
import { Refusal } from "../rpc/envelope.ts";
import { messagesIn } from "./body.ts";
import { opensSession } from "./handshake-checks.ts";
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
  const offersHandshake = handshakeProtocols(service.protocols).length > 0;
  const mayBeModern = protocol >= "2026" || messages.some((message) => claimedProtocol(message) !== undefined);
  if (!offersHandshake || (mayBeModern && service.protocols.includes(MODERN_PROTOCOL))) {
    const era = classify(inbound);
    if (!offersHandshake || era.kind !== "legacy") return stateless.modern(inbound, era);
  }

  const first = messages.find(isRequest);
  const opens = opensSession(inbound);
  if (first?.method === "server/discover")
    return refuse(404, new Refusal(METHOD_NOT_FOUND, "Method not found", first.id));
  if (options.agentcore && first && !opens && !service.protocols.includes(protocol)) {
    return refuse(400, new Refusal(INVALID_REQUEST, `Unsupported MCP protocol version: ${protocol}`, first.id));
  }
  if (options.stateless) return stateless.handshake(inbound);

  const sessionId = headers.get("mcp-session-id");
  if (sessionId !== null) {
    const client = sessions.use(sessionId);
    const isTheirs = client?.transport === "streamable" && client.user === inbound.user;
    return isTheirs ? client.handle(inbound) : sessionNotFound();
  }
  if (opens) return openStreamable(site, inbound);
  const reason = "Bad Request: Mcp-Session-Id header is required. Send initialize first.";
  return refuse(400, new Refusal(TRANSPORT_ERROR, reason, first?.id));
}
