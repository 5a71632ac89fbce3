import type { ClientConfig } from "../clients/types.ts";
import type { HttpEntry, ServerEntry } from "../connect/entry.ts";
import { ConnectError } from "../connect/errors.ts";
import { messageOf } from "../system/user-error.ts";
import type { EntryFinding } from "./finding.ts";

/** How long the client waits for a server, and how to change that. */
export interface StartLimit {
  ms: number;
  advice?: string;
}

interface Attempted {
  timeoutMs: number;
  limit?: StartLimit;
  /** Tries the server in another way. */
  works(entry: ServerEntry): Promise<boolean>;
}

/** What it means for this client that a server could not be listed. */
export async function connectFailure(
  error: unknown,
  entry: ServerEntry,
  client: ClientConfig,
  { timeoutMs, limit, works }: Attempted,
): Promise<EntryFinding> {
  const { title } = client;
  const failed = (cause?: string): EntryFinding => ({
    severity: "error",
    code: "connect_failed",
    message: [cause, messageOf(error)].filter(Boolean).join(" "),
  });
  if (!(error instanceof ConnectError)) return failed();
  if (error.kind === "timeout" && limit) {
    const waits = `${title} waits ${limit.ms / 1000} s for it`;
    return failed(
      limit.ms <= timeoutMs
        ? `${waits}. ${limit.advice ?? "The entry's own timeout is too short."}`
        : `${waits}, so if it is only slow, raise --timeout.`,
    );
  }
  if ("command" in entry || error.status === undefined) return failed();
  if (error.status === 401) {
    if (Object.keys(entry.headers ?? {}).some((name) => /^authorization$/i.test(name))) {
      return failed("It refuses the entry's Authorization header.");
    }
    const message = `It wants a sign-in (HTTP 401), and doctor cannot use one that ${title} has stored.`;
    return { severity: "warning", code: "needs_sign_in", message };
  }
  if (client.followsRedirects && [307, 308].includes(error.status)) {
    const message = `${title} follows a redirect to another site, but doctor does not. ${error.reason}`;
    return { severity: "warning", code: "redirected", at: ["url"], message };
  }
  const mayBeOther = entry.type !== undefined && [400, 404, 405, 406].includes(error.status);
  const isOther = mayBeOther && (await works({ ...entry, type: entry.type === "sse" ? "http" : "sse" }));
  return failed(isOther ? otherTransport(entry, client) : undefined);
}

function otherTransport({ type }: HttpEntry, { title, lacksSse }: ClientConfig): string {
  if (type === "sse") return 'It speaks Streamable HTTP, not SSE. Write "type": "http".';
  return lacksSse
    ? `It speaks only the older SSE transport, which ${title} lacks. Use its Streamable HTTP address, often /mcp, or put mcp-rig --upstream FILE --passthrough in between.`
    : 'It speaks only the older SSE transport. Give its address as "url", with "type": "sse".';
}
