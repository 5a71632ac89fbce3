import type { ClientConfig } from "../clients/types.ts";
import { type ConnectOptions, connect } from "../connect/connect.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { ConnectError } from "../connect/errors.ts";
import { walkPages } from "../connect/pages.ts";
import type { JsonObject } from "../system/json.ts";
import { VERSION } from "../system/self.ts";
import { messageOf } from "../system/user-error.ts";
import { clip, count } from "../system/words.ts";
import { estimatedTokens, footprintOf } from "../toolset/footprint.ts";
import type { EntryFinding } from "./finding.ts";

const HEAVIEST = 3;
const SDK_TITLES = { v1: "SDK 1.x", v2: "SDK 2.x" } as const;

/** What a server's tools cost. */
export interface Measured {
  protocol: string;
  tools: number;
  pages: number;
  bytes: number;
  est_tokens: number;
  heaviest: { name: string; bytes: number; est_tokens: number }[];
}

export interface Visit {
  measured?: Measured;
  toolNames: string[];
  findings: EntryFinding[];
}

interface Listing {
  protocol: string;
  pages: JsonObject[][];
  strayLine: string | undefined;
}

/** Starts or reaches a server with each official client in turn, and lists its tools. It calls none. */
export async function visitServer(entry: ServerEntry, client: ClientConfig, timeoutMs: number): Promise<Visit> {
  const listings: Listing[] = [];
  const failures: { sdk: ConnectOptions["sdk"]; error: unknown }[] = [];
  for (const sdk of ["v1", "v2"] as const) {
    try {
      listings.push(await listTools(entry, sdk, timeoutMs));
    } catch (error) {
      failures.push({ sdk, error });
      // The other SDK would fail in the same way, after the same wait.
      if (error instanceof ConnectError && ["start", "timeout", "unreachable"].includes(error.kind) && !error.status)
        break;
    }
  }

  const [listing] = listings;
  const [failure] = failures;
  if (!listing) return { toolNames: [], findings: [connectFailure(failure?.error, client)] };
  const findings: EntryFinding[] = [];
  const warning = (code: string, message: string): number => findings.push({ severity: "warning", code, message });
  if (failure) {
    warning(
      "one_sdk_fails",
      `Only one official client can use it. With ${SDK_TITLES[failure.sdk]}: ${messageOf(failure.error)}`,
    );
  }
  if (listing.strayLine !== undefined) {
    warning(
      "stray_stdout",
      `It prints ${JSON.stringify(clip(listing.strayLine, 80))} on stdout, which is for JSON-RPC alone. Log to stderr.`,
    );
  }
  const definitions = listing.pages.flat();
  const firstPage = listing.pages[0]?.length ?? 0;
  if (client.firstPageOnly && firstPage < definitions.length) {
    warning(
      "first_page_only",
      `${client.title} reads only the first page of tools: ${count(firstPage)} of ${count(definitions.length)}.`,
    );
  }
  return { measured: measure(listing, definitions), toolNames: definitions.map(({ name }) => String(name)), findings };
}

function connectFailure(error: unknown, client: ClientConfig): EntryFinding {
  if (error instanceof ConnectError && error.status === 401) {
    const message = `It wants a sign-in (HTTP 401), and doctor cannot use one that ${client.title} has stored.`;
    return { severity: "warning", code: "needs_sign_in", message };
  }
  return { severity: "error", code: "connect_failed", message: messageOf(error) };
}

async function listTools(entry: ServerEntry, sdk: ConnectOptions["sdk"], timeoutMs: number): Promise<Listing> {
  let strayLine: string | undefined;
  const server = await connect(entry, {
    sdk,
    timeoutMs,
    strict: true,
    clientInfo: { name: "mcp-rig-doctor", version: VERSION },
    onStrayLine: (line) => {
      strayLine ??= line;
    },
  });
  try {
    const pages: JsonObject[][] = [];
    if (server.capabilities.tools) for await (const page of walkPages(server, "tools")) pages.push(page);
    return { protocol: server.protocol, pages, strayLine };
  } finally {
    await server.close();
  }
}

function measure({ protocol, pages }: Listing, definitions: readonly JsonObject[]): Measured {
  const footprint = footprintOf(definitions);
  const sizes = definitions.map((definition) => {
    const text = JSON.stringify(definition);
    return { name: String(definition.name), bytes: Buffer.byteLength(text), est_tokens: estimatedTokens(text) };
  });
  return {
    protocol,
    tools: footprint.count,
    pages: pages.length,
    bytes: footprint.bytes,
    est_tokens: estimatedTokens(footprint),
    heaviest: sizes.sort((a, b) => b.bytes - a.bytes).slice(0, HEAVIEST),
  };
}
