/** Most clients write a command, its `args` and its `env`. opencode writes one list, and `environment`. */
import type { ClientConfig } from "../clients/types.ts";
import { isObject, type JsonObject } from "../system/json.ts";

export interface WrittenLaunch {
  command: unknown;
  args: readonly unknown[];
  env: JsonObject;
}

/** What an entry starts, whichever client wrote it. Nothing is checked. */
export function launchIn(entry: unknown): WrittenLaunch {
  const { command, args, env, environment = env } = isObject(entry) ? entry : {};
  const words: unknown[] = Array.isArray(command) ? command : [command, ...(Array.isArray(args) ? args : [])];
  return { command: words[0], args: words.slice(1), env: isObject(environment) ? environment : {} };
}

/** `entry`, changed to start this. */
export function withLaunch(client: ClientConfig, entry: JsonObject, { command, args, env }: WrittenLaunch): JsonObject {
  const envKey = client.commandAsList ? "environment" : "env";
  const start = client.commandAsList ? { command: [command, ...args] } : { command, args: [...args] };
  const result: JsonObject = { ...entry, ...client.stdioFields, ...start, [envKey]: env };
  const wasEmpty = isObject(entry[envKey]) && Object.keys(entry[envKey]).length === 0;
  if (Object.keys(env).length === 0 && !wasEmpty) delete result[envKey];
  return result;
}
