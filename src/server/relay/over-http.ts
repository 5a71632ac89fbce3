import { isSessionLost } from "../../connect/errors.ts";
import { claimedProtocol, idKey, isReply, isRequest, type RpcMessage, type RpcRequest } from "../../connect/message.ts";
import type { EntryTransport, SendOptions } from "../../connect/transport.ts";
import { isObject } from "../../system/json.ts";

export type Relayed = Pick<EntryTransport, "send" | "onmessage">;

const OWN_HANDSHAKE_ID = "mcp-rig-new-session";

/**
 * Does for a stdio client what an HTTP session asks of a client: it keeps the order of the handshake, names the
 * revision agreed on, and opens a new session when the server has forgotten ours.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
 */
export function overHttp(server: EntryTransport, onNewSession: () => void): Relayed {
  let handshake: RpcRequest | undefined;
  /** Requests over HTTP overtake each other, so each waits for the part of the handshake that came before it. */
  let settled: Promise<unknown> = Promise.resolve();

  server.onmessage = (message, text) => {
    const id = isReply(message) ? idKey(message.id) : undefined;
    const result = "result" in message && isObject(message.result) ? message.result : {};
    const isHandshake = id === idKey(handshake?.id) || id === OWN_HANDSHAKE_ID;
    if (isHandshake && typeof result.protocolVersion === "string") server.setProtocolVersion?.(result.protocolVersion);
    if (id !== OWN_HANDSHAKE_ID) relayed.onmessage?.(message, text);
  };

  async function sendInSession(message: RpcMessage, options?: SendOptions): Promise<void> {
    const before = settled;
    await before;
    try {
      await server.send(message, options);
    } catch (error) {
      if (!handshake || !server.sessionId || !isRequest(message) || !isSessionLost(error)) throw error;
      if (settled === before) settled = renewSession(handshake).catch(() => {});
      await settled;
      await server.send(message, options);
    }
  }

  async function renewSession(original: RpcRequest): Promise<void> {
    onNewSession();
    await server.send({ ...original, id: OWN_HANDSHAKE_ID });
    await server.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  }

  const relayed: Relayed = {
    async send(message, options) {
      // The server may be waiting for a reply before it answers the handshake.
      if (isReply(message) || claimedProtocol(message)) return server.send(message, options);
      if (message.method !== "initialize" && message.method !== "notifications/initialized")
        return sendInSession(message, options);
      if (isRequest(message)) handshake = message;
      const sent = settled.then(() => server.send(message, options));
      settled = sent.catch(() => {});
      return sent;
    },
  };
  return relayed;
}
