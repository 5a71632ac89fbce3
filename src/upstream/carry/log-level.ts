import type { LoggingLevel } from "@modelcontextprotocol/client";
import type { Connected } from "../../connect/connect.ts";
import { LOG_LEVELS, MODERN_PROTOCOL } from "../../toolset/protocols.ts";
import type { Call, Guest } from "./callers.ts";

const RANKS = new Map<unknown, number>(LOG_LEVELS.map((level, rank) => [level, rank]));
const rankOf = (level: unknown): number => RANKS.get(level) ?? 0;

const told = new WeakMap<Connected, LoggingLevel>();

/** The level that a call's client wants. A handshake client that has named none takes whatever comes. */
export function levelOf({ guest, context }: Call): LoggingLevel | "off" {
  return context.carrier?.logLevel ?? guest.logLevel ?? "debug";
}

export function passes(level: unknown, wanted: LoggingLevel | "off"): boolean {
  return wanted !== "off" && rankOf(level) >= rankOf(wanted);
}

/** Sets a handshake server to the lowest level that any of its clients wants. Each still gets only what it asked for. */
export function setLevel(server: Connected | undefined, guests: ReadonlySet<Guest>): Promise<unknown> | undefined {
  if (!server?.capabilities.logging || server.protocol >= MODERN_PROTOCOL) return undefined;
  if (![...guests].some(({ logLevel }) => logLevel)) return undefined;
  const wanted = [...guests].map(({ logLevel, peer }) => logLevel ?? (peer.isModern ? undefined : "info"));
  const level = LOG_LEVELS.find((each) => wanted.includes(each));
  if (!level || told.get(server) === level) return undefined;
  told.set(server, level);
  // One that refuses goes on at its own level.
  return server.request("logging/setLevel", { level }, { timeoutMs: 2000 }).catch(() => {});
}
