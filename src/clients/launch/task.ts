import type { Environment } from "../../system/process/environment.ts";

/** An MCP server, as a client is told of it. */
export type ServerAddress = { command: string; args: readonly string[] } | { url: string };

/** One headless run of a client. */
export interface Task {
  /** The client's new home folder. */
  home: string;
  /** The scripted model, as `http://127.0.0.1:PORT`. */
  modelUrl: string;
  model?: string;
  prompt: string;
  servers: Record<string, ServerAddress>;
  /** Sets the client's own limit on one tool call. */
  toolTimeoutMs?: number;
}

export interface Invocation {
  args: string[];
  env: Environment;
  /** Files to write first, by their paths inside the home folder. */
  files: Record<string, string>;
}

/** The API key that clients are given. The scripted model accepts any. */
export const MADE_UP_KEY = "made-up-key-of-mcp-rig";

/** The servers of a task, each in the form that one client's config wants. */
export function mapServers<T>({ servers }: Task, toEntry: (server: ServerAddress) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(servers).map(([key, server]) => [key, toEntry(server)]));
}
