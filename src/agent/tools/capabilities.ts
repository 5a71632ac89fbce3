import { type Connected, connect } from "../../connect/connect.ts";
import { type ListKind, listAll } from "../../connect/pages.ts";
import { hideKnownSecrets } from "../../secrets/command.ts";
import { mapConcurrently } from "../../system/concurrency.ts";
import type { JsonObject } from "../../system/json.ts";
import { messageOf } from "../../system/user-error.ts";
import { clip, count } from "../../system/words.ts";
import type { Resolver } from "../registry/resolver.ts";
import { TIMEOUTS } from "../timeouts.ts";

export interface Capabilities {
  name: string;
  description?: string;
  /** Names, and for resources addresses. A kind that the server does not offer is absent. */
  capabilities?: { tools?: string[]; resources?: string[]; prompts?: string[] };
  toolDescriptions?: Record<string, string>;
  serverInfo?: unknown;
  instructions?: string;
  error?: string;
}

const AT_ONCE = 8;
const KINDS = ["tools", "resources", "prompts"] as const satisfies readonly ListKind[];

/** Starts or calls each trusted server, asks what it offers, and ends it again. */
export async function askServers(
  resolver: Resolver,
  names: readonly string[],
  cancel: AbortSignal,
): Promise<Capabilities[]> {
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(TIMEOUTS.command)]);
  const answers = await mapConcurrently([...new Set(names)], AT_ONCE, (name) => askServer(resolver, name, signal));
  cancel.throwIfAborted();
  return answers;
}

async function askServer({ trusted, resolve }: Resolver, name: string, signal: AbortSignal): Promise<Capabilities> {
  const launchable = await resolve(name);
  const description = trusted.servers.find((server) => server.name === name)?.description;
  if ("error" in launchable) return { name, description, error: launchable.error };
  let server: Connected | undefined;
  try {
    signal.throwIfAborted();
    server = await connect(launchable.entry, { sdk: "v2", prefer: "handshake", timeoutMs: TIMEOUTS.command, signal });
    const lists: Partial<Record<ListKind, JsonObject[]>> = {};
    for (const kind of KINDS)
      if (server.capabilities[kind]) lists[kind] = (await listAll(server, kind, { signal })).items;
    const summaries = lists.tools?.map((tool) => [
      String(tool.name),
      clip(hideKnownSecrets(String(tool.description ?? "")), 160),
    ]);
    return {
      name,
      description,
      capabilities: hideKnownSecrets({
        tools: lists.tools?.map((tool) => String(tool.name)),
        resources: lists.resources?.map((resource) => String(resource.uri)),
        prompts: lists.prompts?.map((prompt) => String(prompt.name)),
      }),
      ...hideKnownSecrets({
        toolDescriptions: summaries && Object.fromEntries(summaries),
        serverInfo: server.server,
        instructions: server.instructions,
      }),
    };
  } catch (error) {
    const late = `It did not answer within ${count(TIMEOUTS.command)} ms. If it is still being downloaded, ask again.`;
    return { name, description, error: signal.aborted ? late : hideKnownSecrets(messageOf(error)) };
  } finally {
    await server?.close();
  }
}
