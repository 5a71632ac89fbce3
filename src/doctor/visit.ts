import { RULED_CLIENTS } from "../clients/known.ts";
import type { ClientConfig } from "../clients/types.ts";
import { type ConnectOptions, connect } from "../connect/connect.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { ConnectError } from "../connect/errors.ts";
import { walkPages } from "../connect/pages.ts";
import type { JsonObject } from "../system/json.ts";
import type { Environment } from "../system/process/environment.ts";
import { VERSION } from "../system/self.ts";
import { messageOf } from "../system/user-error.ts";
import { valueAt } from "../system/value-at.ts";
import { clip, count, plural } from "../system/words.ts";
import { estimatedTokens, footprintOf } from "../toolset/footprint.ts";
import { type EraListed, type Eras, listedTools } from "../toolset/listed-server.ts";
import { MODERN_PROTOCOL } from "../toolset/protocols.ts";
import { connectFailure, type StartLimit } from "./connect-failure.ts";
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
  /** What it said to a client like this one, as it said it. */
  eras?: Eras;
  findings: EntryFinding[];
}

export interface VisitOptions {
  /** All that the client passes on. */
  env: Environment;
  timeoutMs: number;
  limit?: StartLimit;
}

interface Listing extends EraListed {
  strayLine?: string;
}

type Attempt = Pick<ConnectOptions, "sdk" | "prefer" | "declares" | "strict" | "tolerates">;

/** Starts or reaches a server with each official client in turn, and lists its tools. It calls none. */
export async function visitServer(entry: ServerEntry, client: ClientConfig, options: VisitOptions): Promise<Visit> {
  const rules = RULED_CLIENTS.find(({ name }) => name === client.name);
  const likeClient: Attempt = {
    sdk: "v2",
    prefer: rules?.speaksModern === false ? "handshake" : "modern",
    declares: rules?.declares,
    tolerates: client.tolerates ?? [],
  };
  const listings: Listing[] = [];
  const failures: { sdk: Attempt["sdk"]; error: unknown }[] = [];
  for (const attempt of [{ sdk: "v1" } as const, likeClient]) {
    try {
      listings.push(await listTools(entry, { ...attempt, strict: true }, options));
    } catch (error) {
      failures.push({ sdk: attempt.sdk, error });
      // The other SDK would fail in the same way, after the same wait.
      if (error instanceof ConnectError && ["start", "timeout", "unreachable"].includes(error.kind) && !error.status)
        break;
    }
  }
  // What both SDKs refuse, a client that is built on neither may take. Its measured rules tell.
  const wasRefused =
    listings.length === 0 &&
    failures.every(({ error }) => !(error instanceof ConnectError) || error.kind === "refused");
  const mayTake = wasRefused && (rules?.basis.kind === "measured" || client.tolerates !== undefined);
  const listing =
    listings.at(-1) ?? (mayTake ? await listTools(entry, likeClient, options).catch(() => undefined) : undefined);
  const [failure] = failures;
  if (!listing) {
    const works = (other: ServerEntry): Promise<boolean> =>
      listTools(other, { sdk: "v2", prefer: "handshake" }, options).then(
        () => true,
        () => false,
      );
    return { findings: [await connectFailure(failure?.error, entry, client, { ...options, works })] };
  }

  const findings: EntryFinding[] = [];
  const warning = (code: string, message: string): number => findings.push({ severity: "warning", code, message });
  if (failure) {
    const who = listings.length > 0 ? "Only one official client can" : "Neither official client can";
    warning("one_sdk_fails", `${who} use it. With ${SDK_TITLES[failure.sdk]}: ${messageOf(failure.error)}`);
  }
  const { strayLine, ...era } = listing;
  if (strayLine !== undefined) {
    warning(
      "stray_stdout",
      `It prints ${JSON.stringify(clip(strayLine, 80))} on stdout, which is for JSON-RPC alone. Log to stderr.`,
    );
  }
  const eras = era.protocol === MODERN_PROTOCOL ? { modern: era } : { handshake: era };
  const tools = listedTools({ key: "", ...eras }, true);
  const firstPage = tools.filter(({ page }) => page === 0).length;
  if (client.firstPageOnly && firstPage < tools.length) {
    warning(
      "first_page_only",
      `${client.title} reads only the first page of tools: ${count(firstPage)} of ${count(tools.length)}.`,
    );
  }
  if (tools.length > 0 && !valueAt(era.opening, ["capabilities", "tools"]) && rules?.basis.kind !== "measured") {
    warning(
      "no_tools_capability",
      `It has ${plural(tools.length, "tool")} but does not declare the tools capability, so a client need not ask for them.`,
    );
  }
  const protocol = (listings[0] ?? listing).protocol;
  return {
    measured: measure(
      protocol,
      era.pages.length,
      tools.map(({ definition }) => definition),
    ),
    eras,
    findings,
  };
}

async function listTools(entry: ServerEntry, attempt: Attempt, { env, timeoutMs }: VisitOptions): Promise<Listing> {
  let strayLine: string | undefined;
  let latest: JsonObject = {};
  const server = await connect(entry, {
    ...attempt,
    env,
    timeoutMs,
    clientInfo: { name: "mcp-rig-doctor", version: VERSION },
    onStrayLine: (line) => {
      strayLine ??= line;
    },
    onResult: (result) => {
      latest = result;
    },
  });
  const [opening, pages]: [JsonObject, JsonObject[]] = [latest, []];
  try {
    for await (const _ of walkPages(server, "tools")) pages.push(latest);
  } catch (error) {
    // A server that declares no tools is asked in case it forgot to, and need not answer.
    if (server.capabilities.tools) throw error;
  } finally {
    await server.close();
  }
  return { protocol: server.protocol, opening, pages, strayLine };
}

function measure(protocol: string, pages: number, definitions: readonly JsonObject[]): Measured {
  const footprint = footprintOf(definitions);
  const sizes = definitions.map((definition) => {
    const text = JSON.stringify(definition);
    return { name: String(definition.name), bytes: Buffer.byteLength(text), est_tokens: estimatedTokens(text) };
  });
  return {
    protocol,
    tools: footprint.count,
    pages,
    bytes: footprint.bytes,
    est_tokens: estimatedTokens(footprint),
    heaviest: sizes.sort((a, b) => b.bytes - a.bytes).slice(0, HEAVIEST),
  };
}
