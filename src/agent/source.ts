import type { Resource } from "@modelcontextprotocol/server";
import { hideKnownSecrets } from "../secrets/command.ts";
import { REDACTED } from "../secrets/values.ts";
import { isObject } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { UnknownToolError } from "../toolset/errors.ts";
import { findTool } from "../toolset/listing.ts";
import { errorResult } from "../toolset/results.ts";
import type { Connection, Source, Toolset } from "../toolset/types.ts";
import { checkArguments } from "../toolset/validate.ts";
import { keepModelKeysSecret } from "./claude/cli.ts";
import { loadSecrets } from "./secrets.ts";
import type { AgentSettings } from "./settings.ts";
import { openSubagent } from "./subagent.ts";
import { AGENT_TOOLS, isToolName } from "./tools/definitions.ts";
import { toolHandlers } from "./tools/handlers.ts";
import { listResources, readResource } from "./tools/resources.ts";

/** Eight tools that hand a task to a Claude Code subagent. Every client of the server shares that one subagent. */
export async function agentSource(settings: AgentSettings): Promise<Source> {
  const connections = new Set<Connection>();
  const calls = new Set<Promise<unknown>>();
  const closing = new AbortController();
  let resources: Resource[] = [];
  let refreshed = Promise.resolve();

  const subagent = openSubagent(settings, (change) => {
    const folder = subagent.store.own();
    const updates = folder ? listResources(folder).map(({ uri }) => ({ resourceUpdated: uri })) : [];
    const changes =
      change === "changed" ? updates : [{ list: "resources" as const, reason: `the subagent was ${change}` }];
    for (const connection of connections) for (const one of changes) connection.notify(one).catch(() => {});
  });
  const handlers = toolHandlers(settings, subagent);
  // Secrets must be known before a call that holds one is logged. An unreadable file is reported later, by the tool.
  const learnSecrets = (): Promise<unknown> => loadSecrets(settings.secretsPath).catch(() => {});
  keepModelKeysSecret(settings);
  await learnSecrets();

  const toolset: Toolset = {
    ready() {
      // One after another, so that requests go on in the order in which they came.
      refreshed = refreshed.then(async () => {
        await learnSecrets();
        const agent = await subagent.store.peek().catch(() => undefined);
        resources = agent ? listResources(agent.folder) : [];
      });
      return refreshed;
    },
    list: () => AGENT_TOOLS,
    async call(name, args, context) {
      const tool = findTool(AGENT_TOOLS, name);
      if (!tool || !isToolName(name)) throw new UnknownToolError(name);
      checkArguments(tool.definition, args);
      const signal = AbortSignal.any([context.signal, closing.signal]);
      const call = handlers[name](args, { ...context, signal });
      calls.add(call);
      try {
        return await call;
      } catch (error) {
        if (error instanceof UserError) return errorResult(hideKnownSecrets(error.message));
        throw error;
      } finally {
        calls.delete(call);
      }
    },
    redact: (_, args) =>
      "server_configs" in args ? { ...args, server_configs: withoutValues(args.server_configs) } : args,
    resources: {
      list: () => resources,
      templates: () => [],
      async read(uri) {
        const content = await readResource(subagent.store, uri);
        return content && { contents: [{ uri, ...content }] };
      },
    },
  };

  return {
    name: "claude-code-agent",
    streams: true,
    size: () => AGENT_TOOLS.length,
    open(connection) {
      connections.add(connection);
      return { ...toolset, close: () => void connections.delete(connection) };
    },
    async close() {
      closing.abort();
      await Promise.allSettled([subagent.close(), ...calls]);
    },
  };
}

function withoutValues(value: unknown): unknown {
  if (!isObject(value)) return REDACTED;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutValues(inner)]));
}
