import type { ServerEntry } from "./entry.ts";
import type { EntryTransport, TransportOptions } from "./transport.ts";

/** A transport for an entry whose variables are filled in. It is not yet started. */
export async function openTransport(entry: ServerEntry, options: TransportOptions = {}): Promise<EntryTransport> {
  if ("command" in entry) return (await import("./stdio-transport.ts")).stdioTransport(entry, options);
  return (await import("./http-transport.ts")).httpTransport(entry, options);
}
