import type { Environment } from "../system/process/environment.ts";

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

/** What we know of running one client with no account, against the scripted model. */
export interface Client {
  name: string;
  title: string;
  /** The name of its executable. */
  program: string;
  invoke(task: Task): Invocation;
  /** The arguments that sign in to an HTTP server before a run, for a client that has such a command. */
  signIn?(server: string): string[];
}

/** Stands where a model API's key would. */
export const MADE_UP_KEY = "made-up-key-of-mcp-rig";

/** The servers of a task, each in the form that one client's config wants. */
export function mapServers<T>({ servers }: Task, entryOf: (server: ServerAddress) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(servers).map(([key, server]) => [key, entryOf(server)]));
}
