/** An error stops a server or its tools from working. A warning may, depending on something that we cannot see. */
export type Severity = "error" | "warning";

export interface ConfigFinding {
  severity: Severity;
  /** Stable, for scripts. */
  code: string;
  /** The cause and the fix. */
  message: string;
  server?: string;
  line?: number;
  column?: number;
}

/** A finding in one server's settings, before its place in the file is known. */
export interface EntryFinding extends Pick<ConfigFinding, "severity" | "code" | "message"> {
  /** The path to the value, relative to the entry. */
  at?: readonly PropertyKey[];
}
