/** The revision that opens with `server/discover` and has no handshake. */
export const MODERN_PROTOCOL = "2026-07-28";

/** The revisions that open with `initialize`, newest first. */
export const HANDSHAKE_PROTOCOLS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"] as const;

export const PROTOCOLS = [MODERN_PROTOCOL, ...HANDSHAKE_PROTOCOLS] as const;

export function handshakeProtocols(protocols: readonly string[]): string[] {
  return protocols.filter((protocol) => protocol !== MODERN_PROTOCOL);
}

/** Slips in a reply that some clients take: `"error": null` beside a result or the reverse, and a key of the server's own. */
export const REPLY_SLIPS = ["null-twin", "extra-key"] as const;
export type ReplySlip = (typeof REPLY_SLIPS)[number];

/** Least severe first. https://modelcontextprotocol.io/specification/2025-11-25/server/utilities/logging#log-levels */
export const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"] as const;
