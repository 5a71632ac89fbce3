/** A server to start. It gets a minimal environment plus `env`. */
export interface StdioEntry {
  command: string;
  args?: readonly string[];
  env?: Readonly<Record<string, string>>;
  cwd?: string;
}

/** A server to reach. Without `type`, Streamable HTTP is tried first and the older SSE transport second. */
export interface HttpEntry {
  url: string;
  type?: "http" | "sse";
  headers?: Readonly<Record<string, string>>;
}

export type ServerEntry = StdioEntry | HttpEntry;

/** The command, or the address without its credentials and query, for messages. */
export function describeEntry(entry: ServerEntry): string {
  return "command" in entry ? entry.command : entry.url.replace(/\/\/[^/]*@/, "//").replace(/[?#].*$/s, "");
}
