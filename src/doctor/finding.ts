import type { Flaw } from "../clients/reading/types.ts";

export interface ConfigFinding extends Omit<Flaw, "at" | "stopsAll"> {
  server?: string;
  line?: number;
  column?: number;
  /** Every tool concerned, of which the message names a few. */
  tools?: string[];
  /** The rule of `lint` behind it. */
  rule?: string;
}

/** A finding in one server's settings, before its place in the file is known. */
export type EntryFinding = Flaw & Pick<ConfigFinding, "tools" | "rule">;

/** The message, after its line and its server. */
export function findingText({ line, server, message }: ConfigFinding): string {
  const place = [line !== undefined && `line ${line}`, server].filter(Boolean).join(", ");
  return `${place && `${place}: `}${message}`;
}
