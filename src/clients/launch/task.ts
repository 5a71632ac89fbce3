import type { Environment } from "../../system/process/environment.ts";
import type { ApiName } from "../../toolset/treatment.ts";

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

/** Another command in a run's home and environment. Without `command`, its program is the client's own. */
export interface Step {
  command?: string;
  args: string[];
}

export interface Invocation {
  args: string[];
  env: Environment;
  /** Files to write first, by their paths inside the home folder. */
  files: Record<string, string>;
  /** Commands to run once the files are written. */
  setup?: Step[];
  /** Signs in to the first server, for a client that has such a command. */
  signIn?: Step;
  /** Prints the client's version. */
  version?: Step;
}

/** The API key that clients are given. The scripted model accepts any. */
export const MADE_UP_KEY = "made-up-key-of-mcp-rig";

/** The variables from which an API's SDK takes its address and key, or those of all three SDKs. */
export function apiVariables(modelUrl: string, api?: ApiName): Environment {
  const anthropic = { ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: MADE_UP_KEY };
  const openai = { OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_API_KEY: MADE_UP_KEY };
  const gemini = { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: MADE_UP_KEY };
  return api ? { anthropic, chat: openai, responses: openai, gemini }[api] : { ...anthropic, ...openai, ...gemini };
}

/** The servers of a task, each in the form that one client's config wants. */
export function mapServers<T>({ servers }: Task, toEntry: (server: ServerAddress) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(servers).map(([key, server]) => [key, toEntry(server)]));
}
