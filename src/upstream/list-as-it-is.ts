import { type ConnectOptions, connect } from "../connect/connect.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { ConnectError } from "../connect/errors.ts";
import { listAll } from "../connect/pages.ts";
import { commandSecrets as secrets } from "../secrets/command.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { count } from "../system/words.ts";
import { METHOD_NOT_FOUND, RpcError } from "../toolset/errors.ts";
import { CAPABILITIES, type Capability, type EraListed, type Eras, listedTools } from "../toolset/listed-server.ts";
import { HANDSHAKE_PROTOCOLS, MODERN_PROTOCOL } from "../toolset/protocols.ts";
import { asConnectError } from "./listings.ts";
import { scrubDefinition } from "./scrub.ts";

const MOST_PAGES = 10_000;

export interface ListingOptions {
  /** For each answer. The whole listing gets twice that. */
  timeoutMs: number;
  /** Hears that the server's second era could not be listed. */
  note(loss: string): void;
}

/**
 * What a server says in each era that it speaks, with nothing changed but its secrets and cursors. It calls no tool.
 * A connection keeps to one era and one set of capabilities, so a stdio server is started twice, in turn, and more often
 * if those two listings differ. Throws `ConnectError`.
 */
export async function listAsItIs(entry: ServerEntry, { timeoutMs, note }: ListingOptions): Promise<Eras> {
  const list = (
    prefer: ConnectOptions["prefer"],
    declares: readonly Capability[],
    openingMs = timeoutMs,
  ): Promise<EraListed> => listEra(entry, { prefer, declares, timeoutMs: openingMs }, timeoutMs);
  const startedAt = performance.now();
  const handshake = await list("handshake", CAPABILITIES);
  if (handshake.protocol === MODERN_PROTOCOL) return { modern: handshake };

  // An older server may never answer `server/discover`. Half of this deadline is spent on finding that out.
  const patienceMs = Math.min(timeoutMs, 6 * (performance.now() - startedAt) + 4000);
  const lackedBy = (era: EraListed): string[] => {
    const has = new Set(namesIn(era));
    return namesIn(handshake).filter((name) => !has.has(name));
  };
  try {
    // A server that lacks the newest handshake revision is older than 2026-07-28.
    const plain = await list(handshake.protocol === HANDSHAKE_PROTOCOLS[0] ? "modern" : "handshake", [], patienceMs);
    const isModern = plain.protocol === MODERN_PROTOCOL;
    if (lackedBy(plain).length === 0) return { handshake, ...(isModern && { modern: plain }) };
    const modern = isModern && { modern: await list("modern", CAPABILITIES) };
    const roots = lackedBy(await list("handshake", ["elicitation"]));
    const elicitation = lackedBy(await list("handshake", ["roots"]));
    return { handshake, ...modern, needs: { roots, elicitation } };
  } catch (error) {
    if (!(error instanceof ConnectError)) throw error;
    note(`Only its listing for a handshake client with roots and elicitation is known. For another: ${error.reason}`);
    return { handshake };
  }
}

function namesIn(handshake: EraListed): string[] {
  return listedTools({ key: "", handshake }, false).map(({ name }) => name);
}

async function listEra(
  entry: ServerEntry,
  opening: Pick<ConnectOptions, "prefer" | "declares" | "timeoutMs">,
  timeoutMs: number,
): Promise<EraListed> {
  let latest: JsonObject = {};
  const onResult = (result: JsonObject): void => {
    latest = result;
  };

  const server = await connect(entry, { sdk: "v2", ...opening, onResult });
  const era = { protocol: server.protocol, opening: secrets.hideKnown(latest), pages: [] as JsonObject[] };
  const endsAt = performance.now() + 2 * timeoutMs;
  async function request(method: string, params?: JsonObject): Promise<JsonObject> {
    if (era.pages.length >= MOST_PAGES || performance.now() > endsAt) {
      throw new ConnectError("refused", `The server's ${method} had not ended after ${count(era.pages.length)} pages.`);
    }
    await server.request(method, params, { timeoutMs });
    era.pages.push(scrubPage(latest, era.pages.length));
    return latest;
  }
  await listAll({ request }, "tools")
    .catch((error: unknown) => {
      if (!(error instanceof RpcError)) throw error;
      if (era.pages.length === 0 && (error.code === METHOD_NOT_FOUND || !server.capabilities.tools)) return;
      throw asConnectError(error);
    })
    .finally(server.close);
  return era;
}

/** A cursor may hold a secret, and differs from run to run, so each is replaced by the number of its page. */
function scrubPage(page: JsonObject, at: number): JsonObject {
  const { tools, nextCursor } = page;
  const scrub = (tool: unknown): unknown => (isObject(tool) ? scrubDefinition(tool, secrets) : secrets.hideKnown(tool));
  return {
    ...secrets.hideKnown({ ...page, tools: null }),
    tools: Array.isArray(tools) ? tools.map(scrub) : secrets.hideKnown(tools),
    ...(typeof nextCursor === "string" && nextCursor !== "" && { nextCursor: String(at + 1) }),
  };
}
