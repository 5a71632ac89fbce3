/** Starts each server once before it moves: its tools decide which rules it needs, and one that fails must stay in sight. */
import { basename, resolve, sep } from "node:path";
import { inheritedBehindFront, passedUnasked, readEntry } from "../../client-config/read-entry.ts";
import { NEEDS_SIGN_IN } from "../../clients/guards/obstacles.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import { connect } from "../../connect/connect.ts";
import type { HttpEntry, ServerEntry } from "../../connect/entry.ts";
import { ConnectError } from "../../connect/errors.ts";
import { listAll } from "../../connect/pages.ts";
import { pathText } from "../../data/issues.ts";
import type { JsonObject } from "../../system/json.ts";
import { RpcError } from "../../toolset/errors.ts";
import { CAPABILITIES, type EraListed } from "../../toolset/listed-server.ts";
import { deadlinesFrom } from "../../upstream/deadlines.ts";

export const LONGEST_START_MS = 120_000;
const OFFERS_SIGN_IN = "It offers a sign-in, which only the client can do, and its entry has no key.";

/** `listing` has only the tools that the entry's own filter lets through. */
export type Surveyed = { listing: EraListed } | { reason: string };

/** The variables that an editor fills in for servers in this folder, beside the user's. */
export function environmentIn(folder: string): NodeJS.ProcessEnv {
  return { workspaceFolder: folder, workspaceFolderBasename: basename(folder), pathSeparator: sep, ...process.env };
}

export async function survey(written: unknown, { client, path }: ConfigTarget, folder: string): Promise<Surveyed> {
  const dialect = { client, config: path, exact: true };
  const inherited = inheritedBehindFront([], dialect, passedUnasked(dialect, process.env));
  const read = readEntry(written, { ...dialect, env: environmentIn(folder), inherited });
  if ("issues" in read)
    return { reason: read.issues.map(({ path, message }) => `${pathText(path) || "It"} ${message}`).join(" ") };
  const { entry, offers, startMs = 0 } = read.data;
  try {
    const placed = "url" in entry ? entry : { ...entry, cwd: resolve(folder, entry.cwd ?? ".") };
    const listing = await listingOf(
      placed,
      Math.max(Math.min(startMs, LONGEST_START_MS), deadlinesFrom(process.env).answerMs),
      offers,
    );
    return "url" in entry && (await offersSignIn(entry)) ? { reason: OFFERS_SIGN_IN } : { listing };
  } catch (error) {
    if (error instanceof RpcError) return { reason: `It does not list its tools: ${error.message}` };
    if (!(error instanceof ConnectError)) throw error;
    return {
      reason:
        error.status === 401 || error.status === 403
          ? `${NEEDS_SIGN_IN} (HTTP ${error.status})`
          : error.message.replace(/\s*\n\s*/g, " "),
    };
  }
}

/** A server's opening and its tools on one page, as it gives them to a client that declares all that the front can. */
export async function listingOf(
  entry: ServerEntry,
  timeoutMs: number,
  offers?: (tool: string) => boolean,
): Promise<EraListed> {
  let latest: JsonObject = {};
  const onResult = (result: JsonObject): void => {
    latest = result;
  };
  const server = await connect(entry, { sdk: "v2", prefer: "handshake", declares: CAPABILITIES, timeoutMs, onResult });
  const opening = latest;
  try {
    const { items } = server.capabilities.tools ? await listAll(server, "tools") : { items: [] };
    const tools = items.filter(({ name }) => typeof name === "string" && (offers?.(name) ?? true));
    return { protocol: server.protocol, opening, pages: [{ tools }] };
  } finally {
    await server.close();
  }
}

/**
 * A server may list its tools to anyone, and want a sign-in only for calls. It then says so at a well-known address.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/authorization#protected-resource-metadata-discovery-requirements
 */
async function offersSignIn({ url, headers = {} }: HttpEntry): Promise<boolean> {
  const { origin, pathname, username, search } = new URL(url);
  if (username || search || Object.keys(headers).some((name) => /auth|key|token/i.test(name))) return false;
  const isThere = async (path: string): Promise<boolean> => {
    const address = `${origin}/.well-known/oauth-protected-resource${path}`;
    const response = await fetch(address, { redirect: "error", signal: AbortSignal.timeout(5000) });
    return response.ok && (await response.text()).includes('"authorization_servers"');
  };
  return (await Promise.all([pathname, ""].map((path) => isThere(path).catch(() => false)))).includes(true);
}
